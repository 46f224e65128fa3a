#include <doctest/doctest.h>
#include <pest/choices.hpp>
#include <set>

namespace pest {

// Published results depend on this stream, so a change in Boost's distributions must not go unnoticed.
TEST_CASE("the random stream is pinned") {
    CHECK(Random(0)() == 0xe220a8397b1dcdafU); // SplitMix64's reference value
    Random random(1);
    std::vector<std::int64_t> values(6);
    for (std::int64_t& value : values)
        value = random.integer(0, 99);
    CHECK(values == std::vector<std::int64_t>{56, 74, 97, 44, 44, 76});
    CHECK(random.integer(INT64_MIN, INT64_MAX) == 6960854651289091237);
    CHECK(random.real() == 0x1.0bcf761e244f1p-1);
}

TEST_CASE("ranks number a choice's values once each, from the nearest to zero") {
    for (std::int64_t low = -4; low <= 4; ++low) {
        for (std::int64_t high = low; high <= 4; ++high) {
            const Choice choice{low, high};
            std::set<std::int64_t> seen;
            std::int64_t magnitude = 0;
            for (std::uint64_t rank = 0; rank <= span_of(choice); ++rank) {
                const std::int64_t value = value_at_rank(choice, rank);
                CHECK(value == clamped(choice, value));
                CHECK(rank_of(choice, value) == rank);
                CHECK(std::abs(value) >= std::exchange(magnitude, std::abs(value)));
                CHECK(seen.insert(value).second);
            }
        }
    }
    const Choice widest{INT64_MIN, INT64_MAX};
    CHECK(value_at_rank(widest, UINT64_MAX) == INT64_MIN);
    CHECK(rank_of(widest, INT64_MIN) == UINT64_MAX);
    CHECK(value_at_rank(widest, rank_of(widest, INT64_MAX)) == INT64_MAX);
}

TEST_CASE("a replay gives the recorded test, and an edit leaves the rest of it alone") {
    struct OptionalPrefix : InputModel {
        std::string make_test(Choices& choose) const override {
            const std::string prefix = choose.one_in(2) ? std::to_string(choose.integer(1, 9)) + ':' : "";
            return prefix + std::to_string(choose.integer(100, 999));
        }
    } model;
    Random random(7);
    Draws script;
    Draws made;
    for (int round = 0; round < 50; ++round) {
        const std::string test = random_test(model, random, script);
        CHECK(replay_test(model, script, made) == test);
        script[0].value = 1 - script[0].value;
        const std::string tail = test.substr(test.size() - 3);
        CHECK(replay_test(model, script, made) == (test == tail ? "1:" + tail : tail));
    }
}

} // namespace pest
