#include <string.h>

// With few headers, so that each edit compiles quickly.
static int alive;

class Stack {
  public:
    Stack() : cells_(new int[4]) { alive = alive + 1; }
    ~Stack() {
        delete[] cells_;
        alive = alive - 1;
    }
    void push(int v) {
        if (size_ == 4)
            throw 1;
        cells_[size_++] = v;
    }
    int pop() {
        if (size_ < 1)
            throw 'e';
        size_ = size_ - 1;
        return cells_[size_];
    }
    int size() const { return size_; }

  private:
    int* cells_;
    int size_ = 0;
};

struct Step {
    virtual int apply(int a, int b) const { return a + b; }
};

struct Divide : Step {
    int apply(int a, int b) const override {
        if (b == 0)
            throw 2;
        return a / b;
    }
};

struct Span {
    const char* begin;
    const char* end;
    long size() const { return end - begin; }
};

static const int& larger(const int& a, const int& b) { return a < b ? b : a; }

static Span digits(const char* p) {
    const char* e = p;
    while (*e >= '0' && *e <= '9')
        e = e + 1;
    return {p, e};
}

static int run(const char* s, int& m) {
    Stack k;
    static const Divide d;
    const Step a;
    const auto note = [&](int v) {
        m = larger(m, v);
        return v;
    };
    for (const char* p = s; *p != 0; p = p + 1) {
        const Span w = digits(p);
        if (w.size() > 0) {
            k.push(note(w.end[-1] - '0'));
            p = w.end - 1;
        } else if (*p == 'a' || *p == '/') {
            const Step* o = *p == 'a' ? &a : &d;
            int r = k.pop();
            k.push(o->apply(k.pop(), r));
        }
    }
    return k.size() > 0 ? k.pop() + 8 * alive : 0;
}

int f(const char* s) {
    int m = 0;
    int t[2] = {1, 2};
    try {
        t[strlen(s) % 2] = run(s, m);
    } catch (int e) {
        return e + m;
    } catch (char) {
        m = m / 3;
    }
    return t[0] + t[1] * 2 + m + alive;
}
