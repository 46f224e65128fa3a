// Linear equations by elimination, with short cuts for matrices of special shape. See spec.md.
#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace {

constexpr std::size_t max_input = 4000;
constexpr int max_size = 10;
constexpr int max_digits = 15;
constexpr int max_exponent = 30;
constexpr double negligible = 1e-12; // as a pivot, once rows are scaled
constexpr double max_growth = 1e8;   // of the solution over the right sides

using Vector = std::array<double, max_size>;

struct Equation {
    Vector a{};
    double b = 0;
    int count = 0; // of coefficients written
};

struct System {
    std::array<Equation, max_size> rows;
    int size = 0;
};

struct Answer {
    bool singular = false;
    Vector x{};
};

double magnitude(double value) { return value < 0 ? -value : value; }

double norm(const Vector& vector, int size) {
    double largest = 0;
    for (int i = 0; i < size; ++i)
        if (magnitude(vector[i]) > largest)
            largest = magnitude(vector[i]);
    return largest;
}

// Reading numbers

struct Digits {
    std::int64_t value = 0; // of the first max_digits
    int count = 0;
};

bool take(std::string_view& text, char wanted) {
    if (!text.starts_with(wanted))
        return false;
    text.remove_prefix(1);
    return true;
}

int take_sign(std::string_view& text) { return !take(text, '+') && take(text, '-') ? -1 : 1; }

// Adds to `digits`, and tells how many there were.
int take_digits(std::string_view& text, Digits& digits) {
    const int before = digits.count;
    for (; !text.empty() && text.front() >= '0' && text.front() <= '9'; text.remove_prefix(1))
        if (++digits.count <= max_digits)
            digits.value = digits.value * 10 + (text.front() - '0');
    return digits.count - before;
}

double power_of_ten(int exponent) {
    double power = 1;
    for (double square = 10; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1)
            power *= square;
        square *= square;
    }
    return power;
}

bool read_number(std::string_view text, double& number) {
    const int sign = take_sign(text);
    Digits mantissa;
    if (take_digits(text, mantissa) == 0)
        return false;
    int exponent = 0;
    if (take(text, '.')) {
        exponent = -take_digits(text, mantissa);
        if (exponent == 0)
            return false;
    }
    if (mantissa.count > max_digits)
        return false;
    if (take(text, 'e') || take(text, 'E')) {
        const int direction = take_sign(text);
        Digits power;
        if (take_digits(text, power) == 0 || power.count > 2 || power.value > max_exponent)
            return false;
        exponent += direction * static_cast<int>(power.value);
    }
    number = static_cast<double>(sign * mantissa.value);
    number = exponent < 0 ? number / power_of_ten(-exponent) : number * power_of_ten(exponent);
    if (take(text, '/')) {
        Digits divisor;
        if (take_digits(text, divisor) > max_digits || divisor.value == 0)
            return false;
        number /= static_cast<double>(divisor.value);
    }
    return text.empty();
}

// Reading equations

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

std::string_view take_word(std::string_view& text) {
    while (!text.empty() && is_blank(text.front()))
        text.remove_prefix(1);
    std::size_t length = 0;
    while (length < text.size() && !is_blank(text[length]))
        ++length;
    const std::string_view word = text.substr(0, length);
    text.remove_prefix(length);
    return word;
}

bool has_word(std::string_view text) { return !take_word(text).empty(); }

bool read_equation(std::string_view text, Equation& equation) {
    for (std::string_view word = take_word(text); word != "="; word = take_word(text)) {
        double coefficient = 0;
        if (!read_number(word, coefficient))
            return false;
        if (equation.count < max_size)
            equation.a[equation.count] = coefficient;
        ++equation.count;
    }
    return equation.count > 0 && read_number(take_word(text), equation.b) && !has_word(text);
}

// Returns the error, or nothing.
std::string read_system(std::string_view input, System& system) {
    if (input.size() > max_input)
        return "too long";
    for (std::size_t begin = 0, end = 0; begin < input.size(); begin = ++end) {
        while (end < input.size() && input[end] != ';' && input[end] != '\n')
            ++end;
        const std::string_view text = input.substr(begin, end - begin);
        if (!has_word(text))
            continue;
        Equation equation;
        if (!read_equation(text, equation))
            return "row " + std::to_string(system.size + 1);
        if (system.size < max_size)
            system.rows[system.size] = equation;
        ++system.size;
    }
    if (system.size == 0)
        return "empty";
    if (system.size > max_size)
        return "too big";
    for (int i = 0; i < system.size; ++i)
        if (system.rows[i].count != system.size)
            return "not square";
    return "";
}

// Preparing

// Makes each row's largest coefficient 1 or -1, so that rows compete fairly to be the pivot.
void scale_rows(System& system) {
    for (int i = 0; i < system.size; ++i) {
        Equation& row = system.rows[i];
        const double scale = norm(row.a, system.size);
        if (scale == 0) {
            row.b = 0; // a zero pivot will turn up, whatever the right side is
            continue;
        }
        for (int j = 0; j < system.size; ++j)
            row.a[j] /= scale;
        row.b /= scale;
    }
}

double largest_right_side(const System& system) {
    Vector sides{};
    for (int i = 0; i < system.size; ++i)
        sides[i] = system.rows[i].b;
    return norm(sides, system.size);
}

// How far the coefficients that are not 0 reach from the diagonal.
struct Band {
    int below = 0;
    int above = 0;
};

Band band_of(const System& system) {
    Band band;
    for (int i = 0; i < system.size; ++i) {
        for (int j = 0; j < system.size; ++j) {
            if (system.rows[i].a[j] == 0)
                continue;
            if (i - j > band.below)
                band.below = i - j;
            if (j - i > band.above)
                band.above = j - i;
        }
    }
    return band;
}

bool has_usable_diagonal(const System& system) {
    for (int i = 0; i < system.size; ++i)
        if (magnitude(system.rows[i].a[i]) <= negligible)
            return false;
    return true;
}

// Whether each diagonal coefficient outweighs its two neighbours.
bool is_dominant(const System& system) {
    for (int i = 0; i < system.size; ++i) {
        const Vector& a = system.rows[i].a;
        const double left = i > 0 ? magnitude(a[i - 1]) : 0;
        const double right = i + 1 < system.size ? magnitude(a[i + 1]) : 0;
        if (magnitude(a[i]) <= left + right + negligible)
            return false;
    }
    return true;
}

// Solving

Vector substitute_forward(const System& system) {
    Vector x{};
    for (int i = 0; i < system.size; ++i) {
        const Equation& row = system.rows[i];
        double rest = row.b;
        for (int j = 0; j < i; ++j)
            rest -= row.a[j] * x[j];
        x[i] = rest / row.a[i];
    }
    return x;
}

// Solves the upper triangle of the first `size` rows and columns.
Vector substitute_back(const System& system, int size) {
    Vector x{};
    for (int i = size - 1; i >= 0; --i) {
        const Equation& row = system.rows[i];
        double rest = row.b;
        for (int j = i + 1; j < size; ++j)
            rest -= row.a[j] * x[j];
        x[i] = rest / row.a[i];
    }
    return x;
}

// The Thomas algorithm: one sweep down, and one back up.
Vector solve_tridiagonal(const System& system) {
    Vector upper{};
    Vector x{};
    for (int i = 0; i < system.size; ++i) {
        const Equation& row = system.rows[i];
        double pivot = row.a[i];
        double side = row.b;
        if (i > 0) {
            pivot -= row.a[i - 1] * upper[i - 1];
            side -= row.a[i - 1] * x[i - 1];
        }
        if (i + 1 < system.size)
            upper[i] = row.a[i + 1] / pivot;
        x[i] = side / pivot;
    }
    for (int i = system.size - 2; i >= 0; --i)
        x[i] -= upper[i] * x[i + 1];
    return x;
}

int choose_pivot(const System& system, int column) {
    int best = column;
    for (int i = column + 1; i < system.size; ++i)
        if (magnitude(system.rows[i].a[column]) > magnitude(system.rows[best].a[column]))
            best = i;
    return best;
}

void exchange(Equation& first, Equation& second) {
    const Equation saved = first;
    first = second;
    second = saved;
}

void clear_below(System& system, int column) {
    const Equation& pivot = system.rows[column];
    for (int i = column + 1; i < system.size; ++i) {
        Equation& row = system.rows[i];
        const double factor = row.a[column] / pivot.a[column];
        if (factor == 0)
            continue;
        for (int j = column + 1; j < system.size; ++j)
            row.a[j] -= factor * pivot.a[j];
        row.b -= factor * pivot.b;
    }
}

// The combination of the earlier columns that cancels this one.
Vector null_vector(System& system, int column) {
    for (int i = 0; i < column; ++i)
        system.rows[i].b = -system.rows[i].a[column];
    Vector v = substitute_back(system, column);
    v[column] = 1;
    return v;
}

Answer eliminate(System& system) {
    for (int column = 0; column < system.size; ++column) {
        exchange(system.rows[column], system.rows[choose_pivot(system, column)]);
        if (magnitude(system.rows[column].a[column]) <= negligible)
            return {true, null_vector(system, column)};
        clear_below(system, column);
    }
    return {false, substitute_back(system, system.size)};
}

Answer solve_by_shape(System& system) {
    const Band band = band_of(system);
    if (band.below == 0 && has_usable_diagonal(system))
        return {false, substitute_back(system, system.size)};
    if (band.above == 0 && has_usable_diagonal(system))
        return {false, substitute_forward(system)};
    if (band.below <= 1 && band.above <= 1 && is_dominant(system))
        return {false, solve_tridiagonal(system)};
    return eliminate(system);
}

Answer solve(System& system) {
    scale_rows(system);
    const double limit = max_growth * largest_right_side(system);
    Answer answer = solve_by_shape(system);
    // The matrix maps so large a vector to almost nothing, which shows it to be nearly singular.
    if (norm(answer.x, system.size) > limit)
        answer.singular = true;
    return answer;
}

// Writing

// Appends the shortest text that reads back as the same number.
void append_number(std::string& text, double number) {
    std::array<char, 32> buffer{};
    const std::to_chars_result written = std::to_chars(buffer.data(), buffer.data() + buffer.size(), number);
    text += ' ';
    text.append(buffer.data(), written.ptr - buffer.data());
}

} // namespace

std::string oracle(std::string_view input) {
    System system;
    const std::string error = read_system(input, system);
    if (!error.empty())
        return "error: " + error;
    const Answer answer = solve(system);
    std::string text = answer.singular ? "singular" : "solution";
    for (int i = 0; i < system.size; ++i)
        append_number(text, answer.x[i]);
    return text;
}
