// Flattens nested predicates. Before a nest of `if`s, all of its conditions are evaluated at once, and each
// way through it becomes one target. The nest itself stays, so behaviour is kept.
#include "instrument/transform/fitness.hpp"
#include "instrument/transform/transformations.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace pest::transform {
namespace {

constexpr std::size_t deepest_nest = 8;

// A way into a nest, and what has been done along it.
struct NestPath {
    std::vector<std::string> outcomes; // fitnesses, outermost first
    Effects done;
    std::map<const Variable*, const Node*>
        declared; // inside the nest: its declaration, if that can be copied
};

struct NestTarget {
    std::vector<std::string> outcomes;
    std::string comment;
};

// Whether this outcome needs several conditions to come out right.
bool is_conjunction(const Node& condition, bool outcome) {
    const Node& node = bare(condition);
    if (node.kind == Kind::unary && node.op == "!")
        return is_conjunction(*node.children[0], !outcome);
    return is_logical(node) && (node.op == "&&") == outcome;
}

class Nest {
  public:
    Nest(Rewrite& rewrite, const Function& function, const Node& root, std::set<const Node*>& flattened)
        : rewrite_(rewrite), function_(function), root_(root), flattened_(flattened) {}

    void flatten() {
        std::vector<const Node*> rest{&root_};
        if (const Node& block = *root_.parent; block.kind == Kind::block)
            rest.assign(std::find(block.children.begin(), block.children.end(), &root_),
                        block.children.end());
        follow(rest, {});
        std::string targets;
        for (const NestTarget& one : targets_)
            if (!leads_deeper(one))
                targets += target(combined("__pest_and", one.outcomes), one.comment) + '\n';
        if (targets.empty())
            return;
        rewrite_.insert_before(
            root_, fmt::format("{{\n/* The conditions below, all at once. */\n{}{}}}", code_, targets));
        rewrite_.changed(root_, fmt::format("flattened as far as line {}", last_line_));
    }

  private:
    Rewrite& rewrite_;
    const Function& function_;
    const Node& root_;
    std::set<const Node*>& flattened_;
    std::string code_;
    std::vector<NestTarget> targets_;
    Variables copied_;
    unsigned last_line_ = 0;

    bool leads_deeper(const NestTarget& one) const {
        return std::any_of(targets_.begin(), targets_.end(), [&](const NestTarget& other) {
            return other.outcomes.size() > one.outcomes.size() &&
                   std::equal(one.outcomes.begin(), one.outcomes.end(), other.outcomes.begin());
        });
    }

    std::string why_stays(const Node& code, const NestPath& path) {
        const Effects& effects = rewrite_.effects.of(code);
        const std::string_view between = rewrite_.tree.source.substr(root_.begin, code.begin - root_.begin);
        if (!effects.harmless())
            return effects.any(Effects::traps | Effects::endless)
                       ? "the condition may trap or never end without those around it"
                       : "the condition calls a function that has branches of its own";
        if (between.find("define") != std::string_view::npos ||
            between.find("undef") != std::string_view::npos)
            return "a macro may change inside the nest";
        if (effects.disturbed_by(path.done))
            return "the condition reads what the nest may have changed";
        for (const Variable* variable : effects.mentions)
            if (const auto found = path.declared.find(variable);
                found != path.declared.end() && found->second == nullptr)
                return fmt::format("`{}` cannot be computed before the nest", variable->name);
        return "";
    }

    void declare(const Node& declaration, NestPath& path) {
        const Variable* first = declaration.children[0]->variable;
        const auto same_name = [&](const Variable& other) {
            return &other != first && other.name == first->name &&
                   (other.owner == nullptr || other.owner == &function_);
        };
        const auto& variables = rewrite_.tree.variables;
        const bool copyable = declaration.children.size() == 1 && declaration.spelled &&
                              first->type != Type::other && !first->lasting && !first->escapes &&
                              !declaration.children[0]->children.empty() &&
                              !rewrite_.effects.of(declaration).mentions.contains(first) &&
                              std::none_of(variables.begin(), variables.end(), same_name) &&
                              why_stays(declaration, path).empty();
        for (const Node* child : declaration.children)
            path.declared[child->variable] = copyable ? &declaration : nullptr;
    }

    void copy_declarations_for(const Node& code, const NestPath& path) {
        for_each_node(code, [&](const Node& node) {
            const auto found = path.declared.find(node.variable);
            if (node.kind != Kind::name || found == path.declared.end() ||
                !copied_.insert(node.variable).second)
                return;
            copy_declarations_for(*found->second, path);
            code_ += fmt::format("{}\n", found->second->text);
        });
    }

    // Returns the name of the condition's fitness.
    std::optional<std::string> hoist(const Node& branch, const NestPath& path) {
        if (&branch != &root_) {
            if (path.outcomes.size() == deepest_nest || !why_no_guard(rewrite_, branch).empty())
                return std::nullopt;
            if (const std::string why = why_stays(*branch.condition, path); !why.empty()) {
                rewrite_.left(branch, fmt::format("not joined to line {}: {}", root_.line, why));
                return std::nullopt;
            }
        }
        flattened_.insert(&branch);
        last_line_ = std::max(last_line_, branch.line);
        copy_declarations_for(*branch.condition, path);
        std::string name = rewrite_.fresh_name(fmt::format("line_{}", branch.line));
        code_ += fmt::format("const double {} = {};\n", name, fitness_of(rewrite_, *branch.condition));
        return name;
    }

    // Returns whether what follows the `if` is still inside the nest.
    bool follow_branch(const Node& branch, const std::string& name, NestPath& path) {
        for (const bool outcome : {true, false}) {
            NestPath inner = path;
            inner.outcomes.push_back(outcome ? name : negated(name));
            if (!path.outcomes.empty() || is_conjunction(*branch.condition, outcome))
                targets_.push_back({inner.outcomes, fmt::format("line {} is {}", branch.line, outcome)});
            follow(statements_of(outcome ? branch.body : branch.otherwise), inner);
        }
        const bool then_leaves = always_leaves(branch.body);
        if (then_leaves == always_leaves(branch.otherwise)) {
            path.done += rewrite_.effects.of(branch);
            return !then_leaves && !path.outcomes.empty();
        }
        path.outcomes.push_back(then_leaves ? negated(name) : name);
        if (const Node* staying = then_leaves ? branch.otherwise : branch.body)
            path.done += rewrite_.effects.of(*staying);
        return true;
    }

    void follow(const std::vector<const Node*>& statements, NestPath path) {
        for (const Node* statement : statements) {
            if (statement->kind == Kind::label ||
                (statement->kind != Kind::if_else && always_leaves(statement)))
                return;
            if (statement->kind == Kind::declaration) {
                if (!std::all_of(statement->children.begin(), statement->children.end(),
                                 [](const Node* child) { return child->kind == Kind::variable; }))
                    return;
                declare(*statement, path);
            }
            const auto name = statement->kind == Kind::if_else ? hoist(*statement, path) : std::nullopt;
            if (!name)
                path.done += rewrite_.effects.of(*statement);
            else if (!follow_branch(*statement, *name, path))
                return;
        }
    }
};

} // namespace

void flatten_nesting(Rewrite& rewrite) {
    std::set<const Node*> flattened;
    for_each_editable_node(rewrite.tree, [&](const Function& function, const Node& node) {
        if (node.kind != Kind::if_else || flattened.contains(&node))
            return;
        if (const std::string why = why_no_guard(rewrite, node); !why.empty())
            return rewrite.left(node, why);
        Nest(rewrite, function, node, flattened).flatten();
    });
}

} // namespace pest::transform
