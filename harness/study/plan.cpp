#include "study/plan.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "corpus/module_files.hpp"

#include <set>

namespace pest {
namespace {

constexpr std::size_t most_plan_strategies = 100;
constexpr std::size_t most_plan_tests = 1'000'000'000'000'000; // still exact as a double

// TOML reads 1e6 as a real number.
std::size_t plan_count(const Toml& item, std::size_t most) {
    Toml whole = item;
    if (item.kind == Toml::Kind::real && item.real() <= static_cast<double>(most) &&
        item.real() == static_cast<double>(static_cast<std::size_t>(item.real()))) {
        whole.kind = Toml::Kind::integer;
        whole.scalar = std::to_string(static_cast<std::size_t>(item.real()));
    }
    return whole.integer(1, static_cast<std::int64_t>(most));
}

} // namespace

const std::string& Plan::definition_of(const std::string& strategy) const {
    const auto found = definitions.find(strategy);
    return found == definitions.end() ? strategy : found->second;
}

void add_strategy(Plan& plan, const std::string& typed, const std::string& kind) {
    const std::size_t equals = typed.find('=');
    std::error_code no_path;
    if (equals >= typed.find_first_of(":/") || fs::exists(plan.folder / typed, no_path)) {
        plan.strategies.push_back(kind + typed);
        return;
    }
    const std::string label(trim(std::string_view(typed).substr(0, equals)));
    const std::string text(trim(std::string_view(typed).substr(equals + 1)));
    if (label.empty() || text.empty())
        fail("\"{}\": write a label before the = and what it stands for after it", printable(typed));
    plan.strategies.push_back(label);
    plan.definitions[label] = kind + text;
}

Plan read_plan(const fs::path& file) {
    const Toml study = read_toml(file);
    study.allow_only({"modules", "strategies", "trials", "budget", "budget_seconds", "seed", "domain",
                      "oracle_feedback", "sample", "pie"});
    Plan plan{study.at("modules").texts()};
    plan.folder = fs::absolute(file).parent_path();
    for (const std::string& typed : study.at("strategies").texts())
        add_strategy(plan, typed);
    for (const Toml& item : study.items) {
        if (item.key == "trials")
            plan.trials = plan_count(item, most_plan_trials);
        else if (item.key == "budget")
            plan.budget = plan_count(item, most_plan_tests);
        else if (item.key == "budget_seconds")
            plan.budget_seconds = item.real();
        else if (item.key == "seed")
            plan.seed = item.integer();
        else if (item.key == "sample")
            plan.sample = plan_count(item, most_plan_tests);
        else if (item.key == "oracle_feedback")
            plan.oracle_feedback = item.boolean();
        else if (item.key == "pie")
            plan.pie = item.boolean();
        else if (item.key == "domain")
            for (const Toml& range : item.table())
                plan.domain.push_back(read_range(range));
    }
    if (plan.budget_seconds && study.find("budget") != nullptr)
        fail("{}: give either budget or budget_seconds, not both", study.at("budget_seconds").place);
    try {
        check_plan(plan);
    } catch (const Error& error) {
        fail("{}: {}", file.string(), error.what());
    }
    return plan;
}

void check_plan(const Plan& plan) {
    if (plan.modules.empty())
        fail("name at least one module, or a study.toml; pest list shows the built-in modules");
    if (plan.strategies.empty())
        fail("name the strategies to compare, as in --strategy random --strategy boundary");
    if (plan.strategies.size() > most_plan_strategies)
        fail("a study compares at most {} strategies, not {}", most_plan_strategies, plan.strategies.size());
    if (plan.trials == 0 || plan.trials > most_plan_trials)
        fail("a study takes from 1 to {} trials, not {}", most_plan_trials, plan.trials);
    if (plan.budget == 0 || plan.budget > most_plan_tests)
        fail("a budget is from 1 to {} tests, not {}", most_plan_tests, plan.budget);
    if (plan.budget_seconds && !(*plan.budget_seconds >= 0.001 && *plan.budget_seconds <= 1e8))
        fail("a budget in CPU seconds is from 0.001 to 1e8, not {}", *plan.budget_seconds);
    std::set<std::string> names;
    std::set<std::string> definitions;
    for (const std::string& strategy : plan.strategies) {
        const std::string& definition = plan.definition_of(strategy);
        if (!is_utf8(strategy + ' ' + definition))
            fail("strategy {}: a result folder holds names in UTF-8 only", printable(strategy));
        if (!names.insert(strategy).second)
            fail(
                "strategy {} is named twice; --trials says how often each is run, and --suites takes several "
                "suites of one technique",
                strategy);
        if (!definitions.insert(definition).second)
            fail("strategy {} is named twice, and would make the same tests under both names", definition);
    }
    std::set<std::string> parameters;
    for (const Range& range : plan.domain)
        if (!parameters.insert(range.parameter).second)
            fail("the domain gives {} twice; keep one range", range.parameter);
}

} // namespace pest
