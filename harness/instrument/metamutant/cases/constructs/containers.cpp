#include <array>
#include <string_view>
#include <vector>

struct Counted {
    int value;
};
static int comparisons;
bool operator<(Counted left, Counted right) { return ++comparisons && left.value < right.value; }

int subject(int a, int b) {
    std::vector<std::array<short, 2>> rows(3);
    std::string_view digits = "1123";
    rows[a & 1][b & 1] += digits[b & 3];
    const Counted own{a};
    if (a > 0 && std::max(own, own).value > 9)
        return 0;
    return rows[1][0] + comparisons;
}
