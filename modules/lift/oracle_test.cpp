#include "inputs.cpp" // NOLINT(bugprone-suspicious-include)
#include "oracle.cpp" // NOLINT(bugprone-suspicious-include)
#include "testing/random_choices.hpp"

#include <doctest/doctest.h>
#include <sstream>

namespace {

// Follows the log alone, as an inspector would, and checks that a real car could have done this safely.
void check_physics(const std::string& log) {
    int floor = 0;
    int heading = 0;
    int moved_at = 0;
    int last_time = 0;
    std::string door = "shut";
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        int time = 0;
        std::string event;
        std::string argument;
        words >> time >> event >> argument;
        bool possible = time >= last_time;
        last_time = time;
        if (event == "start") {
            possible &= door == "shut" && heading == 0;
            heading = argument == "up" ? 1 : -1;
            moved_at = time + 1;
        } else if (event == "at") {
            floor += heading;
            possible &= heading != 0 && std::stoi(argument) == floor && floor >= -2 && floor <= 12;
            possible &= time >= moved_at + 2;
            moved_at = time;
        } else if (event == "open" || event == "stop") {
            possible &= heading == 0 || time == moved_at; // never between floors
            heading = 0;
            door = event == "open" ? "open" : door;
        } else if (argument.empty() && (event == "closing" || event == "shut")) {
            possible &= door == (event == "shut" ? "closing" : "open");
            door = event;
        }
        if (!possible)
            FAIL("impossible event: ", line);
    }
}

// One tick, with the rules that must hold across it.
void checked_tick() {
    const Phase before = phase;
    const int floor = position;
    const Floors waiting = up_calls | down_calls;
    tick(1);
    const bool started = before == Phase::idle && phase == Phase::moving;
    const bool began_closing = before == Phase::open && phase == Phase::closing;
    const Floors answered = waiting & ~(up_calls | down_calls);
    const Floors calls = car_calls | up_calls | down_calls;
    if (halted && (phase != before || position != floor))
        FAIL("a halted car moved");
    if ((started || began_closing) && overloaded && !on_fire)
        FAIL("an overloaded car left");
    if (began_closing && beam_broken && !nudging)
        FAIL("the door closed on someone");
    if (answered != 0 && (answered != only(position) || phase != Phase::open))
        FAIL("a hall call was lost");
    if ((calls & locked) != 0 || (on_fire && calls != 0))
        FAIL("a forbidden call was registered");
}

constexpr const char* all_clear = "\nresume\nclear\nload 70\nsafe\n";

} // namespace

TEST_CASE("every log is physically possible, and most of the model's tests are well-formed") {
    pest::testing::RandomChoices choose(1);
    constexpr int tests = 5000;
    int well_formed = 0;
    for (int i = 0; i < tests; ++i) {
        const std::string test = make_test(choose);
        CAPTURE(test);
        const std::string log = oracle(test);
        check_physics(log);
        well_formed += log.find("error") == std::string::npos;
    }
    CHECK(well_formed >= tests * 0.8);
}

TEST_CASE("the safety rules hold at every tick") {
    pest::testing::RandomChoices choose(2);
    for (int i = 0; i < 5000; ++i) {
        const std::string test = make_test(choose);
        CAPTURE(test);
        power_on();
        std::istringstream lines(test);
        for (std::string line; std::getline(lines, line);) {
            int ticks = 0;
            if (line.starts_with("tick ") && read_integer(line.substr(5), ticks) && ticks <= 200)
                while (ticks-- > 0)
                    checked_tick();
            else
                perform(line);
        }
    }
}

TEST_CASE("left alone, the car opens at every floor that was called, and parks") {
    pest::testing::RandomChoices choose(3);
    for (int i = 0; i < 2000; ++i) {
        const std::string test = make_test(choose) + all_clear;
        CAPTURE(test);
        oracle(test);
        const Floors called = car_calls | up_calls | down_calls;
        log_text.clear();
        tick(500);
        for (int floor = -2; floor <= 12; ++floor)
            if (has(called, floor))
                REQUIRE(log_text.find("open " + std::to_string(floor) + " ") != std::string::npos);
        log_status();
        REQUIRE(log_text.ends_with(" idle 0 none\n"));
    }
}

TEST_CASE("a fire brings the car to a safe floor, whatever it was doing") {
    pest::testing::RandomChoices choose(4);
    for (int i = 0; i < 2000; ++i) {
        const std::string test = make_test(choose) + all_clear;
        CAPTURE(test);
        oracle(test + "fire 5\ntick 60");
        REQUIRE((phase == Phase::open && position == 0));
        oracle(test + "fire 0\ntick 60");
        REQUIRE((phase == Phase::open && position == 1));
    }
}

TEST_CASE("the specification's example, faulty lines and the limit") {
    CHECK(oracle("down 2\ntick 7\ncar 0\nstatus") ==
          "1 start up\n4 at 1\n6 at 2\n6 open 2 down\n7 open 2 down 0c\n");
    for (const char* line :
         {"up 12", "down -2", "car 13", "car  1", "car 00001", "tick 0", "open 1", "car", "car -"})
        CHECK(oracle(line) == "0 error\n");
    CHECK(oracle(std::string(4096, '\n')).empty());
    CHECK(oracle(std::string(4097, '\n')) == "too long\n");
}
