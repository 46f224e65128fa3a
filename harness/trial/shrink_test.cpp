#include "trial/shrink.hpp"

#include "testing/testing.hpp"

#include <cstdio>
#include <pest/program_test.hpp>

namespace pest {
namespace {

FirstInteresting first_where(const std::function<bool(const std::string&)>& holds) {
    return [holds](const Tests& candidates) -> std::optional<std::size_t> {
        for (std::size_t at = 0; at < candidates.size(); ++at)
            if (holds(std::string(candidates[at])))
                return at;
        return std::nullopt;
    };
}

FirstInteresting first_triple_where(bool (*holds)(long, long, long)) {
    return first_where([holds](const std::string& test) {
        long a = 0;
        long b = 0;
        long c = 0;
        return std::sscanf(test.c_str(), "%ld %ld %ld", &a, &b, &c) == 3 && a > 0 && b > 0 && holds(a, b, c);
    });
}

} // namespace

TEST_CASE("shrinking by bytes keeps the relation that makes a test interesting") {
    CHECK(shrink_bytes(" 731  731 731 x", first_triple_where([](long a, long b, long c) {
                           return a == b && b == c;
                       })) == "1 1 1");
    CHECK(shrink_bytes("412 377 789",
                       first_triple_where([](long a, long b, long c) { return a + b == c; })) == "1 1 2");
    CHECK(shrink_bytes("111 148 185", first_triple_where([](long a, long b, long c) {
                           return a * a + b * b == c * c;
                       })) == "3 4 5");
    CHECK(shrink_bytes("9 9 987654", first_triple_where([](long, long, long c) { return c > 1234; })) ==
          "1 1 1235");
}

TEST_CASE("no byte of a shrunk test can go") {
    const auto holds = [](const std::string& test) {
        return test.find('z', test.find("ab")) != test.npos && testing::contains(test, "\n");
    };
    Random random(3);
    for (int round = 0; round < 30; ++round) {
        std::string test;
        while (!holds(test) || test.size() < 200)
            test += "abz \n"[random.index(5)];
        const std::string shrunk = shrink_bytes(test, first_where(holds));
        CHECK(holds(shrunk));
        for (std::size_t at = 0; at < shrunk.size(); ++at)
            CHECK_FALSE(holds(std::string(shrunk).erase(at, 1)));
    }
}

TEST_CASE("shrinking by choices drops list elements and stays within the model") {
    struct List : InputModel {
        std::string make_test(Choices& choose) const override {
            std::string test;
            for (std::int64_t left = choose.integer(1, 12); left > 0; --left) {
                test += choose.pick({"a", "b", "c"});
                test += std::to_string(choose.integer(10, 99)) + ' ';
            }
            return test;
        }
    } model;
    const auto holds = [](const std::string& test) { return testing::contains(test, "c7"); };
    Random random(5);
    Draws draws;
    for (int found = 0; found < 20;) {
        if (holds(random_test(model, random, draws))) {
            CHECK(shrink_choices(model, draws, first_where(holds)) == "c70 ");
            ++found;
        }
    }
}

TEST_CASE("a whole program's test is shrunk part by part") {
    const auto holds = [](const std::string& bytes) {
        const ProgramTest test = unpack(bytes);
        return !test.arguments.empty() && testing::contains(test.arguments.back(), "v") &&
               testing::contains(test.input, "!");
    };
    const ProgramTest test{{"-x", "--verbose"}, "hello!\nworld\n", {{"a.txt", "text"}}};
    CHECK(shrink_bytes(pack(test), first_where(holds)) == pack({{"v"}, "!"}));
}

} // namespace pest
