// Classes, scoped enums, conversion operators, exceptions and references into temporaries.
enum class Sign { negative, zero, positive };
struct Box {
    int value;
    explicit Box(int v) : value(v + 1) {}
    ~Box() { value = 0; }
    explicit operator bool() const { return value > 0; }
    const int& get() const { return value; }
    Box& operator+=(int more) { value += more; return *this; }
};
int checked(int x) { if (x == 2) throw x; return x; }
int subject(int a, int b) {
    const int& sum = a + b;
    Box box(a);
    box += Box(b).get() * 2;
    Sign sign = box ? Sign::positive : Sign::negative;
    int total = 1;
    try {
        total = b / 2 + checked(a);
    } catch (int thrown) {
        total -= thrown;
    }
    auto twice = [](auto x) { return x + x; };
    return sign == Sign::positive ? total + twice(sum) : twice(0.5 * box.value);
}
