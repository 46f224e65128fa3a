#include "instrument/transform/tree.hpp"

namespace pest::transform {
namespace {

// Whether `outer` is the same place as its child `inner`, or a part of it.
bool stays_in_place(const Node& outer, const Node& inner) {
    switch (outer.kind) {
    case Kind::wrapper:
        return true;
    case Kind::member:
        return outer.op == ".";
    case Kind::decay:
        return outer.parent != nullptr && outer.parent->kind == Kind::subscript;
    case Kind::subscript:
        return inner.kind == Kind::decay;
    default:
        return false;
    }
}

bool use_escapes(const Node& place) {
    const Node* outer = place.parent;
    if (is_statement(place) || outer == nullptr || outer->kind == Kind::load)
        return false;
    if (outer->kind == Kind::loop && (outer->init == &place || outer->step == &place))
        return false;
    if (outer->kind == Kind::cast && outer->op == "discard")
        return false;
    if (stays_in_place(*outer, place))
        return use_escapes(*outer);
    // In C++ an assignment is a place too.
    if (outer->kind == Kind::assignment && outer->children[0] == &place)
        return outer->is_place && use_escapes(*outer);
    if (outer->kind == Kind::binary && outer->op == ",")
        return outer->children[1] == &place && use_escapes(*outer);
    return true;
}

bool is_hidden(const Node& node) {
    return node.parent != nullptr && (node.parent->kind == Kind::other ||
                                      node.parent->kind == Kind::constant || is_hidden(*node.parent));
}

} // namespace

const Node& bare(const Node& node) { return node.kind == Kind::wrapper ? bare(*node.children[0]) : node; }

const Node* context_of(const Node& node) {
    return node.parent != nullptr && node.parent->kind == Kind::wrapper ? context_of(*node.parent)
                                                                        : node.parent;
}

const Variable* loaded_variable(const Node& node) {
    const Node& load = bare(node);
    return load.kind == Kind::load && bare(*load.children[0]).kind == Kind::name
               ? bare(*load.children[0]).variable
               : nullptr;
}

bool is_integer(Type type) {
    return type == Type::boolean || type == Type::signed_integer || type == Type::unsigned_integer;
}

bool is_comparison(const Node& node) {
    const std::string& op = node.op;
    return node.kind == Kind::binary &&
           (op == "==" || op == "!=" || op == "<" || op == "<=" || op == ">" || op == ">=");
}

bool is_logical(const Node& node) {
    return node.kind == Kind::binary && (node.op == "&&" || node.op == "||");
}

bool is_statement(const Node& node) {
    const Node* outer = node.parent;
    return outer != nullptr &&
           (outer->kind == Kind::block || outer->body == &node || outer->otherwise == &node);
}

std::vector<const Node*> statements_of(const Node* node) {
    if (node == nullptr)
        return {};
    if (node->kind == Kind::block)
        return {node->children.begin(), node->children.end()};
    return {node};
}

void for_each_node(const Node& root, const std::function<void(const Node&)>& visit) {
    visit(root);
    if (root.kind != Kind::other && root.kind != Kind::constant)
        for (const Node* child : root.children)
            for_each_node(*child, visit);
}

void for_each_editable_node(const Tree& tree,
                            const std::function<void(const Function&, const Node&)>& visit) {
    for (const Function& function : tree.functions)
        if (function.editable)
            for_each_node(*function.body, [&](const Node& node) { visit(function, node); });
}

Variable* holder_of(const Node& place) {
    if (place.kind == Kind::name)
        return place.variable;
    if (place.kind == Kind::assignment)
        return holder_of(*place.children[0]);
    for (const Node* child : place.children)
        if (stays_in_place(place, *child))
            return holder_of(*child);
    return nullptr;
}

void find_escapes(Tree& tree) {
    for (const Node& node : tree.nodes)
        if (node.kind == Kind::name && node.variable != nullptr && (is_hidden(node) || use_escapes(node)))
            node.variable->escapes = true;
}

} // namespace pest::transform
