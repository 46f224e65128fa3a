#include "instrument/transform/effects.hpp"

#include <algorithm>

namespace pest::transform {
namespace {

void note_read(Effects& effects, const Node& place) {
    const Variable* holder = holder_of(place);
    if (holder != nullptr)
        effects.reads.insert(holder);
    if (holder == nullptr || (holder->escapes && !holder->constant))
        effects.bits |= Effects::reads_memory;
}

void note_write(Effects& effects, const Node& place) {
    const Variable* holder = holder_of(place);
    if (holder != nullptr)
        effects.writes.insert(holder);
    if (holder == nullptr || holder->escapes)
        effects.bits |= Effects::writes_memory;
}

bool divides_integers(const Node& node) {
    return (node.kind == Kind::binary || node.kind == Kind::assignment) &&
           (node.op.starts_with('/') || node.op.starts_with('%')) && node.children[1]->type != Type::real;
}

bool arithmetic_traps(const Node& node) {
    if (node.children.size() != 2)
        return false;
    const Node& right = *node.children[1];
    if (divides_integers(node))
        return !right.value || *right.value == 0 || *right.value == -1;
    if (node.op.starts_with("<<") || node.op.starts_with(">>"))
        return !right.value || *right.value < 0 || *right.value >= std::max(node.bits, 32U);
    return node.kind == Kind::assignment && node.type != Type::real && right.type == Type::real;
}

bool writes_directly(const Node& code, const Variable* variable) {
    bool found = false;
    for_each_node(code, [&](const Node& node) {
        found = found || node.kind == Kind::label ||
                (node.kind == Kind::assignment && holder_of(node) == variable);
    });
    return found;
}

std::optional<std::int64_t> first_value(const Node* init, const Variable* counter) {
    if (init != nullptr && init->kind == Kind::assignment && init->op == "=" && holder_of(*init) == counter)
        return init->children[1]->value;
    if (init != nullptr && init->kind == Kind::declaration && init->children.size() == 1 &&
        init->children[0]->variable == counter && !init->children[0]->children.empty())
        return init->children[0]->children[0]->value;
    return std::nullopt;
}

// What the header alone says. A comparison in the counter's own type cannot be outrun by wrapping.
std::optional<CountedLoop> counting_header(const Node& loop) {
    if (loop.kind != Kind::loop || loop.op != "for" || loop.condition == nullptr || loop.step == nullptr)
        return std::nullopt;
    const Node& test = bare(*loop.condition);
    if (!is_comparison(test) || test.children[0]->kind != Kind::load || !is_integer(test.children[0]->type))
        return std::nullopt;
    const Variable* counter = loaded_variable(*test.children[0]);
    const bool up = test.op.starts_with('<');
    if (counter == nullptr || counter->escapes || counter->lasting || loop.step->kind != Kind::assignment ||
        loop.step->op != (up ? "++" : "--") || holder_of(*loop.step) != counter ||
        (!up && !test.op.starts_with('>')) || writes_directly(*loop.body, counter))
        return std::nullopt;
    const std::optional<std::int64_t> bound = test.children[1]->value;
    const bool inclusive = test.op.ends_with('=');
    const std::int64_t least = counter->type == Type::signed_integer ? INT32_MIN : 0;
    if (inclusive && (!bound || (up ? *bound >= INT32_MAX : *bound <= least)))
        return std::nullopt;
    CountedLoop counted{counter};
    const int short_of = inclusive ? 0 : 1;
    if (const auto first = first_value(loop.init, counter);
        first && bound && *bound > INT64_MIN && *bound < INT64_MAX)
        counted.range = up ? std::pair(*first, *bound - short_of) : std::pair(*bound + short_of, *first);
    return counted;
}

bool returns_early(const Node& body) {
    bool early = false;
    for_each_node(body, [&](const Node& node) {
        early = early || node.kind == Kind::go_to ||
                (node.kind == Kind::return_from && &node != body.children.back());
    });
    return early;
}

} // namespace

Effects& Effects::operator+=(const Effects& more) {
    reads.insert(more.reads.begin(), more.reads.end());
    writes.insert(more.writes.begin(), more.writes.end());
    mentions.insert(more.mentions.begin(), more.mentions.end());
    bits |= more.bits;
    return *this;
}

bool Effects::repeatable() const {
    return writes.empty() && !any(writes_memory | prints | unknown | recurses | jumps | ends);
}

bool Effects::harmless() const { return repeatable() && !any(traps | endless | calls_decisions); }

bool Effects::disturbed_by(const Effects& earlier) const {
    return (any(reads_memory) && earlier.any(writes_memory | unknown)) ||
           std::any_of(reads.begin(), reads.end(), [&](const Variable* read) {
               return earlier.writes.contains(read) ||
                      (read->lasting && !read->constant && earlier.any(unknown));
           });
}

bool may_divide_by_zero(const Node& node) { return divides_integers(node) && !node.children[1]->value; }

bool always_leaves(const Node* statement) {
    if (statement == nullptr)
        return false;
    const Node& node = bare(*statement);
    if (node.kind == Kind::block)
        return !node.children.empty() && always_leaves(node.children.back());
    if (node.kind == Kind::if_else)
        return always_leaves(node.body) && always_leaves(node.otherwise);
    return node.kind == Kind::return_from || node.kind == Kind::break_out ||
           node.kind == Kind::continue_loop || node.kind == Kind::go_to || node.kind == Kind::raise ||
           node.library == Library::ends;
}

std::optional<CountedLoop> EffectFinder::counted(const Node& loop) {
    std::optional<CountedLoop> header = counting_header(loop);
    if (!header)
        return header;
    const Effects& bound = of(*bare(*loop.condition).children[1]);
    if (!bound.repeatable() || bound.reads.contains(header->counter) || bound.disturbed_by(of(*loop.body)))
        return std::nullopt;
    return header;
}

bool EffectFinder::in_bounds(const Node& subscript) {
    const Node& index = bare(*subscript.children[1]);
    const auto fits = [&](std::optional<std::int64_t> value) {
        return value && *value >= 0 && *value < subscript.extent;
    };
    if (index.value)
        return fits(index.value);
    if (index.kind == Kind::binary && index.op == "&")
        return fits(index.children[1]->value);
    if (index.kind == Kind::binary && index.op == "%" && index.type == Type::unsigned_integer)
        return index.children[1]->value > 0 && fits(*index.children[1]->value - 1);
    for (const Node* inner = &subscript; inner->parent != nullptr; inner = inner->parent)
        if (const auto loop = inner->parent->body == inner ? counting_header(*inner->parent) : std::nullopt;
            loop && loop->range && loop->counter == loaded_variable(index))
            return fits(loop->range->first) && fits(loop->range->second);
    return false;
}

Effects EffectFinder::call_effects(const Node& call) {
    using enum Effects::Bit;
    switch (call.library) {
    case Library::computes:
        return {};
    case Library::measures:
        return {.bits = reads_memory};
    case Library::reads:
    case Library::element:
        return {.bits = reads_memory | traps};
    case Library::prints:
        return {.bits = prints};
    case Library::ends:
        return {.bits = unknown | ends};
    case Library::unknown:
        break;
    }
    if (call.callee == nullptr || call.callee->body == nullptr)
        return {.bits = unknown};
    if (!entered_.insert(call.callee).second)
        return {.bits = unknown | recurses};
    Effects effects = of(*call.callee->body);
    entered_.erase(call.callee);
    for (Variables* variables : {&effects.reads, &effects.writes})
        std::erase_if(*variables, [](const Variable* variable) { return !variable->lasting; });
    effects.mentions.clear();
    const Node& body = *call.callee->body;
    if (effects.any(costs) && returns_early(body))
        effects.bits |= cost_varies;
    // In C++, falling off the end of a function that has a result traps.
    if (call.callee->result != Type::other && !always_leaves(&body))
        effects.bits |= traps;
    effects.bits = (effects.bits & ~jumps) | costs | (effects.any(decides) ? calls_decisions : 0U);
    return effects;
}

Effects EffectFinder::own_effects(const Node& node) {
    using enum Effects::Bit;
    Effects effects;
    const auto add_if = [&](bool holds, unsigned bits) { effects.bits |= holds ? bits : 0; };
    switch (node.kind) {
    case Kind::name:
        if (node.variable != nullptr)
            effects.mentions.insert(node.variable);
        break;
    case Kind::load:
        note_read(effects, *node.children[0]);
        break;
    case Kind::assignment:
        note_write(effects, *node.children[0]);
        if (node.op != "=")
            note_read(effects, *node.children[0]);
        add_if(arithmetic_traps(node), traps);
        break;
    case Kind::binary:
        add_if(arithmetic_traps(node), traps);
        add_if(is_comparison(node) || is_logical(node), decides);
        break;
    case Kind::unary:
        add_if(node.op == "*", traps);
        add_if(node.op == "!", decides);
        break;
    case Kind::wrapper:
    case Kind::cast:
        add_if(node.op == "truncate", traps);
        add_if(node.type == Type::boolean && node.children[0]->type != Type::boolean && !node.value, decides);
        break;
    case Kind::member:
        add_if(node.op == "->" && bare(*node.children[0]).kind != Kind::self, traps);
        break;
    case Kind::subscript:
        add_if(!in_bounds(node), traps);
        break;
    case Kind::call:
        return call_effects(node);
    case Kind::variable:
        add_if(!node.variable->plain, unknown);
        break;
    case Kind::loop: {
        const std::optional<CountedLoop> loop = counted(node);
        effects.bits = decides | costs | (loop ? 0U : endless);
        add_if(!loop || !loop->range || of(*node.body).any(jumps), cost_varies);
        break;
    }
    case Kind::if_else:
    case Kind::selection:
    case Kind::choice:
        effects.bits = decides;
        break;
    case Kind::go_to:
        effects.bits = jumps | endless | costs | cost_varies;
        break;
    case Kind::label:
    case Kind::return_from:
    case Kind::break_out:
    case Kind::continue_loop:
        effects.bits = jumps;
        break;
    case Kind::raise:
        effects.bits = unknown | ends;
        break;
    case Kind::try_block:
    case Kind::other:
        effects.bits = unknown;
        break;
    default:
        break;
    }
    return effects;
}

const Effects& EffectFinder::of(const Node& node) {
    if (const auto found = known_.find(&node); found != known_.end())
        return found->second;
    Effects effects = own_effects(node);
    for (const Node* child : node.children)
        effects += node.kind == Kind::constant ? Effects{.mentions = of(*child).mentions} : of(*child);
    const bool conditional = node.kind == Kind::if_else || node.kind == Kind::selection ||
                             node.kind == Kind::choice || is_logical(node);
    if (conditional && effects.any(Effects::costs))
        effects.bits |= Effects::cost_varies;
    return known_.try_emplace(&node, std::move(effects)).first->second;
}

} // namespace pest::transform
