#include "lab/lab_testing.hpp"

#include <cmath>
#include <pest/random.hpp>

using namespace pest;

TEST_CASE("a mark is rounded to hundredths, and never up to full marks") {
    CHECK(points_text(rounded_mark(100.0 * 28 / 30, 100)) == "93.33");
    CHECK(points_text(rounded_mark(100.0 * 2 / 3, 100)) == "66.67");
    CHECK(points_text(rounded_mark(4.999, 5)) == "4.99");
    CHECK(points_text(rounded_mark(3.3365, 3.337)) == "3.33");
    CHECK(points_text(rounded_mark(3.337, 3.337)) == "3.337");
    Random random(3);
    for (int round = 0; round < 2000; ++round) {
        const double full = static_cast<double>(1 + random.index(2000)) / 8;
        const double exact = full * (1 - 1 / static_cast<double>(1 + random.index(100'000)));
        const double mark = rounded_mark(exact, full);
        REQUIRE(mark < full);
        REQUIRE(std::abs(mark - exact) <= 0.0100001);
        REQUIRE(rounded_mark(mark, full) == mark);
    }
}

TEST_CASE("a lab of the first format takes no partial answers, and a new one keeps its settings") {
    Lab lab = testing::fare_lab();
    CHECK_FALSE(lab.partial_answers);
    lab.partial_answers = true;
    lab.example = {std::string("a\n\"\0", 4), "b\tc"};
    const testing::Files files({{"lab.toml", lab_toml(lab)}});
    const Lab read = read_lab(files.path());
    CHECK(read.partial_answers);
    CHECK(read.example.value().input == lab.example->input);
    CHECK(lab_toml(read) == lab_toml(lab));
}
