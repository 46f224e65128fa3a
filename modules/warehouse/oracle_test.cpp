#include <doctest/doctest.h>

#include "inputs.cpp" // NOLINT(bugprone-suspicious-include)
#include "oracle.cpp" // NOLINT(bugprone-suspicious-include)
#include "testing/random_choices.hpp"

#include <set>
#include <sstream>

namespace {

std::string reply_to(Warehouse& warehouse, std::string_view text) {
    std::string reply;
    warehouse.obey(next_command(text), reply);
    return reply;
}

// Checks the invariants of one reply to `show`, and returns the item's value.
Money checked_value(const std::string& shown) {
    std::istringstream in(shown);
    std::string kind, word;
    int held = 0, capacity = 0, reserved = 0;
    Money value = 0;
    char mark = 0;
    REQUIRE((in >> kind >> held >> mark >> capacity >> word >> reserved >> word >> value).fail() == false);
    REQUIRE((0 <= reserved && reserved <= held && held <= capacity));
    REQUIRE((held == 0 ? value == 0 : value >= 0));
    if (kind == "bulk") {
        int pack = 0;
        in >> word >> pack;
        REQUIRE(capacity == 12 * pack);
    }
    if (kind == "fresh" || kind == "chilled") {
        int in_lots = 0;
        for (int units = 0, days = 0, fewer = 0; in >> units >> mark >> days; fewer = days) {
            REQUIRE((units > 0 && days > fewer));
            in_lots += units;
        }
        REQUIRE(in_lots == held);
    }
    if (kind == "chilled" && held == 0)
        REQUIRE(shown.ends_with(" warmth 0"));
    return value;
}

// Checks the invariants of the whole warehouse, and returns all that can be seen of it.
std::string checked_state(Warehouse& warehouse, const std::set<std::string>& names, Money billed) {
    std::string state = reply_to(warehouse, "audit");
    std::istringstream in(state);
    std::string word;
    Money spent = 0, stock = 0, sold = 0, lost = 0, revenue = 0;
    in >> word >> spent >> word >> stock >> word >> sold >> word >> lost >> word >> revenue;
    REQUIRE(spent == stock + sold + lost);
    REQUIRE(revenue == billed);
    for (const std::string& name : names) {
        const std::string shown = reply_to(warehouse, "show " + name);
        stock -= checked_value(shown);
        state += shown;
    }
    REQUIRE(stock == 0);
    return state;
}

std::string last_reply(const std::string& script) {
    const std::string answer = oracle(script);
    return answer.substr(answer.rfind("; ") + 2);
}

} // namespace

TEST_CASE("the invariants hold after every command, and a refused command changes nothing") {
    pest::testing::RandomChoices choose(1);
    std::set<std::string> refusals;
    for (int i = 0; i < 4000; ++i) {
        const std::string test = make_test(choose);
        INFO(test);
        Warehouse warehouse;
        std::set<std::string> names;
        Money billed = 0;
        std::string before = checked_state(warehouse, names, billed);
        for (std::string_view script = test; !script.empty();) {
            const Command command = next_command(script);
            std::string reply;
            warehouse.obey(command, reply);
            if (reply == "ok" && command.words[0] == "new")
                names.emplace(command.words[1]);
            if (reply.starts_with("bill "))
                billed += std::stoll(reply.substr(5));
            const std::string after = checked_state(warehouse, names, billed);
            if (reply != "ok" && reply.find_first_of("0123456789") == std::string::npos) {
                refusals.insert(reply);
                REQUIRE(after == before);
            }
            before = after;
        }
    }
    CHECK(refusals == std::set<std::string>{"error: syntax", "full", "name taken", "odd lot", "short",
                                            "too many items", "unknown item", "wrong kind"});
}

TEST_CASE("the model's tests are mostly well-formed") {
    pest::testing::RandomChoices choose(2);
    int well_formed = 0;
    for (int i = 0; i < 10000; ++i)
        well_formed += oracle(make_test(choose)).find("error") == std::string::npos;
    CHECK(well_formed >= 8000);
}

TEST_CASE("bills and values are those worked out from the specification") {
    CHECK(last_reply("new a bulk 11 3; receive a 15 1; sell a 15") == "bill 149");
    CHECK(last_reply("new a bulk 11 3; receive a 15 1; sell a 12") == "bill 132");
    CHECK(last_reply("new a chilled 5 2 9; receive a 3 1; wait 1; receive a 10 1; sell a 13") == "bill 359");
    CHECK(last_reply("new a plain 0; receive a 1 1; receive a 1 2; scrap a 1; show a") ==
          "plain 1/100 reserved 0 value 1");
    CHECK(last_reply("new a plain 0; new b fresh 0 3; new k kit 0 a b; receive a 1 1; receive b 1 4; "
                     "assemble k 1; split k 1; show b") == "fresh 1/60 reserved 0 value 2 1x3");
    CHECK(last_reply("new a chilled 0 5 3; receive a 4 5; outage 2; wait 1; outage 1; show a") ==
          "chilled 4/50 reserved 0 value 20 4x4 warmth 2");
    CHECK(last_reply("new a chilled 0 5 3; receive a 4 5; outage 3; audit") ==
          "spent 20 stock 0 sold 0 lost 20 revenue 0");
}
