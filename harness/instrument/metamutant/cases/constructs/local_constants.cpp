// Local constants that size an array, label a case, or reach a lambda with no capture; unevaluated operands.
template <int N> int scaled(int x) { if constexpr (N > 1) return x * N; else return x; }
int subject(int a, int b) {
    const int size = 3;
    const int bias = 2;
    int cells[size] = {a, b};
    auto shifted = [](int x) { return x + size; };
    decltype(a + 1L) total = sizeof(a++) + noexcept(b / 0);
    switch (a) {
    case size:
        total += bias;
    }
    return total + shifted(cells[1]) + scaled<1 + 1>(a) + scaled<1>(b);
}
