#include "study/manifest.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "generate/strategy_spec.hpp"

#include <nlohmann/json.hpp>

namespace pest {
namespace {

using ManifestJson = nlohmann::ordered_json;

const std::vector<std::string> variation_names{"independent", "fixed", "unknown"}; // in Variation's order

Repetition repetition_from_json(const ManifestJson& json) {
    const auto name = std::ranges::find(variation_names, json.at("suites").get<std::string>());
    const auto trials = json.at("trials").get<std::size_t>();
    if (name == variation_names.end() || trials == 0 || trials > most_plan_trials)
        fail("{} is not how PEST repeats a strategy; restore the file", json.dump());
    return {trials, static_cast<Variation>(name - variation_names.begin())};
}

// Format 1 ran every strategy in every trial, and kept only its name.
Repetition repetition_in_format_1(const Plan& plan, const std::string& strategy) {
    for (const StrategyKind* kind : strategy_kinds())
        if (kind->name == strategy.substr(0, strategy.find(':')) && kind->name != "command")
            return {plan.trials, kind->fixed ? Variation::fixed : Variation::independent};
    return {plan.trials, Variation::unknown};
}

ManifestJson plan_to_json(const Plan& plan) {
    ManifestJson json;
    json["modules"] = plan.modules;
    json["strategies"] = plan.strategies;
    json["definitions"] = plan.definitions;
    json["trials"] = plan.trials;
    json["budget"] = plan.budget_seconds ? ManifestJson() : ManifestJson(plan.budget);
    json["budget_seconds"] = plan.budget_seconds ? ManifestJson(*plan.budget_seconds) : ManifestJson();
    json["seed"] = plan.seed;
    json["domain"] = ManifestJson::object();
    for (const Range& range : plan.domain)
        json["domain"][range.parameter] = std::vector{range.low, range.high};
    json["oracle_feedback"] = plan.oracle_feedback;
    json["sample"] = plan.sample;
    json["pie"] = plan.pie;
    json["folder"] = plan.folder.string();
    return json;
}

Plan plan_from_json(const ManifestJson& json) {
    Plan plan;
    json.at("modules").get_to(plan.modules);
    json.at("strategies").get_to(plan.strategies);
    plan.definitions = json.value("definitions", plan.definitions);
    json.at("trials").get_to(plan.trials);
    if (json.at("budget_seconds").is_null())
        json.at("budget").get_to(plan.budget);
    else
        plan.budget_seconds = json.at("budget_seconds").get<double>();
    json.at("seed").get_to(plan.seed);
    for (const auto& range : json.at("domain").items())
        plan.domain.push_back({range.key(), range.value().at(0), range.value().at(1)});
    json.at("oracle_feedback").get_to(plan.oracle_feedback);
    json.at("sample").get_to(plan.sample);
    json.at("pie").get_to(plan.pie);
    plan.folder = json.at("folder").get<std::string>();
    return plan;
}

ManifestJson manifest_to_json(const Manifest& manifest) {
    ManifestJson json;
    json["format"] = result_format;
    json["pest_version"] = manifest.pest_version;
    json["compiler_version"] = manifest.compiler_version;
    json["plan"] = plan_to_json(manifest.plan);
    for (const StudyModule& module : manifest.modules) {
        ManifestJson entry;
        entry["name"] = module.name;
        entry["hash"] = module.hash;
        for (const StudyFault& fault : module.faults)
            entry["variants"][fault.name] = fault.fault_class;
        entry["descriptions"] = ManifestJson::object();
        for (const StudyFault& fault : module.faults)
            if (!fault.description.empty())
                entry["descriptions"][fault.name] = fault.description;
        entry["skipped_by"] = module.skipped_by;
        entry["strategies"] = ManifestJson::object();
        for (const auto& [strategy, repetition] : module.repetitions)
            entry["strategies"][strategy] = {
                {"trials", repetition.trials},
                {"suites", variation_names[static_cast<std::size_t>(repetition.variation)]}};
        json["modules"].push_back(entry);
    }
    json["strategy_hashes"] = manifest.strategy_hashes;
    json["class_titles"] = manifest.class_titles;
    return json;
}

Manifest manifest_from_json(const ManifestJson& json) {
    Manifest manifest{json.at("pest_version"), json.at("compiler_version"), plan_from_json(json.at("plan"))};
    json.at("format").get_to(manifest.format);
    for (const ManifestJson& entry : json.at("modules")) {
        StudyModule& module = manifest.modules.emplace_back(StudyModule{entry.at("name"), entry.at("hash")});
        const ManifestJson descriptions = entry.value("descriptions", ManifestJson::object());
        for (const auto& fault : entry.at("variants").items())
            module.faults.push_back({fault.key(), fault.value(), descriptions.value(fault.key(), "")});
        entry.at("skipped_by").get_to(module.skipped_by);
        for (const std::string& strategy : manifest.plan.strategies)
            if (!module.skipped_by.contains(strategy))
                module.repetitions[strategy] =
                    manifest.format == 1 ? repetition_in_format_1(manifest.plan, strategy)
                                         : repetition_from_json(entry.at("strategies").at(strategy));
    }
    json.at("strategy_hashes").get_to(manifest.strategy_hashes);
    json.at("class_titles").get_to(manifest.class_titles);
    return manifest;
}

// Everything that decides the results, each with a name for messages. A list's names come before its items.
std::vector<std::pair<std::string, std::string>> study_facts(const Manifest& manifest) {
    const Plan& plan = manifest.plan;
    std::vector<std::string> names;
    names.reserve(manifest.modules.size());
    for (const StudyModule& module : manifest.modules)
        names.push_back(module.name);
    std::vector<std::string> ranges;
    ranges.reserve(plan.domain.size());
    for (const Range& range : plan.domain)
        ranges.push_back(range.parameter + "=" + range.low + ".." + range.high);
    std::sort(ranges.begin(), ranges.end());
    std::vector<std::string> strategies = plan.strategies;
    for (std::string& strategy : strategies)
        if (plan.definitions.contains(strategy))
            strategy += "=" + plan.definition_of(strategy);
    const auto list = [](std::vector<std::string> items) {
        std::transform(items.begin(), items.end(), items.begin(), shell_word);
        return items.empty() ? "none" : join(items, " ");
    };
    std::vector<std::pair<std::string, std::string>> facts{
        {"modules", list(names)},
        {"strategies", list(strategies)},
        {"trials", std::to_string(plan.trials)},
        {"budget", plan.budget_seconds ? fmt::format("{} CPU seconds", *plan.budget_seconds)
                                       : fmt::format("{} tests", plan.budget)},
        {"seed", std::to_string(plan.seed)},
        {"domain", list(ranges)},
        {"feedback from", plan.oracle_feedback ? "the oracle" : "the variant"},
        {"sample", std::to_string(plan.sample)},
        {"PIE", plan.pie ? "on" : "off"},
        {"PEST version", manifest.pest_version},
        {"compiler", manifest.compiler_version}};
    for (const StudyModule& module : manifest.modules) {
        std::vector<std::string> skippers;
        skippers.reserve(module.skipped_by.size());
        for (const auto& [strategy, reason] : module.skipped_by)
            skippers.push_back(strategy);
        facts.emplace_back("content of module " + module.name, module.hash);
        facts.emplace_back("strategies that skip " + module.name, list(skippers));
    }
    for (const std::string& strategy : plan.strategies) {
        const auto hash = manifest.strategy_hashes.find(strategy);
        facts.emplace_back("content of the files of " + strategy,
                           hash == manifest.strategy_hashes.end() ? "none" : hash->second);
    }
    return facts;
}

} // namespace

std::string manifest_text(const Manifest& manifest) {
    return manifest_to_json(manifest).dump(2, ' ', false, ManifestJson::error_handler_t::replace) + '\n';
}

Manifest read_manifest(const fs::path& folder) {
    const fs::path file = folder / manifest_name;
    if (!is_result_folder(folder))
        fail("{}: not a result folder, since it has no {}; name the --out of a pest compare", folder.string(),
             manifest_name);
    const std::string text = read_file(file);
    try {
        const ManifestJson json = ManifestJson::parse(text);
        if (json.at("format") != 1 && json.at("format") != result_format)
            fail("its format is {}, and this PEST reads formats 1 to {}; use the PEST that wrote it",
                 json.at("format").dump(), result_format);
        Manifest manifest = manifest_from_json(json);
        check_plan(manifest.plan);
        const auto faultless = [](const StudyModule& module) { return module.faults.empty(); };
        if (manifest.modules.size() != manifest.plan.modules.size() ||
            std::any_of(manifest.modules.begin(), manifest.modules.end(), faultless))
            fail("its modules are not those of its plan; restore the file");
        return manifest;
    } catch (const ManifestJson::exception& error) {
        fail("{}: damaged, or not PEST's: {}", file.string(), error.what());
    } catch (const Error& error) {
        fail("{}: {}", file.string(), error.what());
    }
}

bool is_result_folder(const fs::path& folder) {
    std::error_code unreadable;
    return fs::is_regular_file(folder / manifest_name, unreadable);
}

std::string study_id(const Manifest& manifest) {
    Hash hash;
    for (const auto& [name, value] : study_facts(manifest))
        hash.add(value);
    return hash.hex();
}

std::string manifest_difference(const Manifest& stored, const Manifest& wanted) {
    const auto there = study_facts(stored);
    const auto here = study_facts(wanted);
    const auto [old_fact, new_fact] = std::mismatch(there.begin(), there.end(), here.begin(), here.end());
    if (old_fact == there.end())
        return {};
    return fmt::format("{}: {} there, {} here", old_fact->first, old_fact->second, new_fact->second);
}

} // namespace pest
