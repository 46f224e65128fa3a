// Makes a target of each condition under which the program fails: an assertion, an `if` that throws or
// aborts, a division by zero, an index out of bounds (Harman, section 3).
#include "instrument/transform/fitness.hpp"
#include "instrument/transform/transformations.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace pest::transform {
namespace {

constexpr std::size_t most_terms = 32;

// Fitnesses: the disjuncts of conjunctions, or the clauses of disjunctions.
using NormalForm = std::vector<std::vector<std::string>>;

// Empty if it would have too many terms.
NormalForm normal_form(Rewrite& rewrite, const Node& condition, bool outcome, bool conjunctive) {
    const Node& node = bare(condition);
    const bool open =
        !node.children.empty() && node.children.front()->spelled && node.children.back()->spelled;
    if (open && node.kind == Kind::unary && node.op == "!")
        return normal_form(rewrite, *node.children[0], !outcome, conjunctive);
    if (!open || !is_logical(node)) {
        const std::string fitness = fitness_of(rewrite, condition);
        return {{outcome ? fitness : negated(fitness)}};
    }
    NormalForm left = normal_form(rewrite, *node.children[0], outcome, conjunctive);
    const NormalForm right = normal_form(rewrite, *node.children[1], outcome, conjunctive);
    if (left.empty() || right.empty())
        return {};
    NormalForm form;
    if (((node.op == "&&") == outcome) == conjunctive) {
        form = std::move(left);
        form.insert(form.end(), right.begin(), right.end());
    } else {
        for (const auto& first : left)
            for (const auto& second : right) {
                auto& term = form.emplace_back(first);
                term.insert(term.end(), second.begin(), second.end());
            }
    }
    return form.size() <= most_terms ? form : NormalForm();
}

// The statement that evaluates this once, with nothing of its own in scope yet; null if there is none.
const Node* enclosing_statement(const Node& node) {
    const Node* inner = &node;
    for (; inner->parent != nullptr && !(is_statement(*inner) && inner->editable); inner = inner->parent) {
        const Node& outer = *inner->parent;
        // The `do { ... } while (0)` of a macro runs once.
        if (outer.kind == Kind::loop && (outer.condition == nullptr || outer.condition->value != 0))
            return nullptr;
    }
    return inner->parent != nullptr ? inner : nullptr;
}

bool raises(const Node* code) {
    const std::vector<const Node*> statements = statements_of(code);
    if (statements.empty())
        return false;
    const Node& last = bare(*statements.back());
    const bool succeeds = last.op.ends_with("xit") && last.children.back()->value == 0;
    return last.kind == Kind::raise || (last.library == Library::ends && !succeeds);
}

class ExceptionFinder {
  public:
    ExceptionFinder(Rewrite& rewrite, ExceptionOptions options) : rewrite_(rewrite), options_(options) {}

    void visit(const Node& node) {
        if (node.kind == Kind::if_else && (raises(node.body) || raises(node.otherwise)))
            add_condition(node, *node.condition, raises(node.body));
        else if (node.kind == Kind::choice && (raises(node.children[1]) || raises(node.children[2])))
            add_condition(node, *node.children[0], raises(node.children[1]));
        else if (node.kind == Kind::other && !node.children.empty() && node.children[0]->kind == Kind::block)
            for_each_node(*node.children[0], [&](const Node& inner) { visit(inner); }); // C's assert
        else if (may_divide_by_zero(node))
            add_division(node);
        else if (node.kind == Kind::subscript && node.extent > 1 && !rewrite_.effects.in_bounds(node))
            add_index(node, *node.children[1], std::to_string(node.extent));
        else if (node.library == Library::element)
            add_element(node);
    }

  private:
    Rewrite& rewrite_;
    ExceptionOptions options_;
    std::set<std::pair<const Node*, std::string>> added_;

    // Where `parts` can be evaluated ahead of `site`; null, with the reason listed, if nowhere.
    const Node* place_for(const Node& site, std::initializer_list<const Node*> parts, bool harmless) {
        const Node* statement = enclosing_statement(site);
        std::string why = statement == nullptr ? "it is in the header of a loop" : "";
        for (const Node* part : parts) {
            if (why.empty())
                why = why_no_fitness(rewrite_, *part);
            if (why.empty() && harmless && !rewrite_.effects.of(*part).harmless())
                why = "an operand may itself trap, or calls a function that has branches";
            if (why.empty() && uses_own_variable(*statement, *part))
                why = "it uses a variable that its own statement declares";
        }
        if (why.empty())
            return statement;
        rewrite_.left(site, why);
        return nullptr;
    }

    bool uses_own_variable(const Node& statement, const Node& part) {
        const Variables& mentioned = rewrite_.effects.of(part).mentions;
        const std::function<bool(const Node*)> declares = [&](const Node* node) {
            return (node->kind == Kind::variable && mentioned.contains(node->variable)) ||
                   std::any_of(node->children.begin(), node->children.end(), declares);
        };
        return declares(&statement);
    }

    void add(const Node& statement, const Node& site, const std::string& fitness, const std::string& what,
             std::string parts = "") {
        if (!added_.emplace(&statement, fitness).second)
            return;
        if (parts.empty())
            parts = target(fitness, what);
        // Most valid indexes are near an end of their array.
        if (options_.width > 0 && site.kind != Kind::subscript && site.library != Library::element)
            parts += fmt::format("\nif ({} >= -{})\n__builtin_trap(); /* a near neighbour fails too */",
                                 fitness, options_.width);
        rewrite_.insert_before(statement, parts);
        rewrite_.changed(site, "a target: " + what);
    }

    // Whether nothing in the statement is evaluated before the site, or can skip it.
    static bool comes_first(const Node& site, const Node& statement) {
        for (const Node* inner = &site; inner != &statement; inner = inner->parent) {
            const Node& outer = *inner->parent;
            const auto earlier = std::find(outer.children.begin(), outer.children.end(), inner);
            if (!std::all_of(outer.children.begin(), earlier,
                             [](const Node* node) { return node->op == "discard"; }))
                return false;
        }
        return site.init == nullptr;
    }

    void add_condition(const Node& site, const Node& written, bool outcome) {
        // C++'s assert puts a cast around its argument.
        const Node* condition = &written;
        while (!condition->spelled && (condition->kind == Kind::wrapper || condition->kind == Kind::cast))
            condition = condition->children[0];
        const Node* around = enclosing_statement(site);
        const Node* statement =
            place_for(site, {condition}, around != nullptr && !comes_first(site, *around));
        if (statement == nullptr || condition->value)
            return;
        const std::string fitness = fitness_of(rewrite_, *condition);
        const std::string whole = outcome ? fitness : negated(fitness);
        const std::string what = fmt::format("line {} fails", site.line);
        const NormalForm form = normal_form(rewrite_, *condition, outcome, options_.conjunctive);
        const bool harmless = rewrite_.effects.of(*condition).harmless();
        if (form.empty() || (form.size() > 1 && !harmless))
            rewrite_.left(site, harmless ? fmt::format("not split, since it has over {} terms", most_terms)
                                         : "not split, since one part may protect another");
        std::string parts;
        if (form.size() > 1 && harmless) {
            for (const auto& term : form)
                parts += options_.conjunctive
                             ? target(combined("__pest_or", term), "needed before " + what) + '\n'
                             : target(combined("__pest_and", term), what) + '\n';
            if (options_.conjunctive)
                parts += target(whole, what) + '\n';
            parts.pop_back();
        }
        add(*statement, site, whole, what, parts);
    }

    void add_division(const Node& site) {
        if (const Node* statement = place_for(site, {site.children[1]}, true))
            add(*statement, site, fmt::format("__pest_eq({}, 0)", argument_text(*site.children[1])),
                fmt::format("line {} divides by zero", site.line));
    }

    void add_index(const Node& site, const Node& index, const std::string& size) {
        const Node* statement = is_integer(bare(index).type) ? place_for(site, {&index}, true) : nullptr;
        if (statement == nullptr)
            return;
        const std::string text = argument_text(index);
        add(*statement, site, fmt::format("__pest_le({}, {})", size, text),
            fmt::format("line {} indexes past the end", site.line));
        if (bare(index).type == Type::signed_integer && !index.value)
            add(*statement, site, fmt::format("__pest_lt({}, 0)", text),
                fmt::format("line {} has a negative index", site.line));
    }

    // container[index] or container.at(index)
    void add_element(const Node& site) {
        const Node& callee = bare(*site.children[0]);
        if (site.op == "at" && (callee.kind != Kind::member || callee.op == "->"))
            return;
        const Node& container = site.op == "at" ? *callee.children[0] : *site.children[1];
        if (place_for(site, {&container}, true) != nullptr)
            add_index(site, *site.children.back(),
                      bare(container).kind == Kind::name || bare(container).kind == Kind::member
                          ? fmt::format("{}.size()", container.text)
                          : fmt::format("({}).size()", container.text));
    }
};

} // namespace

void target_exceptions(Rewrite& rewrite, ExceptionOptions options) {
    ExceptionFinder finder(rewrite, options);
    for_each_editable_node(rewrite.tree, [&](const Function&, const Node& node) { finder.visit(node); });
}

} // namespace pest::transform
