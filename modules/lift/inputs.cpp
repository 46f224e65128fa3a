// Mostly buttons and the passing of time, with every other call now and then. One test in ten has a faulty
// line.
#include <pest/inputs.hpp>

namespace {

void add_numbered(std::string& calls, const char* word, std::int64_t number) {
    calls.append(word).append(" ").append(std::to_string(number));
}

// Half of the traffic is near the lobby, where calls meet each other and the car.
std::int64_t draw_floor(pest::Choices& choose, std::int64_t low, std::int64_t high) {
    return choose.one_in(2) ? choose.integer(low, high) : choose.integer(0, 2);
}

void add_button(pest::Choices& choose, std::string& calls) {
    switch (choose.index(4)) {
    case 2:
        return add_numbered(calls, "up", draw_floor(choose, -2, 11));
    case 3:
        return add_numbered(calls, "down", draw_floor(choose, -1, 12));
    default:
        return add_numbered(calls, "car", draw_floor(choose, -2, 12));
    }
}

void add_call(pest::Choices& choose, std::string& calls) {
    const std::size_t kind = choose.index(20);
    if (kind < 6) {
        add_numbered(calls, "tick", choose.integer(1, choose.one_in(16) ? 200 : 8));
    } else if (kind < 12) {
        add_button(choose, calls);
    } else if (kind < 15) {
        calls += choose.pick({"open", "open", "close", "block", "clear", "clear"});
    } else if (kind < 17) {
        add_numbered(calls, "load", choose.integer(0, choose.one_in(8) ? 2000 : 850));
    } else if (kind < 18) {
        const char* word = choose.pick({"cancel", "lock", "unlock", "fire"});
        add_numbered(calls, word, draw_floor(choose, -2, 12));
    } else {
        calls += choose.pick({"status", "status", "safe", "safe", "halt", "resume", "resume", "reset"});
    }
}

void add_faulty_line(pest::Choices& choose, std::string& calls) {
    if (choose.one_in(2)) {
        const char* word =
            choose.pick({"car", "up", "down", "cancel", "lock", "fire", "tick", "load", "open"});
        add_numbered(calls, word, choose.pick({-3, -2, -1, 0, 12, 13, 201, 2001, 10000}));
        return;
    }
    const std::size_t start = calls.size();
    add_call(choose, calls);
    const std::size_t at = start + choose.index(calls.size() - start + 1);
    if (choose.one_in(3))
        calls.erase(at);
    else
        calls.insert(at, choose.pick({" ", "x", "-", "+", "0", "000", "\r"}));
}

} // namespace

std::string make_test(pest::Choices& choose) {
    std::string calls;
    const std::size_t count = choose.integer(1, 30);
    const std::size_t faulty = choose.one_in(10) ? choose.index(count) : count;
    for (std::size_t i = 0; i < count; ++i) {
        if (i == faulty)
            add_faulty_line(choose, calls);
        else
            add_call(choose, calls);
        calls += '\n';
    }
    calls += choose.one_in(8) ? "status" : "status\n";
    return calls;
}
