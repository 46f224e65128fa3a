#include "base/hash.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "corpus/taxonomy.hpp"
#include "study/comparison.hpp"

#include <algorithm>
#include <set>

namespace pest {
namespace {

constexpr std::size_t most_study_rows = 5'000'000;

// The user's own files that decide a strategy's tests: its source, its suite, or the first words of its
// command.
std::set<fs::path> strategy_files(const StrategySpec& spec) {
    std::set<fs::path> files;
    if (!spec.folder.empty() || !spec.definition.empty()) // the module's own, and so in its hash
        return files;
    std::vector<std::string_view> words{std::string_view(spec.name).substr(0, spec.name.find(':'))};
    std::error_code no_path;
    if (spec.code == nullptr)
        words.clear();
    for (const auto& [name, value] : spec.parameters) {
        words.emplace_back(value);
        std::vector<std::string_view> command = split_words(value, " \t'\"");
        command.resize(spec.kind->name == "command" ? std::min<std::size_t>(2, command.size()) : 0);
        words.insert(words.end(), command.begin(), command.end());
    }
    for (const std::string_view word : words)
        if (fs::is_regular_file(word, no_path))
            files.insert(word);
    if (fs::is_directory(spec.suite(), no_path))
        for (const fs::directory_entry& entry : fs::directory_iterator(spec.suite()))
            if (entry.is_regular_file())
                files.insert(entry.path());
    return files;
}

bool is_built_in(const std::string& typed, const Module& module) {
    std::error_code absent;
    return typed == module.name && fs::equivalent(module.folder, data_folder() / "modules" / typed, absent);
}

void add_module(PreparedStudy& comparison, const std::string& typed, const Taxonomy& taxonomy) {
    Manifest& manifest = comparison.manifest;
    Module module = with_domain(load_module(typed), {.domain = manifest.plan.domain});
    if (module.variants.empty())
        fail("{}: has no variants, so there is nothing for a strategy to find; add one to its variants/ "
             "folder",
             typed);
    for (const StudyModule& earlier : manifest.modules)
        if (earlier.name == module.name)
            fail("two modules are named {}; name each once, or rename a folder", module.name);
    StudyModule& entry = manifest.modules.emplace_back(StudyModule{module.name, module_hash(module)});
    for (const Variant& variant : module.variants) {
        if (!is_utf8(module.name + '/' + variant.name))
            fail("{}: a result folder holds names in UTF-8 only; rename it", variant.path.string());
        entry.faults.push_back({variant.name, variant.fault_class});
        for (const std::string& code : {variant.fault_class, variant.fault_class.substr(0, 1)})
            manifest.class_titles[code] = taxonomy.title_of(code);
    }
    if (!is_built_in(typed, module))
        manifest.plan.folder = fs::current_path();
    comparison.modules.push_back({std::make_unique<Workbench>(std::move(module))});
}

void add_strategies(PreparedStudy& comparison, std::size_t module) {
    Manifest& manifest = comparison.manifest;
    PreparedStudy::Part& part = comparison.modules[module];
    for (const std::string& name : manifest.plan.strategies) {
        std::optional<StrategySpec>& spec = part.strategies.emplace_back();
        try {
            spec = parse_strategy(part.bench->module(), name);
        } catch (const Unsuitable& refusal) {
            manifest.modules[module].skipped_by[name] = refusal.what();
            continue;
        }
        const std::set<fs::path> files = strategy_files(*spec);
        if (!files.empty() || spec->kind->name == "command")
            manifest.plan.folder = fs::current_path();
        if (files.empty() || manifest.strategy_hashes.contains(name))
            continue;
        Hash hash;
        for (const fs::path& file : files)
            hash.add(read_file(file));
        manifest.strategy_hashes[name] = hash.hex();
    }
}

void try_strategies(const PreparedStudy::Part& part, StudyModule& entry, const Plan& plan) {
    TrialContext context(*part.bench);
    for (const std::optional<StrategySpec>& spec : part.strategies)
        try {
            if (spec)
                context.run({.strategy = *spec,
                             .seed = plan.seed,
                             .budget = {.tests = 1},
                             .oracle_feedback = plan.oracle_feedback,
                             .variants = {0}});
        } catch (const Unsuitable& refusal) {
            entry.skipped_by[spec->name] = refusal.what();
        }
}

void refuse_idle_strategy(const Manifest& manifest) {
    for (const std::string& name : manifest.plan.strategies)
        if (std::all_of(manifest.modules.begin(), manifest.modules.end(),
                        [&](const auto& module) { return module.skipped_by.contains(name); }))
            fail("{}", manifest.modules[0].skipped_by.at(name));
}

} // namespace

PreparedStudy prepare_comparison(const Plan& plan, const std::optional<Manifest>& stored, unsigned jobs,
                                 const Progress& progress) {
    check_plan(plan);
    PreparedStudy comparison{{std::string(pest_version()), compiler_version(), plan}};
    Manifest& manifest = comparison.manifest;
    manifest.plan.folder.clear(); // kept only if the plan depends on it, so that others are the same anywhere
    const Taxonomy taxonomy = load_taxonomy();
    std::size_t rows = 0;
    for (std::size_t module = 0; module < plan.modules.size(); ++module) {
        add_module(comparison, plan.modules[module], taxonomy);
        add_strategies(comparison, module);
        rows += manifest.modules[module].faults.size() * plan.strategies.size() * plan.trials;
    }
    if (rows > most_study_rows)
        fail("variants x strategies x trials is {}, and a study holds at most {}; use fewer trials, or split "
             "it",
             rows, most_study_rows);
    refuse_idle_strategy(manifest);
    if (stored) {
        for (std::size_t module = 0; module < std::min(stored->modules.size(), manifest.modules.size());
             ++module)
            manifest.modules[module].skipped_by = stored->modules[module].skipped_by;
        return comparison;
    }
    for (std::size_t module = 0; module < plan.modules.size(); ++module) {
        comparison.modules[module].bench->build(jobs);
        try_strategies(comparison.modules[module], manifest.modules[module], plan);
        if (progress)
            progress(module + 1, plan.modules.size());
    }
    refuse_idle_strategy(manifest);
    return comparison;
}

} // namespace pest
