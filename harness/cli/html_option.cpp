#include "cli/html_option.hpp"

#include "cli/views/output.hpp"
#include "report/survey.hpp"

namespace pest {
namespace {

void write_source_html(const Arguments& arguments, const CodeView& code, std::optional<PieResult> pie,
                       std::optional<MutationResult> mutation) {
    SourceReport source{code.title,      code.strategies, code.metamutant,
                        code.file_names, std::move(pie),  std::move(mutation)};
    save_report(arguments.required("html"), {.seed = arguments.seed(), .sources = {std::move(source)}});
}

} // namespace

Option html_option() { return {"html", "FILE", "also write the results as one self-contained web page"}; }

void check_html(const Arguments& arguments) {
    if (const auto file = arguments.text("html"))
        check_report_file(*file);
}

void write_html(const Arguments& arguments, const std::vector<KillTable>& tables, const Taxonomy& taxonomy) {
    if (!arguments.has("html"))
        return;
    Report report{arguments.seed(), taxonomy};
    for (const KillTable& table : tables)
        report.modules.push_back(with_witnesses(table, arguments.jobs()));
    save_report(arguments.required("html"), report);
}

void write_html(const Arguments& arguments, const CodeView& code, const PieResult& result) {
    if (arguments.has("html"))
        write_source_html(arguments, code, result, {});
}

void write_html(const Arguments& arguments, const CodeView& code, const MutationResult& result) {
    if (arguments.has("html"))
        write_source_html(arguments, code, {}, result);
}

void write_html(const Arguments& arguments, const fs::path& result_folder) {
    if (const auto file = arguments.text("html"))
        save_report(*file, {.studies = {study_report(result_folder)}});
}

StudyReport study_report(const fs::path& result_folder) {
    return {fs::canonical(result_folder).filename(), figures_of(load_study(result_folder))};
}

void save_report(const std::string& file, const Report& report) {
    write_report(file, report);
    note("the page is in " + file);
}

} // namespace pest
