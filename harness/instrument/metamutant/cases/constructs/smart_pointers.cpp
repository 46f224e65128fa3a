// An overloaded arrow, whose call has only the object's text; and a template that nothing uses.
struct Pair { int first, second; };
struct Handle {
    Pair* pair;
    Pair* operator->() const { return pair; }
};
template <class T> T unused(T x) { return x + 1; }
template <class T> struct Sum {
    T total = 0;
    void add(T x) { total += x * 2; }
};
int subject(int a, int b) {
    Pair pair{a, b};
    Handle handle{&pair};
    handle->first += handle->second;
    Sum<int> whole;
    Sum<float> real;
    whole.add(handle->first);
    real.add(b);
    return whole.total - real.total;
}
