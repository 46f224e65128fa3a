// One node's operation, as a subject's compiled code does it: overflow wraps, and what PEST's compiler flags
// make a trap is reported as one.
#pragma once

#include "instrument/metamutant/tables.hpp"

#include <array>
#include <bit>

namespace pest::tables {

inline double real_of(Bits bits) { return std::bit_cast<double>(bits); }
inline std::int64_t signed_of(Bits bits) { return static_cast<std::int64_t>(bits); }

inline Bits bits_of(Type type, double real) {
    return std::bit_cast<Bits>(type.bits == 32 ? static_cast<double>(static_cast<float>(real)) : real);
}

struct Fitting {
    Bits kept = ~Bits{0};
    Bits sign = 0;
};

// By width and kind. Nearly every node needs one, and looking it up is much cheaper than working it out.
inline constexpr auto fittings = [] {
    std::array<std::array<Fitting, 8>, 65> table;
    for (unsigned bits = 1; bits < 64; ++bits) {
        const Bits kept = (Bits{1} << bits) - 1;
        table[bits][static_cast<unsigned>(Kind::boolean)] = {kept, 0};
        table[bits][static_cast<unsigned>(Kind::unsigned_integer)] = {kept, 0};
        table[bits][static_cast<unsigned>(Kind::signed_integer)] = {kept, Bits{1} << (bits - 1)};
    }
    return table;
}();

// Drops the bits that the type lacks. A floating value passes through.
inline Bits fit(Type type, Bits bits) {
    const Fitting& fitting = fittings[type.bits][static_cast<unsigned>(type.kind)];
    return ((bits & fitting.kept) ^ fitting.sign) - fitting.sign;
}

inline bool is_true(Type type, Bits bits) {
    return type.kind == Kind::floating ? real_of(bits) != 0 : bits != 0;
}

// Each of these returns false for a trap.

[[gnu::noinline]] inline bool convert_floating(Type from, Type to, Bits value, Bits& out) {
    const bool is_signed = from.kind == Kind::signed_integer;
    if (from.kind == Kind::floating && to.kind == Kind::floating) {
        out = bits_of(to, real_of(value));
    } else if (to.kind == Kind::floating && to.bits == 32) { // by way of double it would be rounded twice
        out = bits_of(to, is_signed ? static_cast<float>(signed_of(value)) : static_cast<float>(value));
    } else if (to.kind == Kind::floating) {
        out = bits_of(to, is_signed ? static_cast<double>(signed_of(value)) : static_cast<double>(value));
    } else {
        const long double real = real_of(value);
        const long double half = static_cast<long double>(Bits{1} << (to.bits - 1U));
        const bool to_signed = to.kind == Kind::signed_integer;
        if (!(real > (to_signed ? -half : 0) - 1 && real < (to_signed ? half : 2 * half)))
            return false;
        out = to_signed ? static_cast<Bits>(static_cast<std::int64_t>(real_of(value)))
                        : static_cast<Bits>(real_of(value));
    }
    return true;
}

inline bool convert(Type from, Type to, Bits value, Bits& out) {
    if (to.kind == Kind::boolean) {
        out = is_true(from, value);
    } else if (from.kind != Kind::floating && to.kind != Kind::floating) {
        out = fit(to, value);
    } else {
        Bits converted = 0; // so that `out` can stay in a register
        if (!convert_floating(from, to, value, converted))
            return false;
        out = converted;
    }
    return true;
}

inline Bits unary(Op op, Type type, Bits value) {
    if (op == Op::logical_not)
        return !is_true(type, value);
    if (op == Op::negate)
        return type.kind == Kind::floating ? bits_of(type, -real_of(value)) : fit(type, -value);
    return op == Op::complement ? fit(type, ~value) : value;
}

inline bool divide(const Node& node, Bits a, Bits b, Bits& out) {
    const bool is_signed = node.type.kind == Kind::signed_integer;
    if (b == 0 || (is_signed && signed_of(b) == -1 && a != 0 && a == fit(node.type, -a)))
        return false;
    if (is_signed)
        out = node.op == Op::divide ? signed_of(a) / signed_of(b) : signed_of(a) % signed_of(b);
    else
        out = node.op == Op::divide ? a / b : a % b;
    return true;
}

inline Bits call_function(const Node& node, Bits function, Bits b, Bits c) {
    // The calling convention lets a function of one argument be given two.
    if (node.type.kind == Kind::floating)
        return bits_of(node.type,
                       reinterpret_cast<double (*)(double, double)>(function)(real_of(b), real_of(c)));
    return fit(node.type, reinterpret_cast<Bits (*)(Bits, Bits)>(function)(b, c));
}

// The subject's own accesses are checked where it makes them. One that is made for it is checked here.
extern "C" [[gnu::weak]] void __pest_check_access(const void*, unsigned long);
inline void check_access(Type type, Bits address) {
    if (__pest_check_access != nullptr)
        __pest_check_access(reinterpret_cast<const void*>(address), (type.bits + 7U) / 8U);
}

inline Bits load(Type type, Bits address) {
    check_access(type, address);
    const auto read = [&]<class T>(T value) {
        __builtin_memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
        return value;
    };
    if (type.bits == 64)
        return read(Bits{});
    if (type.kind == Kind::floating)
        return bits_of(type, read(float{}));
    return fit(type, type.bits == 32   ? read(std::uint32_t{})
                     : type.bits == 16 ? read(std::uint16_t{})
                                       : read(std::uint8_t{}));
}

// The library's own [] fails an assertion past the end.
inline bool element(const Node& node, Bits container, Bits index, Bits& out) {
    constexpr Type word{Kind::pointer, 64};
    const Bits first = load(word, container);
    const Bits second = load(word, container + sizeof first);
    const Bits size = node.value & 0xffffffffU;
    const auto kind = static_cast<Container>(node.value >> 32U);
    out = (kind == Container::string_view ? second : first) + index * size;
    return index < (kind == Container::vector   ? (second - first) / size
                    : kind == Container::string ? second + 1
                                                : first);
}

inline void store(Type type, Bits address, Bits bits) {
    check_access(type, address);
    const auto write = [&](auto value) {
        __builtin_memcpy(reinterpret_cast<void*>(address), &value, sizeof value);
    };
    if (type.bits == 64)
        write(bits);
    else if (type.kind == Kind::floating)
        write(static_cast<float>(real_of(bits)));
    else if (type.bits == 32)
        write(static_cast<std::uint32_t>(bits));
    else if (type.bits == 16)
        write(static_cast<std::uint16_t>(bits));
    else
        write(static_cast<std::uint8_t>(bits));
}

template <class Compare> inline Bits compare(Type type, Bits a, Bits b, Compare holds) {
    return type.kind == Kind::floating         ? holds(real_of(a), real_of(b))
           : type.kind == Kind::signed_integer ? holds(signed_of(a), signed_of(b))
                                               : holds(a, b);
}

// Any operation but a leaf. `operand(index)` gives a child's value, and is asked only for those that count.
template <class Operand>
[[gnu::always_inline]] inline bool apply(const Node& node, const Bits* variables, Operand operand,
                                         Bits& out) {
    const Type type = node.type;
    const auto arithmetic = [&](auto operation) {
        const Bits a = operand(node.a);
        const Bits b = operand(node.b);
        out = type.kind == Kind::floating ? bits_of(type, operation(real_of(a), real_of(b)))
                                          : fit(type, operation(a, b));
        return true;
    };
    const auto relation = [&](auto holds) {
        out = compare(node.operand, operand(node.a), operand(node.b), holds);
        return true;
    };
    const auto is = [&](Bits value) {
        out = value;
        return true;
    };
    // clang-format off
    switch (node.op) {
    case Op::constant:      return is(node.value);
    case Op::variable:      return is(fit(type, variables[node.value]));
    case Op::convert:       return convert(node.operand, type, operand(node.a), out);
    case Op::logical_not:   return is(!is_true(node.operand, operand(node.a)));
    case Op::negate:
    case Op::complement:    return is(unary(node.op, type, operand(node.a)));
    case Op::add:           return arithmetic([](auto a, auto b) { return a + b; });
    case Op::subtract:      return arithmetic([](auto a, auto b) { return a - b; });
    case Op::multiply:      return arithmetic([](auto a, auto b) { return a * b; });
    case Op::bit_and:       return is(operand(node.a) & operand(node.b));
    case Op::bit_or:        return is(operand(node.a) | operand(node.b));
    case Op::bit_xor:       return is(operand(node.a) ^ operand(node.b));
    case Op::less:          return relation([](auto a, auto b) { return a < b; });
    case Op::less_equal:    return relation([](auto a, auto b) { return a <= b; });
    case Op::greater:       return relation([](auto a, auto b) { return a > b; });
    case Op::greater_equal: return relation([](auto a, auto b) { return a >= b; });
    case Op::equal:         return relation([](auto a, auto b) { return a == b; });
    case Op::not_equal:     return relation([](auto a, auto b) { return a != b; });
    case Op::logical_and:   return is(is_true(node.operand, operand(node.a)) && operand(node.b) != 0);
    case Op::logical_or:    return is(is_true(node.operand, operand(node.a)) || operand(node.b) != 0);
    case Op::choose:        return is(operand(is_true(node.operand, operand(node.a)) ? node.b : node.c));
    case Op::second:        return is(operand(node.b));
    case Op::load:          return is(load(type, operand(node.a)));
    case Op::difference:    return is(signed_of(operand(node.a) - operand(node.b)) / signed_of(node.value));
    case Op::copy:
    case Op::store:         return is(operand(node.a));
    // clang-format on
    case Op::divide:
    case Op::remainder:
        if (type.kind == Kind::floating)
            return is(bits_of(type, real_of(operand(node.a)) / real_of(operand(node.b))));
        return divide(node, operand(node.a), operand(node.b), out);
    case Op::shift_left:
    case Op::shift_right: {
        const Bits a = operand(node.a);
        const Bits b = operand(node.b);
        return b < type.bits && is(node.op == Op::shift_left           ? fit(type, a << b)
                                   : type.kind == Kind::signed_integer ? static_cast<Bits>(signed_of(a) >> b)
                                                                       : a >> b);
    }
    case Op::advance:
    case Op::retreat: {
        const Bits index = node.op == Op::advance ? operand(node.b) : -operand(node.b);
        const Bits limit = node.value >> 32U;
        return (limit == 0 || index < limit) && is(operand(node.a) + index * (node.value & 0xffffffffU));
    }
    case Op::field: {
        const Bits base = operand(node.a);
        return base != 0 && is(base + node.value);
    }
    case Op::element:
        return element(node, operand(node.a), operand(node.b), out);
    case Op::call:
        return is(
            call_function(node, operand(node.a), operand(node.b), node.c == no_node ? 0 : operand(node.c)));
    case Op::leaf:
    case Op::erase:
        break;
    }
    return false;
}

} // namespace pest::tables
