#include "exchange/fault_class.hpp"

#include "corpus/c_tokens.hpp"

#include <algorithm>

namespace pest {
namespace {

using SourceTokens = std::vector<std::string_view>;

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> tokens) {
    return std::ranges::count(tokens, token) > 0;
}

// The place of the bracket that closes the one at `open`, or else the end.
std::size_t closing_place(const SourceTokens& tokens, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < tokens.size(); ++at) {
        depth += int{is_one_of(tokens[at], {"(", "{"})} - int{is_one_of(tokens[at], {")", "}"})};
        if (depth == 0)
            return at;
    }
    return tokens.size();
}

// `if` or `while` if the tokens from `begin` to `end` lie in such a statement's condition, or `for` if they
// lie in its heading.
std::string_view heading_around(const SourceTokens& tokens, std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at >= 3 && !is_one_of(tokens[at - 1], {"{", "}"}); --at)
        if (tokens[at - 1] == "(" && is_one_of(tokens[at - 2], {"if", "while", "for"}))
            return tokens[at - 3] != "#" && closing_place(tokens, at - 1) >= end ? tokens[at - 2] : "";
    return "";
}

// A whole `if` with no `else`, which leaves early.
bool is_guard(const SourceTokens& tokens, std::size_t begin, std::size_t end) {
    if (begin == 0 || end - begin < 2 || end == tokens.size() || tokens[begin] != "if" ||
        tokens[begin - 1] == "#" || tokens[begin - 1] == "else" || tokens[end] == "else")
        return false;
    const std::size_t body = closing_place(tokens, begin + 1) + 1;
    if (body >= end)
        return false;
    const auto first = tokens.begin() + static_cast<std::ptrdiff_t>(body);
    const auto last = tokens.begin() + static_cast<std::ptrdiff_t>(end - 1);
    const bool one_statement =
        *first == "{" ? closing_place(tokens, body) == end - 1 : std::find(first, tokens.end(), ";") == last;
    return one_statement && std::any_of(first, last, [](std::string_view token) {
               return is_one_of(token, {"return", "goto", "break", "continue", "throw"});
           });
}

// What was taken out can be placed in several ways, if it ends as the text before it does.
bool is_lost_guard(const SourceTokens& tokens, std::size_t begin, std::size_t end) {
    for (; !is_guard(tokens, begin, end); --begin, --end)
        if (begin == 0 || tokens[begin - 1] != tokens[end - 1])
            return false;
    return true;
}

} // namespace

std::string plain_fault_class(std::string_view correct, std::string_view faulty) {
    const SourceTokens right = c_tokens(correct);
    const SourceTokens wrong = c_tokens(faulty);
    const std::size_t begin = std::ranges::mismatch(right, wrong).in1 - right.begin();
    std::size_t right_end = right.size();
    std::size_t wrong_end = wrong.size();
    for (; std::min(right_end, wrong_end) > begin && right[right_end - 1] == wrong[wrong_end - 1];
         --wrong_end)
        --right_end;
    const std::size_t lost = right_end - begin;
    const std::size_t gained = wrong_end - begin;
    if (begin < 2 || lost + gained == 0)
        return {};

    if (gained == 0 && is_lost_guard(right, begin, right_end))
        return "231";
    const auto is_arithmetic = [](std::string_view token) {
        return is_one_of(token, {"+", "-", "*", "/", "%"});
    };
    const bool follows_a_value =
        !is_one_of(right[begin - 1], {"(", "[", ",", "=", "<", ">", "?", ":", "return"});
    if (lost == 1 && gained == 1 && is_arithmetic(right[begin]) && is_arithmetic(wrong[begin]) &&
        follows_a_value)
        return "32221";
    const std::string_view heading = heading_around(right, begin, right_end);
    if (heading.empty() || heading != heading_around(wrong, begin, wrong_end))
        return {};
    const bool other_closure = lost + gained == 1 && (lost == 1 ? right : wrong)[begin] == "=" &&
                               is_one_of(right[begin - 1], {"<", ">"}) &&
                               right[begin - 2] != right[begin - 1];
    if (other_closure)
        return heading == "if" ? "243" : "3142";
    return heading == "if" ? "3128" : "";
}

} // namespace pest
