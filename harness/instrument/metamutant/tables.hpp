// The tables that drive a metamutant. The tool writes them, and the probes in runtime/metamutant_probe read
// them.
//
// An *island* is a largest expression of scalar operations. While its location is switched on, the probes
// evaluate it from these tables in place of the compiled code, so a mutant is one replaced node. What they
// cannot evaluate, such as a call, is a *leaf*: the compiled code evaluates that when asked.
#pragma once

#include <cstdint>

namespace pest::tables {

// Values are 64 bits wide: an integer is extended by its sign or by zeros, and a float is held as a double.
using Bits = std::uint64_t;

enum class Kind : std::uint8_t { boolean, signed_integer, unsigned_integer, floating, pointer };

struct Type {
    Kind kind = Kind::boolean;
    std::uint8_t bits = 1;
    bool operator==(const Type&) const = default;
};

enum class Op : std::uint8_t {
    constant, // `value`
    variable, // number `value` of those passed to the island
    leaf,     // number `value`
    convert,
    copy,
    negate,
    complement,
    logical_not,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    bit_and,
    bit_or,
    bit_xor,
    shift_left,
    shift_right,
    less,
    less_equal,
    greater,
    greater_equal,
    equal,
    not_equal,
    logical_and,
    logical_or,
    choose,     // a ? b : c
    second,     // b
    advance,    // a + b elements; `value` holds the element's size, and above bit 32 any limit on b
    retreat,    // likewise a - b
    difference, // (a - b) / `value`
    field,      // a + `value` bytes, where a must not be null
    element,    // &a[b] for the Container at a; `value` holds the element's size, and above bit 32 which
    load,
    call,  // the pure function a, of b and perhaps c
    store, // the root of an assignment: the value a, the address b if there is one, the old value c
    erase  // in place of `store`: the assignment is deleted
};

// The first two words of each of these, in libstdc++.
enum class Container : std::uint8_t {
    vector,     // its first element and its end
    string,     // its first character and its length; the NUL may be read too
    string_view // its length and its first character
};

// What a node's value means for the order of evaluation.
enum class Role : std::uint8_t { operand, left_of_logical, condition, first_branch, address };

inline constexpr std::uint16_t no_node = 0xffff;

// An island's nodes stand in the order of evaluation, so its root is the last.
struct Node {
    Op op = Op::constant;
    Op then = Op::copy; // an inserted unary operator
    Role role = Role::operand;
    bool effects : 1 = false; // it or a node below it is a leaf with side effects
    bool input : 1 = false;   // its value is part of the operand tuple, for DRDR
    std::uint8_t unused : 6 = 0;
    Type type;
    Type operand; // of a, where that matters
    std::uint16_t parent = no_node;
    std::uint16_t a = no_node;
    std::uint16_t b = no_node;
    std::uint16_t c = no_node;
    Bits value = 0;
    bool operator==(const Node&) const = default;
};

struct Patch {
    Node node;
    std::uint64_t at = 0;
    bool operator==(const Patch&) const = default;
};

inline constexpr unsigned max_variables = 64;

// A template's island has one of these for each distinct instantiation, all with the same mutants.
struct Island {
    std::uint64_t floating_variables = 0; // a bit for each that is passed as a double
    std::uint32_t location = 0;
    std::uint32_t first_node = 0;
    std::uint32_t first_patch = 0;
    std::uint32_t first_mutant = 0;
    std::uint32_t mutants = 0;
    std::uint32_t stride = 1; // of a pointer result, for forced changes
    std::uint16_t nodes = 0;
    std::uint8_t variables = 0;
    std::uint8_t sampled = 0; // the first so many variables are Location::variables
    Type result;
    Type returned;        // what the compiled code expects, which a template converts by itself
    bool main = false;    // its result is the location's
    bool negated = false; // a forced change negates it
    bool assigns = false; // it counts for DRDR
    std::uint8_t unused[5] = {};
};

inline constexpr std::uint32_t no_mutant = 0xffffffff;

// Followed by the islands, nodes and patches, then each location's deletion and each mutant's location.
struct Header {
    std::uint32_t islands = 0;
    std::uint32_t nodes = 0;
    std::uint32_t patches = 0;
    std::uint32_t locations = 0;
};

static_assert(sizeof(Node) == 24 && sizeof(Island) == 48, "padding would make equal tables differ");

// A location is on while its byte of __pest_switches equals __pest_key. All start at 0, so that initialisers
// are seen, and one store to the key turns every location off.
inline constexpr std::uint32_t max_locations = 0xffff;
inline constexpr std::uint8_t key_of_cell = 1;
inline constexpr std::uint8_t key_of_none = 2;

} // namespace pest::tables
