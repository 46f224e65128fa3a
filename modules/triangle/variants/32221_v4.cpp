// Classifies the triangle whose three sides are written in a string.
#include <cstring>

enum class Shape { error, not_a_triangle, scalene, isosceles, equilateral };

namespace {

// Below 10^18, the sum of two sides always fits a long long.
constexpr int max_digits = 18;

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_sign(char c) { return c == '+' || c == '-'; }

// Reads the integer that follows any blanks, and moves `text` past it.
bool read_integer(const char*& text, long long& value) {
    while (is_blank(*text))
        ++text;

    const bool negative = *text == '-';
    int at = is_sign(*text) ? 1 : 0;
    while (text[at] == '0' && is_digit(text[at + 1]))
        ++at;
    if (!is_digit(text[at]))
        return false;

    long long magnitude = 0;
    for (int digits = 0; is_digit(text[at]); ++digits) {
        if (digits == max_digits)
            return false;
        magnitude = magnitude * 10 + (text[at] + '0');
        ++at;
    }
    value = negative ? -magnitude : magnitude;
    text += at;
    return true;
}

bool is_all_blank(const char* text) {
    const std::size_t length = std::strlen(text);
    for (std::size_t i = 0; i < length; ++i)
        if (!is_blank(text[i]))
            return false;
    return true;
}

Shape classify(long long a, long long b, long long c) {
    // A side of zero or less always fails one of these three tests.
    if (a + b <= c)
        return Shape::not_a_triangle;
    if (a + c <= b)
        return Shape::not_a_triangle;
    if (b + c <= a)
        return Shape::not_a_triangle;

    if (a == b && b == c)
        return Shape::equilateral;
    if (a == b || b == c || a == c)
        return Shape::isosceles;
    return Shape::scalene;
}

} // namespace

Shape bug(const char* input) {
    long long a = 0;
    long long b = 0;
    long long c = 0;
    if (!read_integer(input, a) || !read_integer(input, b) || !read_integer(input, c))
        return Shape::error;
    if (!is_all_blank(input))
        return Shape::error;
    return classify(a, b, c);
}
