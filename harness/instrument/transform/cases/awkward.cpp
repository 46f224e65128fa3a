// Constructs that a source-to-source transformation can get wrong.
// clang-format off
#include <cassert>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace {
enum class Mode { off, low, high };
int destroyed = 0;
bool armed = false;

struct Guard {
    int& watched;
    ~Guard() { destroyed += watched; }
};

struct Cell {
    int value = armed ? 1 : 0;
    bool operator==(const Cell& other) const { return value == other.value; }
    explicit operator bool() const { return value > 1; }
    bool small() const { if (value > 2) return false; return true; }
};

template <class T> bool above(T a, T b) { if (a > b) return true; return armed; }
constexpr bool positive(int v) { if (v > 0) return true; return false; }
int checked(int v) { if (v == 3 || v > 7) throw std::range_error("three"); return v; }
auto deduced(int v) { return v > 1; }
} // namespace

int oracle(int d, int a, int b, int c) {
    int total = 0;
    armed = a > 2;
    { int seen = 0; Guard guard{seen}; seen = b; }
    bool found = false, other = a == b;
    bool braced{c == 2};
    const auto mark = [&] { found = true; };
    if (c == 1) mark();
    if (found && other) total += 1;
    if (braced) total += 2;
    const Mode mode = static_cast<Mode>(d);
    if (mode == Mode::low) if (a == 1) total += 4;
    if (int twice = 2 * a; twice > 2) if (twice == b) total += 8;
    if (const std::optional<int> maybe = b > 1 ? std::optional(b) : std::nullopt) total += 10 / *maybe;
    const std::vector<int> values{a, b};
    if (c < 2) if (values[c] == 1) total += values.at(c);
    bool all = true;
    for (const int value : values)
        if (value != 2) all = false;
    all &= c > 0;
    if (not all) total += 16;
    Cell cell;
    cell.value += b;
    if (cell && cell.small() and cell != Cell{}) total += 32;
    int stage = 0;
    try { stage = 1; total += checked(c); stage = 2; } catch (const std::range_error&) { total += 64 * stage; }
    int held = 0;
    int& same = (held = 1);
    held = a;
    const auto [x, y] = std::pair(a, b);
    if (x == 1 && y == 2) total += 128;
    if constexpr (positive(1)) total += above(a, b) + deduced(c);
    static_assert(positive(2));
    const std::string name = a > 1 ? "high" : "low";
    if (name == "high" && name[0] == 'h') total += 256;
    int unused = a * b;
    unused += c;
    assert(d < 3 || a > 9);
    return total + same + destroyed;
}
