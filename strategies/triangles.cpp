// Constrained random testing: one of four classes with equal chances, then a uniform member of that class.
#include <algorithm>
#include <array>
#include <pest/strategy.hpp>

namespace {

class RandomTriangles : public pest::Strategy {
  public:
    // The smallest scalene triangle is 2 3 4.
    explicit RandomTriangles(const pest::Setup& setup)
        : random_(setup.seed), max_(setup.integer("max", 4, INT64_MAX / 2)) {}

    void next(pest::Tests& tests, std::size_t count) override {
        for (; count > 0; --count) {
            const auto [a, b, c] = draw(static_cast<Class>(random_.index(4)));
            tests.add(std::to_string(a) + ' ' + std::to_string(b) + ' ' + std::to_string(c));
        }
    }

  private:
    enum class Class { equilateral, isosceles, scalene, not_a_triangle };
    using Sides = std::array<std::int64_t, 3>;

    static Class class_of(Sides sides) {
        std::sort(sides.begin(), sides.end());
        const auto [a, b, c] = sides;
        if (a + b <= c)
            return Class::not_a_triangle;
        if (a == c)
            return Class::equilateral;
        return a == b || b == c ? Class::isosceles : Class::scalene;
    }

    Sides draw(Class wanted) {
        while (true) {
            Sides sides{};
            for (std::int64_t& side : sides)
                side = random_.integer(1, max_);
            if (wanted == Class::equilateral)
                sides.fill(sides[0]);
            if (wanted == Class::isosceles) {
                const std::size_t leg = random_.index(3);
                sides[(leg + 1) % 3] = sides[leg];
            }
            if (class_of(sides) == wanted)
                return sides;
        }
    }

    pest::Random random_;
    std::int64_t max_;
};

const pest::Register<RandomTriangles> random_triangles({
    .name = "triangles",
    .summary = "picks equilateral, isosceles, scalene or not a triangle, then three such sides",
    .parameters = {{"max", "100", "the longest side; the shortest is 1"}},
});

} // namespace
