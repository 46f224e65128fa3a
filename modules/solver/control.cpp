// Judges an answer by substituting it into the equations. It shares no code with the subject.
#include <charconv>
#include <pest/control.hpp>
#include <string>

namespace judge {

constexpr int most = 10;

struct Equations {
    double a[most][most] = {};
    double b[most] = {};
    int n = 0;
};

double absolute(double x) { return x < 0 ? -x : x; }
double larger(double x, double y) { return x > y ? x : y; }

// Removes and returns what comes before the first of two or three separators.
std::string_view cut(std::string_view& text, char one, char two, char three) {
    std::size_t end = 0;
    while (end < text.size() && text[end] != one && text[end] != two && text[end] != three)
        ++end;
    const std::string_view part = text.substr(0, end);
    text.remove_prefix(end < text.size() ? end + 1 : end);
    return part;
}

bool number(std::string_view word, double& value) {
    std::size_t at = 0;
    const auto skip = [&](char one, char two) {
        const bool found = at < word.size() && (word[at] == one || word[at] == two);
        at += found ? 1 : 0;
        return found;
    };
    double run = 0; // the value of the last digits read
    const auto digits = [&] {
        int count = 0;
        for (run = 0; at < word.size() && word[at] >= '0' && word[at] <= '9'; ++count)
            run = run * 10 + (word[at++] - '0');
        return count;
    };
    skip('+', '-');
    const int whole = digits();
    const bool point = skip('.', '.');
    const int places = digits();
    if (whole == 0 || (point && places == 0) || whole + places > 15)
        return false;
    if (skip('e', 'E')) {
        skip('+', '-');
        const int count = digits();
        if (count < 1 || count > 2 || run > 30)
            return false;
    }
    std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), word.data() + at, value);
    if (skip('/', '/')) {
        if (digits() > 15 || run == 0)
            return false;
        value /= run;
    }
    return at == word.size();
}

// Returns the error that the test deserves, or nothing.
std::string read(std::string_view test, Equations& given) {
    if (test.size() > 4000)
        return "error: too long";
    int width = 0; // of every row, or -1 if they differ
    while (!test.empty()) {
        int words = 0;
        int equals = 0; // the position of the first "="
        bool valid = true;
        for (std::string_view row = cut(test, ';', '\n', '\n'); !row.empty();) {
            const std::string_view word = cut(row, ' ', '\t', '\r');
            if (word.empty())
                continue;
            double value = 0;
            ++words;
            if (equals == 0 && word == "=")
                equals = words;
            else if (!number(word, value))
                valid = false;
            else if (given.n < most && (equals > 0 || words <= most))
                (equals > 0 ? given.b[given.n] : given.a[given.n][words - 1]) = value;
        }
        if (words == 0)
            continue;
        ++given.n;
        if (!valid || equals < 2 || words != equals + 1)
            return "error: row " + std::to_string(given.n);
        width = given.n == 1 || width == equals - 1 ? equals - 1 : -1;
    }
    return given.n == 0       ? "error: empty"
           : given.n > most   ? "error: too big"
           : width != given.n ? "error: not square"
                              : "";
}

// Long doubles, so that no finite answer overflows here.
bool satisfies(const Equations& given, const double* x, bool singular) {
    long double size = 0;
    for (int j = 0; j < given.n; ++j)
        size = absolute(x[j]) > size ? absolute(x[j]) : size;
    double sides = 0;
    for (int i = 0; i < given.n; ++i) {
        long double residual = singular ? 0 : given.b[i];
        double scale = 0;
        for (int j = 0; j < given.n; ++j) {
            residual -= static_cast<long double>(given.a[i][j]) * x[j];
            scale = larger(scale, absolute(given.a[i][j]));
        }
        const long double bound = size * scale * (singular ? 1e-7 : 1e-10);
        if (residual > bound || -residual > bound)
            return false;
        if (scale > 0)
            sides = larger(sides, absolute(given.b[i]) / scale);
    }
    return singular ? size > 0 : size <= 1e9 * sides;
}

} // namespace judge

bool verify(std::string_view test, const pest::Reply& subject) {
    judge::Equations given;
    const std::string error = judge::read(test, given);
    if (!error.empty())
        return subject.text == error && subject.output.empty();
    std::string_view rest = subject.text;
    const std::string_view kind = judge::cut(rest, ' ', ' ', ' ');
    double x[judge::most] = {};
    for (int j = 0; j < given.n; ++j) {
        const std::string_view word = judge::cut(rest, ' ', ' ', ' ');
        const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), x[j]);
        if (fault != std::errc() || end != word.data() + word.size() || !__builtin_isfinite(x[j]))
            return false;
    }
    return rest.empty() && !subject.text.ends_with(' ') && subject.output.empty() &&
           (kind == "solution" || kind == "singular") && judge::satisfies(given, x, kind == "singular");
}
