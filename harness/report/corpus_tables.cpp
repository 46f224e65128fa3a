// The tables of the Browse view.
#include "base/text.hpp"
#include "corpus/module_files.hpp"
#include "corpus/program_files.hpp"
#include "execute/answers.hpp"
#include "report/answer_difference.hpp"
#include "report/markdown.hpp"
#include "report/page_tables.hpp"

#include <algorithm>
#include <utility>

namespace pest {
namespace {

std::string lines_to_show(std::string_view bytes, std::size_t offset_to_show = 0) {
    constexpr std::size_t most_bytes = 4000;
    return printable(excerpt_around(bytes, offset_to_show, most_bytes), "\n");
}

std::string whole_answer(const Answer& answer, bool whole_program) {
    std::vector<std::string> parts{
        answer.output, whole_program && !answer.value.empty() ? "exit status " + answer.value : answer.value,
        answer.effects, answer.verdict > Verdict::wrong ? reason_text(answer) : ""};
    std::erase(parts, "");
    return join(parts, "\n");
}

void add_variant_rows(PageTables& tables, const ModuleReport& report) {
    const Module& module = report.kills.module;
    for (std::size_t index = 0; index < module.variants.size(); ++index) {
        const Variant& variant = module.variants[index];
        std::vector<Table::Cell> row{module.name, variant.name, variant.description,
                                     variant_diff(module, variant)};
        if (const std::optional<WitnessAnswers>& answers = report.witnesses[index]) {
            const std::string right = whole_answer(answers->oracle, module.whole_program());
            const std::string wrong = whole_answer(answers->variant, module.whole_program());
            const std::optional<AnswerDifference> first = first_difference(right, wrong);
            const std::size_t offset = first ? first->offset : 0;
            row.insert(row.end(), {module.whole_program() ? test_text(*variant.witness, true)
                                                          : lines_to_show(*variant.witness),
                                   lines_to_show(right, offset), lines_to_show(wrong, offset),
                                   name_of(answers->variant.verdict)});
            if (first)
                tables["differences"].add({module.name, variant.name, first->line, first->column,
                                           first->shared, first->left, first->right});
        }
        row.resize(tables["variants"].columns.size());
        tables["variants"].add(std::move(row));
    }
}

// Only the classes that hold a variant, and nothing of a taxonomy that classifies none unless it is the
// first.
void add_taxonomy_rows(PageTables& tables, const Taxonomy& taxonomy,
                       const std::vector<ModuleReport>& modules) {
    std::map<std::pair<std::size_t, std::string>, Table::Cell> parents; // by rank and code
    std::vector<std::vector<Table::Cell>> members;
    bool classifies = false;
    for (const ModuleReport& report : modules) {
        const Module& module = report.kills.module;
        for (const Variant& variant : module.variants) {
            const std::string code = class_of(taxonomy, module, variant);
            classifies = classifies || !code.empty();
            members.push_back({taxonomy.name, code, module.name, variant.name});
            Table::Cell parent;
            for (const std::string& step : class_path(taxonomy, code))
                parents[{taxonomy.rank_of(step), step}] = std::exchange(parent, step);
        }
    }
    if (!classifies && !tables["taxonomies"].rows.empty())
        return;
    tables["taxonomies"].add({taxonomy.name, taxonomy.title});
    for (const auto& [key, parent] : parents)
        tables["classes"].add({taxonomy.name, key.second, taxonomy.title_of(key.second), parent});
    for (std::vector<Table::Cell>& member : members)
        tables["members"].add(std::move(member));
}

} // namespace

std::vector<std::string> class_path(const Taxonomy& taxonomy, const std::string& code) {
    std::vector<std::string> path;
    for (const FaultClass& outer : taxonomy.classes)
        if (outer.code.size() < code.size() && within_class(code, outer.code))
            path.push_back(outer.code);
    std::ranges::sort(path, {}, &std::string::size);
    path.push_back(code);
    return path;
}

void add_corpus_tables(PageTables& tables, const std::vector<ModuleReport>& modules,
                       const std::vector<Taxonomy>& taxonomies) {
    tables["modules"] = table_with({"module", "title", "specification", "pie_problem"});
    tables["oracles"] = table_with({"module", "file", "text"});
    tables["variants"] = table_with(
        {"module", "variant", "fault", "diff", "witness", "oracle_answer", "variant_answer", "verdict"});
    tables["differences"] = table_with({"module", "variant", "line", "column", "shared", "left", "right"});
    for (const ModuleReport& report : modules) {
        const Module& module = report.kills.module;
        const fs::path spec = module.folder / "spec.md";
        tables["modules"].add({module.name, module.title,
                               fs::exists(spec) ? markdown_html(read_file(spec)) : "",
                               report.kills.pie_problem});
        for (const std::vector<SourceFile>* files : {&module.oracle.files, &module.oracle.headers})
            for (const SourceFile& file : *files)
                tables["oracles"].add({module.name, file.path.lexically_relative(module.folder).string(),
                                       without_bom(file.text)});
        add_variant_rows(tables, report);
    }
    tables["taxonomies"] = table_with({"taxonomy", "title"});
    tables["classes"] = table_with({"taxonomy", "class", "title", "parent"});
    tables["members"] = table_with({"taxonomy", "class", "module", "variant"});
    for (const Taxonomy& taxonomy : taxonomies)
        add_taxonomy_rows(tables, taxonomy, modules);
}

} // namespace pest
