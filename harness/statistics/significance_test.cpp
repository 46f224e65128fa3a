// Each expected value comes from the function of SciPy 1.10 or R 4.2 that is named beside it.
#include "statistics/significance.hpp"

#include "statistics/distributions.hpp"
#include "statistics/friedman.hpp"
#include "testing/testing.hpp"

using namespace pest;
using Values = std::vector<double>;

namespace {

doctest::Approx to_nine_digits(double value) { return doctest::Approx(value).scale(0).epsilon(1e-9); }

// start, start + step, ..., each modulo `period`.
Values sawtooth(int count, double start, int step, int period) {
    Values values;
    values.reserve(count);
    for (int i = 0; i < count; ++i)
        values.push_back(start + i * step % period);
    return values;
}

} // namespace

TEST_CASE("Mann-Whitney is exact without ties") { // mannwhitneyu(method="exact")
    const MannWhitney small = mann_whitney(Values{19, 22, 16, 29, 24}, Values{20, 11, 17, 12});
    CHECK(small.u == 17);
    CHECK(small.a12 == 0.85);
    CHECK(small.p == to_nine_digits(0.1111111111111111));
    CHECK(mann_whitney(sawtooth(30, 10.5, 2, 99), sawtooth(30, 0, 2, 99)).p ==
          to_nine_digits(0.02633196030257938));
}

TEST_CASE("Mann-Whitney is exact with ties") { // permutation_test on |U - mn/2|, every permutation
    const MannWhitney even = mann_whitney(Values{5, 5, 6, 7, 7, 7, 8}, Values{4, 5, 5, 5, 6, 6, 7});
    CHECK(even.u == 36.5);
    CHECK(even.p == to_nine_digits(0.16200466200466201));
    const Values few{3, 3, 3, 4};
    const Values many{1, 2, 3, 3, 3, 3, 2, 1, 4};
    CHECK(mann_whitney(few, many).p == to_nine_digits(0.22237762237762237));
    CHECK(mann_whitney(many, few).p == to_nine_digits(0.22237762237762237));
    CHECK(mann_whitney(Values(30, 4), Values(30, 4)).p == 1);
    CHECK(mann_whitney(Values(30, 4), Values(30, 4)).a12 == 0.5);
}

TEST_CASE("Mann-Whitney on hundreds of values samples permutations") { // permutation_test, fisher_exact
    const MannWhitney large = mann_whitney(sawtooth(120, 0, 1, 7), sawtooth(150, 0, 1, 6));
    CHECK(large.method == std::string("permutation"));
    CHECK(large.u == 10212.5);
    CHECK(std::abs(large.p - 0.055) < 0.006);
    Values rare_hits(4, 1);
    rare_hits.resize(200);
    CHECK(std::abs(mann_whitney(rare_hits, Values(200)).p - 0.1231) < 0.005); // the normal curve gives 0.045
}

TEST_CASE("Mann-Whitney on thousands of values is normal, with ties") { // mannwhitneyu(method="asymptotic")
    Values b = sawtooth(1400, 0, 1, 6);
    b.resize(1570, 6);
    CHECK(mann_whitney(sawtooth(1500, 0, 1, 7), b).p == to_nine_digits(0.0962352336129851));
}

TEST_CASE("the least p of two samples is that of samples that lie apart") {
    for (std::size_t m = 1; m <= 6; ++m)
        for (std::size_t n = 1; n <= 6; ++n)
            CHECK(mann_whitney(Values(m, 1), Values(n, 0)).p == to_nine_digits(least_two_sample_p(m, n)));
}

TEST_CASE("on samples of zeros and ones, Mann-Whitney is Fisher's test") {
    constexpr int trials = 12;
    for (int a_hits = 0; a_hits <= trials; ++a_hits)
        for (int b_hits = 0; b_hits <= trials; ++b_hits) {
            Values a(a_hits, 1);
            Values b(b_hits, 1);
            a.resize(trials);
            b.resize(trials);
            CHECK(mann_whitney(a, b).p == to_nine_digits(fisher_exact(a_hits, trials, b_hits, trials)));
        }
}

TEST_CASE("Fisher's exact test agrees with SciPy") { // fisher_exact
    CHECK(fisher_exact(8, 10, 1, 6) == to_nine_digits(0.034965034965034975));
    CHECK(fisher_exact(30, 30, 24, 30) == to_nine_digits(0.023720703916957266));
    CHECK(fisher_exact(0, 30, 30, 30) == to_nine_digits(1.6911233892144735e-17));
    CHECK(fisher_exact(3, 12, 9, 12) == to_nine_digits(0.039125701327881963));
    CHECK(fisher_exact(0, 30, 0, 30) == 1);
}

TEST_CASE("Holm's correction agrees with R") { // p.adjust(method="holm")
    const Values adjusted = holm(Values{0.04, 0.001, 0.03, 0.6, 0.011, 0.7});
    const Values expected{0.12, 0.006, 0.12, 1, 0.055, 1};
    for (std::size_t i = 0; i < expected.size(); ++i)
        CHECK(adjusted.at(i) == to_nine_digits(expected[i]));
}

// friedmanchisquare and studentized_range; the p is from listing every order of every block.
TEST_CASE("Friedman and Nemenyi agree with SciPy") {
    const Friedman result = friedman({{0.9, 0.7, 0.7, 0.2},
                                      {0.8, 0.85, 0.5, 0.4},
                                      {1, 1, 1, 0.6},
                                      {0.6, 0.3, 0.5, 0.1},
                                      {0.75, 0.5, 0.25, 0.5}});
    CHECK(result.test.value().statistic == to_nine_digits(9.477272727272732));
    CHECK(result.test.value().p == to_nine_digits(0.011067708333333334));
    CHECK(result.mean_ranks == Values{1.4, 2.2, 2.7, 3.7});
    CHECK(result.test.value().critical_difference == to_nine_digits(2.0976056585788982));
    CHECK(normal_range_quantile(0.95, 2) == to_nine_digits(2.771807648699355));
    CHECK(normal_range_quantile(0.95, 10) == to_nine_digits(4.474124221725907));
    CHECK(normal_range_quantile(0.95, 50) == to_nine_digits(5.646026026380527));
}

TEST_CASE("Friedman's test is left out where it could not reach significance") {
    std::vector<Values> blocks(5, {2, 1});
    CHECK_FALSE(friedman(blocks).test); // the sign test's least p is 2/32
    blocks.push_back({1, 1});
    CHECK_FALSE(friedman(blocks).test);
    blocks.push_back({2, 1});
    CHECK(friedman(blocks).test.value().p == 2.0 / 64);
    CHECK_FALSE(friedman({{3, 2, 1}, {3, 2, 1}}).test);
    CHECK_FALSE(friedman({{1, 1}, {0.5, 0.5}}).test);
}

TEST_CASE("Friedman's p for many treatments is sampled") { // 400,000 permutations by NumPy give 0.0002
    std::vector<Values> blocks(6);
    for (int block = 0; block < 6; ++block)
        for (int treatment = 0; treatment < 9; ++treatment) {
            const int third = treatment / 3;
            blocks[block].push_back((block + 1) * treatment * 3 % 7 + third);
        }
    CHECK(std::abs(friedman(blocks).test.value().p - 0.0002) < 0.00015);
}

TEST_CASE("the interval of a mean agrees with SciPy") { // t.interval
    const Values shares{0.5, 0.75, 0.625, 0.875, 0.5};
    CHECK(estimate_mean(shares, 0, 1).low.value() == to_nine_digits(0.4476335269114117));
    CHECK(estimate_mean(shares, 0, 1).high.value() == to_nine_digits(0.8523664730885883));
    CHECK(estimate_mean(Values{1, 0.5}, 0, 1).high == 1.0);
    CHECK_FALSE(estimate_mean(Values{0.5}, 0, 1).low);
}
