// Slicing by liveness: a statement goes if all that it does is to set variables that nothing kept will read
// (Harman, sections 2, 4.1 and 5.2). What is kept only grows, so passes are repeated until nothing changes.
#include "instrument/transform/transformations.hpp"

#include <algorithm>

namespace pest::transform {
namespace {

// What is live where a jump from here would land.
struct JumpTargets {
    Variables after_break;
    Variables after_continue;
    const Node* selection = nullptr;
};

bool has_irregular_flow(const Node& body) {
    bool found = false;
    const std::function<void(const Node&, bool)> search = [&](const Node& node, bool hidden) {
        found = found || node.kind == Kind::go_to || node.kind == Kind::try_block ||
                node.op.find("setjmp") != std::string::npos ||
                (hidden && (node.kind == Kind::break_out || node.kind == Kind::continue_loop ||
                            node.kind == Kind::label));
        for (const Node* child : node.children)
            search(*child, hidden || node.kind == Kind::other);
    };
    search(body, false);
    return found;
}

class Slicer {
  public:
    Slicer(Rewrite& rewrite, Criterion criterion) : rewrite_(rewrite), criterion_(criterion) {}

    void run() {
        for (std::size_t before = SIZE_MAX; before != knowledge();) {
            before = knowledge();
            for (const Function& function : rewrite_.tree.functions) {
                if (function.body == nullptr)
                    continue;
                function_ = &function;
                irregular_ = has_irregular_flow(*function.body);
                kept_.insert(function.body);
                live_before(*function.body, {}, {});
            }
        }
        for (const Function& function : rewrite_.tree.functions)
            if (function.editable)
                cut(*function.body);
    }

  private:
    Rewrite& rewrite_;
    Criterion criterion_;
    const Function* function_ = nullptr;
    bool irregular_ = false; // its variables count as live everywhere once they are anywhere

    std::set<const Node*> kept_;
    std::set<const Node*> needless_results_;
    std::map<const Node*, const char*> held_; // kept only for this reason
    Variables always_live_;
    Variables mentioned_;
    std::map<const Node*, Variables> at_head_; // of each loop and switch

    std::size_t knowledge() const {
        std::size_t size = kept_.size() + always_live_.size() + mentioned_.size();
        for (const auto& [head, live] : at_head_)
            size += live.size();
        return size;
    }

    // Removing steps keeps the order of inputs only if every run loses the same number.
    bool runs_once(const Node& statement) {
        if (!function_->entry || function_->referenced || irregular_ || statement.parent != function_->body)
            return false;
        const auto& all = statement.parent->children;
        return std::none_of(
            all.begin(), std::find(all.begin(), all.end(), &statement), [&](const Node* earlier) {
                bool returns = false;
                for_each_node(*earlier,
                              [&](const Node& node) { returns = returns || node.kind == Kind::return_from; });
                return returns || rewrite_.effects.of(*earlier).any(Effects::ends);
            });
    }

    bool matters(const Node& code, const Variables& live) {
        using enum Effects::Bit;
        const Effects& effects = rewrite_.effects.of(code);
        if (effects.any(writes_memory | unknown | jumps) ||
            std::any_of(effects.writes.begin(), effects.writes.end(), [&](const Variable* written) {
                return live.contains(written) || always_live_.contains(written);
            }))
            return true;
        if (criterion_ == Criterion::steps)
            return effects.any(cost_varies) || (effects.any(costs) && !runs_once(code));
        return effects.any(criterion_ == Criterion::output ? prints : decides);
    }

    bool declares_needed(const Node& declaration) const {
        return std::any_of(declaration.children.begin(), declaration.children.end(), [&](const Node* child) {
            const Variable* variable = child->variable;
            // A constant may be named in a type, which the tree does not show.
            const bool constant =
                variable != nullptr && variable->constant &&
                (variable->type == Type::other || child->children.empty() || child->children[0]->value);
            return variable == nullptr || constant || variable->escapes || mentioned_.contains(variable) ||
                   function_->names_types;
        });
    }

    bool can_go(const Node& code, const Variables& live) {
        held_.erase(&code);
        if (!function_->editable || code.kind == Kind::empty || matters(code, live) ||
            (code.kind == Kind::declaration && declares_needed(code)))
            return false;
        const Effects& effects = rewrite_.effects.of(code);
        if (!code.editable || !code.spelled)
            held_[&code] = "a macro or a directive writes part of it";
        else if (effects.any(Effects::traps))
            held_[&code] = "its result is not needed, but it may trap";
        else if (effects.any(Effects::endless))
            held_[&code] = "its result is not needed, but it may never end";
        return !held_.contains(&code);
    }

    Variables using_all_of(const Node& code, Variables live) {
        const Effects& effects = rewrite_.effects.of(code);
        mentioned_.insert(effects.mentions.begin(), effects.mentions.end());
        for (const Variable* read : effects.reads)
            if (!read->lasting)
                (irregular_ ? always_live_ : live).insert(read);
        // A function that is called says for itself which lasting variables it needs.
        for (const Variable* named : effects.mentions)
            if (named->lasting && effects.reads.contains(named))
                always_live_.insert(named);
        return live;
    }

    // The parts of a statement's header are kept with it.
    Variables using_header(const Node& statement, Variables live) {
        for (const Node* part : statement.children)
            if (part != statement.body && part != statement.otherwise)
                live = using_all_of(*part, std::move(live));
        return live;
    }

    Variables live_before_loop(const Node& loop, const Variables& after, const JumpTargets& outer) {
        Variables head = at_head_[&loop];
        head.insert(after.begin(), after.end());
        head = using_header(loop, std::move(head));
        head.merge(live_before(*loop.body, head, {after, head, outer.selection}));
        at_head_[&loop] = head;
        if (loop.init != nullptr && loop.op == "for")
            overwrite(*loop.init, head);
        return loop.init != nullptr ? using_all_of(*loop.init, std::move(head)) : head;
    }

    Variables live_before_return(const Node& statement) {
        if (statement.children.empty())
            return {};
        const Node& result = *statement.children[0];
        // Only a test sees the result of the function that it calls.
        if (criterion_ != Criterion::output && function_->entry && !function_->referenced && !result.value &&
            function_->returns_number && !kept_.contains(&result) && can_go(result, {})) {
            needless_results_.insert(&result);
            return {};
        }
        kept_.insert(&result);
        return using_all_of(result, {});
    }

    static void overwrite(const Node& statement, Variables& live) {
        if (statement.kind == Kind::assignment && statement.op == "=" &&
            bare(*statement.children[0]).kind == Kind::name)
            live.erase(holder_of(statement));
        if (statement.kind == Kind::declaration)
            for (const Node* child : statement.children)
                live.erase(child->variable);
    }

    Variables live_before(const Node& statement, Variables live, const JumpTargets& targets) {
        if (!kept_.contains(&statement) && can_go(statement, live))
            return live;
        if (!kept_.insert(&statement).second && held_.contains(&statement) && matters(statement, live))
            held_.erase(&statement);
        switch (statement.kind) {
        case Kind::block:
            for (std::size_t index = statement.children.size(); index-- > 0;)
                live = live_before(*statement.children[index], std::move(live), targets);
            return live;
        case Kind::if_else: {
            Variables either = live_before(*statement.body, live, targets);
            either.merge(statement.otherwise != nullptr ? live_before(*statement.otherwise, live, targets)
                                                        : live);
            return using_header(statement, std::move(either));
        }
        case Kind::loop:
            return live_before_loop(statement, live, targets);
        case Kind::selection:
            live_before(*statement.body, live, {live, targets.after_continue, &statement});
            live.insert(at_head_[&statement].begin(), at_head_[&statement].end());
            return using_header(statement, std::move(live));
        case Kind::label:
            live = using_header(statement, live_before(*statement.body, std::move(live), targets));
            at_head_[targets.selection].insert(live.begin(), live.end());
            return live;
        case Kind::break_out:
            return targets.after_break;
        case Kind::continue_loop:
            return targets.after_continue;
        case Kind::return_from:
            return live_before_return(statement);
        default:
            overwrite(statement, live);
            return using_all_of(statement, std::move(live));
        }
    }

    void cut(const Node& statement) {
        if (!kept_.contains(&statement)) {
            if (statement.kind == Kind::block && statement.children.empty())
                return;
            rewrite_.remove(statement);
            return rewrite_.changed(statement, "removed");
        }
        if (const auto held = held_.find(&statement); held != held_.end() && statement.kind != Kind::block)
            rewrite_.left(statement, held->second);
        if (statement.kind == Kind::try_block || statement.kind == Kind::other)
            return;
        for (const Node* child : statement.children) {
            if (is_statement(*child)) {
                cut(*child);
            } else if (needless_results_.contains(child) && !kept_.contains(child)) {
                rewrite_.replace(*child, "0");
                rewrite_.changed(*child, "the result is replaced by 0");
            }
        }
    }
};

} // namespace

void slice(Rewrite& rewrite, Criterion criterion) { Slicer(rewrite, criterion).run(); }

} // namespace pest::transform
