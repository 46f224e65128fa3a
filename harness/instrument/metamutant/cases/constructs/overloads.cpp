#include <string>
struct Length {
    int metres = 2;
    Length operator+(Length other) const { return {metres + other.metres}; }
    Length operator-(Length other) const { return {metres - other.metres}; }
    int operator++(int) { return metres++; }
};
template <class T> int next(T value) { return value++; }
int subject(int a, int b) {
    std::string left(a > 0 ? "a" : "b"), right("b");
    for (; b < 2; ++b) {
        if (b == a)
            continue;
        if (left < right)
            break;
        a += 2;
    }
    return (Length{a} + Length()).metres + (left + right)[0] + next(a) + next(Length{b});
}
