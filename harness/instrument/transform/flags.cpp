// Flag removal. A flag is a variable, or a function's result, that is only ever 0 or 1. A trail beside it
// records the distances of the conditions that decided it, and each test of the flag becomes a comparison of
// a number that has the flag's sign and the trail's size. The sign never comes from the trail, so behaviour
// is kept.
#include "instrument/transform/fitness.hpp"
#include "instrument/transform/transformations.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <utility>

namespace pest::transform {
namespace {

// A statement or expression that gives a flag a value.
struct FlagStore {
    const Node* node = nullptr;
    const Node* value = nullptr; // null for zero
};

struct FlagUses {
    std::vector<FlagStore> stores;
    std::vector<const Node*> tests;
    std::vector<FlagUses*> sources; // other flags that are copied into it
    bool copied = false;            // into another flag
    bool two_valued = true;

    bool wanted() const { return two_valued && !stores.empty() && (copied || !tests.empty()); }
};

bool is_truth_value(const Node& expression) {
    const Node& node = bare(expression);
    return node.type == Type::boolean || node.value == 0 || node.value == 1 || is_comparison(node) ||
           is_logical(node) || (node.kind == Kind::unary && node.op == "!");
}

bool hides_return(const Node& node) {
    return node.kind == Kind::return_from ||
           std::any_of(node.children.begin(), node.children.end(),
                       [](const Node* child) { return hides_return(*child); });
}

bool is_tested(const Node& node) {
    const Node* outer = context_of(node);
    if (outer == nullptr)
        return false;
    if (is_comparison(*outer))
        return outer->children[0]->value || outer->children[1]->value;
    const Node* condition = outer->kind == Kind::choice      ? outer->children[0]
                            : outer->kind == Kind::selection ? nullptr
                                                             : outer->condition;
    return is_logical(*outer) || (outer->kind == Kind::unary && outer->op == "!") ||
           (condition != nullptr && &bare(*condition) == &node);
}

// The `if` that decides whether this statement runs, and on which outcome.
std::pair<const Node*, bool> guard_of(const Node& statement) {
    const Node* inner = &statement;
    while (inner->parent != nullptr && inner->parent->kind == Kind::block)
        inner = inner->parent;
    if (inner->parent == nullptr || inner->parent->kind != Kind::if_else)
        return {nullptr, false};
    return {inner->parent, inner->parent->body == inner};
}

class FlagRemover {
  public:
    explicit FlagRemover(Rewrite& rewrite) : rewrite_(rewrite) {
        for (const Function& function : rewrite.tree.functions)
            if (function.body != nullptr)
                for_each_node(*function.body, [&](const Node& node) { collect(function, node); });
        follow_copies();
    }

    void run() {
        std::vector<std::pair<const FlagUses*, std::string>> flags;
        for (const Variable& variable : rewrite_.tree.variables)
            if (const FlagUses& uses = variables_[&variable]; is_flag(variable, uses))
                flags.emplace_back(&uses, add_trail(variable));
        for (const Function& function : rewrite_.tree.functions)
            if (const FlagUses& uses = results_[&function]; is_flag(function, uses))
                flags.emplace_back(&uses, add_trail(function));
        for (const auto& [uses, trail] : flags) {
            for (const FlagStore& store : uses->stores)
                record(store, trail);
            for (const Node* test : uses->tests)
                measure(*test, trail);
        }
    }

  private:
    Rewrite& rewrite_;
    std::map<const Variable*, FlagUses> variables_;
    std::map<const Function*, FlagUses> results_;

    // Whether a flag may be given this value, provided that any flag which it copies proves to be one.
    bool accepts(FlagUses& uses, const Node* value) {
        if (value == nullptr)
            return true;
        const Variable* variable = loaded_variable(*value);
        const Function* callee = bare(*value).callee;
        const bool local = variable != nullptr && !variable->escapes && !variable->parameter &&
                           !variable->starts_above_one && is_integer(variable->type);
        if (local || (callee != nullptr && callee->body != nullptr && is_integer(callee->result))) {
            uses.sources.push_back(local ? &variables_[variable] : &results_[callee]);
            return true;
        }
        return is_truth_value(*value);
    }

    void collect(const Function& function, const Node& node) {
        const Node* last = node.children.empty() ? nullptr : node.children.back();
        const auto store = [&](FlagUses& uses, const Node* where, Type type, bool plain = true) {
            const bool accepted = accepts(uses, last);
            uses.two_valued &= type == Type::boolean || (plain && accepted);
            if (function.editable && where != nullptr && plain)
                uses.stores.push_back({where, last});
        };
        if (node.kind == Kind::variable)
            store(variables_[node.variable], node.variable->lasting ? nullptr : node.parent,
                  node.variable->type);
        else if (node.kind == Kind::assignment)
            store(variables_[holder_of(node)], &node, node.type,
                  node.op == "=" || node.op == "&=" || node.op == "|=");
        else if (node.kind == Kind::return_from)
            store(results_[&function], &node, function.result);
        else if (node.kind == Kind::other && hides_return(node))
            results_[&function].two_valued &= function.result == Type::boolean;
        else if (function.editable && node.kind == Kind::load && !node.value && is_tested(node))
            variables_[loaded_variable(node)].tests.push_back(&node);
        else if (function.editable && node.kind == Kind::call && !node.value && is_tested(node))
            results_[node.callee].tests.push_back(&node);
    }

    // A copy of what is no flag is none, and a flag whose copy is tested needs a trail too.
    void follow_copies() {
        for (bool changed = true; std::exchange(changed, false);) {
            const auto follow = [&](FlagUses& uses, Type type) {
                for (FlagUses* source : uses.sources) {
                    if (uses.two_valued && !source->two_valued && type != Type::boolean) {
                        uses.two_valued = false;
                        changed = true;
                    }
                    if (uses.wanted() && !source->copied)
                        source->copied = changed = true;
                }
            };
            for (auto& [variable, uses] : variables_)
                follow(uses, variable != nullptr ? variable->type : Type::other);
            for (auto& [function, uses] : results_)
                follow(uses, function != nullptr ? function->result : Type::other);
        }
    }

    // An operator may be called where no call is written.
    static bool is_flag(const Function& function, const FlagUses& uses) {
        return function.editable && is_integer(function.result) && !function.name.starts_with("operator") &&
               uses.wanted();
    }

    bool is_flag(const Variable& variable, const FlagUses& uses) {
        if (!is_integer(variable.type) || variable.parameter || !uses.wanted() ||
            (variable.type != Type::boolean && variable.starts_above_one))
            return false;
        if (variable.escapes && !uses.tests.empty())
            rewrite_.left(*uses.tests.front(),
                          fmt::format("`{}` may be changed through a pointer, a reference or other code",
                                      variable.name));
        return !variable.escapes;
    }

    std::string add_trail(const Variable& variable) {
        const std::string trail = rewrite_.fresh_name(variable.name + "_trail");
        if (variable.lasting)
            rewrite_.declare_globally(fmt::format("static struct __pest_trail {};", trail));
        else
            rewrite_.insert_at_start(*variable.owner,
                                     fmt::format("struct __pest_trail {} = {{{{0}}, {{0}}, {{0}}}};", trail));
        return rewrite_.variable_trails[&variable] = trail;
    }

    std::string add_trail(const Function& function) {
        const std::string trail = rewrite_.fresh_name(function.name + "_trail");
        rewrite_.declare_globally(fmt::format("static struct __pest_trail {};", trail));
        rewrite_.insert_at_start(function, fmt::format("__pest_clear(&{});", trail));
        return rewrite_.result_trails[&function] = trail;
    }

    void record(const FlagStore& store, const std::string& trail) {
        const Node& node = *store.node;
        const Node& statement = node.parent->kind == Kind::wrapper ? *node.parent : node;
        if (!statement.editable || !is_statement(statement))
            return rewrite_.left(node,
                                 "the flag is set inside a macro, a header of a statement or an expression");
        if (store.value == nullptr || store.value->value)
            return record_constant(statement, store.value != nullptr && store.value->value != 0, trail);
        std::string why = why_no_fitness(rewrite_, *store.value);
        if (node.kind == Kind::declaration &&
            (node.children.size() > 1 || !store.value->editable || bare(*store.value).kind == Kind::list ||
             rewrite_.effects.of(*store.value).mentions.contains(node.children[0]->variable)))
            why = "the declaration is not of the form `type flag = condition`";
        if (!why.empty())
            return rewrite_.left(node, why);
        std::string fitness = fitness_of(rewrite_, *store.value);
        if (node.op == "&=" || node.op == "|=")
            fitness = combined(node.op == "&=" ? "__pest_and" : "__pest_or",
                               {fmt::format("__pest_flag({}, &{})", holder_of(node)->name, trail), fitness});
        rewrite_.insert_before(statement, fmt::format("__pest_assign(&{}, {});", trail, fitness));
    }

    void record_constant(const Node& statement, bool value, const std::string& trail) {
        const auto [guard, outcome] = guard_of(statement);
        if (guard == nullptr || statement.kind == Kind::declaration) {
            if (statement.kind != Kind::return_from)
                rewrite_.insert_before(statement, fmt::format("__pest_clear(&{});", trail));
        } else if (const std::string why = why_no_guard(rewrite_, *guard); !why.empty()) {
            rewrite_.left(*guard, why);
        } else {
            const std::string fitness = fitness_of(rewrite_, *guard->condition);
            rewrite_.insert_before(*guard, fmt::format("__pest_guard(&{}, {:d}, {});", trail, value,
                                                       outcome ? fitness : negated(fitness)));
        }
    }

    void measure(const Node& test, const std::string& trail) {
        if (!test.editable)
            return rewrite_.left(test, "the flag is tested inside a macro");
        const Node& outer = *context_of(test);
        const bool parentheses = outer.kind == Kind::unary || is_comparison(outer);
        rewrite_.surround(test, parentheses ? "(__pest_flag(" : "__pest_flag(",
                          fmt::format(", &{}) > 0{}", trail, parentheses ? ")" : ""));
        const std::string& name = test.kind == Kind::call ? test.op : loaded_variable(test)->name;
        rewrite_.changed(test, fmt::format("the test of `{}` has a distance", name));
    }
};

} // namespace

void remove_flags(Rewrite& rewrite) { FlagRemover(rewrite).run(); }

} // namespace pest::transform
