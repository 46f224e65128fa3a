// Draws a pattern from the grammar, and a text from the same few bytes so that the two often match.
#include <pest/inputs.hpp>

#include <string>
#include <string_view>

namespace model {
namespace {

using pest::Choices;

char one_of(Choices& choose, std::string_view bytes) { return bytes[choose.index(bytes.size())]; }

char any_byte(Choices& choose) {
    if (!choose.one_in(6))
        return one_of(choose, "aaabbcA");
    if (!choose.one_in(4))
        return one_of(choose, "BzZ09 _-]");
    return static_cast<char>(choose.integer(0, 255));
}

void add_bracket(Choices& choose, std::string& out) {
    out += choose.one_in(3) ? "[^" : "[";
    for (int items = choose.integer(1, 3); items > 0; --items) {
        const std::size_t form = choose.index(6);
        if (form < 3) {
            out += any_byte(choose);
        } else if (form < 5) {
            const unsigned char one = any_byte(choose);
            const unsigned char another = any_byte(choose);
            out += static_cast<char>(one < another ? one : another);
            out += '-';
            out += static_cast<char>(one < another ? another : one);
        } else {
            out += "[:";
            out += choose.pick({"alpha", "digit", "alnum", "upper", "lower", "xdigit", "space", "blank",
                                "cntrl", "print", "graph", "punct"});
            out += ":]";
        }
    }
    out += ']';
}

void add_repeat(Choices& choose, std::string& out) {
    if (!choose.one_in(3)) {
        out += one_of(choose, "*+?");
        return;
    }
    const int least = choose.one_in(64) ? choose.integer(0, 260) : choose.integer(0, 3);
    out.append("{").append(std::to_string(least));
    const std::size_t form = choose.index(3);
    if (form > 0)
        out += ',';
    if (form > 1)
        out += std::to_string(least + choose.integer(0, 3));
    out += '}';
}

void add_pattern(Choices& choose, int depth, std::string& out);

void add_piece(Choices& choose, int depth, std::string& out) {
    const std::size_t form = choose.index(depth < 3 ? 16 : 14);
    if (form < 8) {
        const char byte = any_byte(choose);
        if (std::string_view("^$.[()|*+?{\\").find(byte) != std::string_view::npos)
            out += '\\';
        out += byte;
    } else if (form == 8) {
        out += '.';
    } else if (form < 11) {
        add_bracket(choose, out);
    } else if (form < 13) {
        out += one_of(choose, "^$");
        return;
    } else if (form == 13) {
        out += choose.one_in(2) ? std::string{'\\', one_of(choose, "^$.[]()|*+?{}\\")} : ".";
    } else {
        out += '(';
        add_pattern(choose, depth + 1, out);
        out += ')';
    }
    for (int repeats = choose.pick({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2}); repeats > 0; --repeats)
        add_repeat(choose, out);
}

void add_pattern(Choices& choose, int depth, std::string& out) {
    for (int branches = choose.pick({1, 1, 1, 1, 1, 2, 2, 3}); branches > 0; --branches) {
        for (int pieces = choose.pick({1, 1, 1, 1, 2, 2, 2, 3, 4, 0}); pieces > 0; --pieces)
            add_piece(choose, depth, out);
        if (branches > 1)
            out += '|';
    }
}

void damage(Choices& choose, std::string& test) {
    const std::size_t at = choose.integer(0, static_cast<int>(test.size()) - 1);
    const std::size_t removed = choose.index(2);
    const std::size_t added = choose.index(2);
    test.replace(at, removed, added, one_of(choose, "()[]{}|*+?\\^$-,:1gx"));
}

} // namespace
} // namespace model

std::string make_test(pest::Choices& choose) {
    std::string test;
    for (const char flag : {'i', 'n', 'b', 'e', 'g'})
        if (choose.one_in(flag == 'b' || flag == 'e' ? 8 : 3))
            test += flag;
    test += '\n';
    model::add_pattern(choose, 0, test);
    test += '\n';
    for (int left = choose.one_in(128) ? choose.integer(0, 210) : choose.integer(0, 10); left > 0; --left)
        test += choose.one_in(12) ? '\n' : model::any_byte(choose);
    if (choose.one_in(8))
        model::damage(choose, test);
    return test;
}
