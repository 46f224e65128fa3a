// A source file's syntax as plain values, so that the transformations need none of Clang's headers.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clang {
class ASTContext;
}

namespace pest::transform {

enum class Kind {
    // Statements.
    block,
    declaration, // its children are `variable`s, or `other` for a type and the like
    variable,    // its child is the initialiser
    if_else,
    loop,
    selection, // switch
    label,     // case, default, or a goto's target
    return_from,
    break_out,
    continue_loop,
    go_to,
    try_block,
    empty,
    // Expressions.
    name,
    constant,
    self,    // this
    load,    // of the value at a place
    decay,   // of an array to a pointer
    wrapper, // parentheses, or a conversion that is not written
    cast,    // one that is
    list,    // {1, 2}
    unary,
    binary,
    assignment, // also ++ and --
    choice,     // ?:
    call,
    member,
    subscript,
    raise, // throw
    other  // anything may happen in it, and nothing in it is changed
};

enum class Type { other, boolean, signed_integer, unsigned_integer, scoped_enum, real };

// What a call does, if the file does not say.
enum class Library { unknown, computes, measures, reads, element, prints, ends };

struct Function;
struct Node;

struct Variable {
    std::string name;
    const Function* owner = nullptr; // null for a global
    Type type = Type::other;
    unsigned line = 0;
    unsigned column = 0;
    bool lasting = false; // keeps its value between calls
    bool in_main_file = false;
    bool parameter = false;
    bool constant = false;
    bool starts_above_one = false; // a global whose initialiser is not known to be 0 or 1
    bool plain = false;            // making and ending it runs no code
    bool escapes = false;          // may be reached by something other than its name in analysed code
};

struct Node {
    Kind kind = Kind::other;
    Type type = Type::other;
    unsigned bits = 0;
    bool is_place = false; // an lvalue
    std::string op;        // an operator, `for`, `do`, or the name of a called function
    std::optional<std::int64_t> value;
    std::int64_t extent = 0; // of a subscripted array, if it is known
    Library library = Library::unknown;
    Variable* variable = nullptr;
    Function* callee = nullptr;

    Node* parent = nullptr;
    std::vector<Node*> children;
    // Those children that have a role in an `if`, a loop, a switch or a label.
    Node* init = nullptr;
    Node* condition = nullptr;
    Node* step = nullptr;
    Node* body = nullptr;
    Node* otherwise = nullptr;

    unsigned line = 0;
    unsigned column = 0;
    std::size_t begin = 0;
    std::size_t end = 0;  // a statement's includes its semicolon
    bool spelled = false; // begin..end is its text, which can be copied
    bool editable = false;
    std::string_view text; // without that semicolon
};

struct Function {
    std::string name;
    Node* body = nullptr; // null if it is not analysed
    Type result = Type::other;
    bool returns_number = false; // of a built-in type, so 0 will do
    bool entry = false;          // tests call it
    bool referenced = false;     // so may the program itself
    bool editable = false;
    bool names_types = false; // holds a decltype or typeof, whose operand is not in the tree
};

struct Remark {
    unsigned line = 0;
    unsigned column = 0;
    std::string text;
};

struct Tree {
    std::string_view source;
    bool defines_entry = false;
    std::deque<Node> nodes;
    std::deque<Variable> variables;
    std::deque<Function> functions;
    std::vector<Remark> closed; // code that no transformation enters, and why
};

// `shared` says that other files may name this one's globals.
Tree read_tree(clang::ASTContext& context, const std::string& entry, bool shared);

// Without parentheses and unwritten conversions.
const Node& bare(const Node& node);
// The first node around this one that is neither.
const Node* context_of(const Node& node);
// The variable whose value this is, if it is just that.
const Variable* loaded_variable(const Node& node);

bool is_integer(Type type);
bool is_comparison(const Node& node);
bool is_logical(const Node& node); // && or ||
bool is_statement(const Node& node);

// A block's statements, or else the one statement; none for null.
std::vector<const Node*> statements_of(const Node* node);

// In source order, except inside Kind::other.
void for_each_node(const Node& root, const std::function<void(const Node&)>& visit);
void for_each_editable_node(const Tree& tree, const std::function<void(const Function&, const Node&)>& visit);

// The variable that holds this place or an array or struct around it; null if a pointer leads there.
Variable* holder_of(const Node& place);

// Sets Variable::escapes from the uses of each name.
void find_escapes(Tree& tree);

} // namespace pest::transform
