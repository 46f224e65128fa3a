// The controller of one lift car. As in the firmware that it imitates, its state is static, and its routines
// talk to each other through flags.
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace {

constexpr int bottom_floor = -2;
constexpr int top_floor = 12;
constexpr int lobby = 0;

// In ticks.
constexpr int start_time = 3;
constexpr int cruise_time = 2;
constexpr int dwell_time = 5;
constexpr int close_time = 2;
constexpr int nudge_time = 4;
constexpr int park_time = 30;

// In kilograms.
constexpr int empty_load = 20;
constexpr int full_load = 640;
constexpr int relief_load = 750;
constexpr int rated_load = 800;

constexpr int max_reopenings = 3;
constexpr int max_calls_when_empty = 3;
constexpr int service_interval = 50;
constexpr std::size_t max_input = 4096;

enum class Phase { idle, moving, open, closing };
enum Direction { down = -1, none = 0, up = 1 };

// A set of floors, one bit each.
using Floors = std::uint16_t;

Floors only(int floor) { return 1U << (floor - bottom_floor); }
bool has(Floors floors, int floor) { return (floors & only(floor)) != 0; }

int count_of(Floors floors) {
    int count = 0;
    for (int floor = bottom_floor; floor <= top_floor; ++floor)
        count += has(floors, floor) ? 1 : 0;
    return count;
}

// What a restart of the controller keeps.
std::string log_text;
int clock_time;
int position;
int load;
int floors_travelled;
bool overloaded;
bool beam_broken;

// What it clears.
Phase phase;
Direction direction;
int timer;
int idle_time;
int reopenings;
int recall_floor;
Floors car_calls;
Floors up_calls;
Floors down_calls;
Floors locked;
bool nudging;
bool parking;
bool on_fire;
bool halted;

void drop_calls(Floors floors) {
    car_calls &= ~floors;
    up_calls &= ~floors;
    down_calls &= ~floors;
}

void restart() {
    phase = Phase::idle;
    direction = none;
    timer = idle_time = reopenings = 0;
    recall_floor = lobby;
    car_calls = up_calls = down_calls = 0;
    locked = 0;
    nudging = parking = on_fire = halted = false;
}

void power_on() {
    log_text.clear();
    clock_time = load = floors_travelled = 0;
    position = lobby;
    overloaded = beam_broken = false;
    restart();
}

// The log.

const char* name_of(Direction way) { return way == up ? "up" : way == down ? "down" : "none"; }

std::string& begin_event(const char* event) {
    return log_text.append(std::to_string(clock_time)).append(" ").append(event);
}

void log_event(const char* event) { begin_event(event).append("\n"); }
void log_floor(const char* event, int floor) {
    begin_event(event).append(std::to_string(floor)).append("\n");
}

std::string& begin_state() {
    constexpr std::array<const char*, 4> phases = {"idle ", "moving ", "open ", "closing "};
    begin_event(phases[static_cast<int>(phase)]);
    return log_text.append(std::to_string(position)).append(" ").append(name_of(direction));
}

void log_status() {
    begin_state();
    for (int floor = bottom_floor; floor <= top_floor; ++floor) {
        if (has(car_calls | up_calls | down_calls, floor))
            log_text.append(" ").append(std::to_string(floor));
        if (has(car_calls, floor))
            log_text += 'c';
        if (has(up_calls, floor))
            log_text += 'u';
        if (has(down_calls, floor))
            log_text += 'd';
    }
    log_text += '\n';
}

// Where to go.

bool is_full() { return load >= full_load; }

Floors targets() {
    if (on_fire)
        return only(recall_floor);
    if (parking)
        return only(lobby);
    return is_full() ? car_calls : car_calls | up_calls | down_calls;
}

// How far it is to the nearest target that way; 0 if there is none.
int distance_to_target(Direction way) {
    const Floors wanted = targets();
    if (way == none || wanted == 0)
        return 0;
    int distance = 1;
    for (int floor = position + way; floor >= bottom_floor && floor <= top_floor; floor += way, ++distance)
        if (has(wanted, floor))
            return distance;
    return 0;
}

bool target_ahead() { return distance_to_target(direction) != 0; }

Direction choose_direction() {
    if (target_ahead())
        return direction;
    const int above = distance_to_target(up);
    const int below = distance_to_target(down);
    if (above != 0 && (below == 0 || above <= below))
        return up;
    return below != 0 ? down : none;
}

Floors& hall_calls(Direction way) { return way == up ? up_calls : down_calls; }

// Which hall call at this floor the car would answer.
Direction hall_call_here() {
    if (is_full())
        return none;
    if (direction != none && has(hall_calls(direction), position))
        return direction;
    if (target_ahead())
        return none;
    if (has(up_calls, position))
        return up;
    return has(down_calls, position) ? down : none;
}

bool should_stop() {
    if (on_fire)
        return position == recall_floor;
    return has(car_calls, position) || hall_call_here() != none;
}

// The door.

bool door_ajar() { return phase == Phase::open || phase == Phase::closing; }

void open_door() {
    phase = Phase::open;
    timer = dwell_time;
    idle_time = 0;
    parking = false;
    begin_state().append("\n");
}

void hold_door() {
    if (phase == Phase::open) {
        timer = dwell_time;
        return;
    }
    open_door();
    if (++reopenings == max_reopenings) {
        nudging = true;
        log_event("nudge");
    }
}

bool must_stay_open() {
    if (beam_broken && !nudging)
        return true;
    return on_fire ? position == recall_floor : overloaded;
}

void serve_floor() {
    car_calls &= ~only(position);
    const Direction answered = hall_call_here();
    if (answered != none) {
        hall_calls(answered) &= ~only(position);
        direction = answered;
    } else if (!target_ahead()) {
        direction = none;
    }
    open_door();
}

// One tick in each phase.

void step_open() {
    if (timer > 0)
        --timer;
    if (timer > 0 || must_stay_open())
        return;
    phase = Phase::closing;
    timer = nudging ? nudge_time : close_time;
    log_event("closing");
}

void step_closing() {
    if (--timer > 0)
        return;
    phase = Phase::idle;
    reopenings = 0;
    nudging = false;
    log_event("shut");
    if (load < empty_load && count_of(car_calls) > max_calls_when_empty) {
        car_calls = 0;
        log_event("prank");
    }
}

void step_idle() {
    if (overloaded && !on_fire) {
        open_door();
        return;
    }
    if (should_stop()) {
        serve_floor();
        return;
    }
    direction = choose_direction();
    if (direction != none) {
        phase = Phase::moving;
        timer = start_time;
        idle_time = 0;
        begin_event("start ").append(name_of(direction)).append("\n");
    } else if (++idle_time >= park_time && position != lobby) {
        parking = true;
    }
}

void step_moving() {
    if (--timer > 0)
        return;
    position += direction;
    log_floor("at ", position);
    if (++floors_travelled % service_interval == 0)
        log_event("service");
    if (should_stop()) {
        serve_floor();
    } else if (target_ahead()) {
        timer = cruise_time;
    } else {
        phase = Phase::idle;
        direction = none;
        parking = false;
        log_event("stop");
    }
}

// The calls.

void tick(int count) {
    for (int i = 0; i < count; ++i) {
        ++clock_time;
        if (halted)
            continue;
        switch (phase) {
        case Phase::idle:
            step_idle();
            break;
        case Phase::moving:
            step_moving();
            break;
        case Phase::open:
            step_open();
            break;
        case Phase::closing:
            step_closing();
            break;
        }
    }
}

// A button in the car has no direction.
void press(int floor, Direction way) {
    if (on_fire || has(locked, floor)) {
        log_event("refused");
        return;
    }
    const bool same_way = way == none || direction == none || way == direction;
    if (door_ajar() && floor == position && same_way && !nudging) {
        hold_door();
        return;
    }
    (way == none ? car_calls : hall_calls(way)) |= only(floor);
    parking = false;
    idle_time = 0;
}

void press_car(int floor) { press(floor, none); }
void press_up(int floor) { press(floor, up); }
void press_down(int floor) { press(floor, down); }
void cancel_call(int floor) { car_calls &= ~only(floor); }

void press_open() {
    if (phase == Phase::moving || nudging || on_fire)
        return;
    if (phase == Phase::idle)
        open_door();
    else
        hold_door();
}

void press_close() {
    if (phase == Phase::open)
        timer = 0;
}

void break_beam() {
    beam_broken = true;
    if (phase == Phase::closing && !nudging)
        hold_door();
}

void clear_beam() { beam_broken = false; }

void weigh(int kilograms) {
    load = kilograms;
    if (load <= relief_load)
        overloaded = false;
    if (load > rated_load && !overloaded) {
        overloaded = true;
        log_event("overload");
        if (phase == Phase::closing && !on_fire)
            open_door();
    }
}

void lock_floor(int floor) {
    if (floor == lobby) {
        log_event("refused");
        return;
    }
    locked |= only(floor);
    drop_calls(only(floor));
}

void unlock_floor(int floor) { locked &= ~only(floor); }

void raise_alarm(int floor) {
    if (on_fire)
        return;
    on_fire = true;
    recall_floor = floor == lobby ? lobby + 1 : lobby;
    drop_calls(car_calls | up_calls | down_calls);
    parking = false;
    press_close();
    log_floor("recall ", recall_floor);
}

void end_alarm() {
    if (on_fire && phase == Phase::open)
        timer = dwell_time;
    on_fire = false;
}

void halt() { halted = true; }

void resume() {
    if (halted && phase == Phase::moving)
        timer = start_time;
    halted = false;
}

void reset() {
    if (phase == Phase::idle)
        restart();
    else
        log_event("refused");
}

// Reading the input.

struct PlainCall {
    std::string_view word;
    void (*routine)();
};

struct NumberCall {
    std::string_view word;
    void (*routine)(int);
    int low;
    int high;
};

constexpr std::array<PlainCall, 9> plain_calls = {{
    {"open", press_open},
    {"close", press_close},
    {"block", break_beam},
    {"clear", clear_beam},
    {"safe", end_alarm},
    {"halt", halt},
    {"resume", resume},
    {"status", log_status},
    {"reset", reset},
}};

constexpr std::array<NumberCall, 9> number_calls = {{
    {"tick", tick, 1, 200},
    {"car", press_car, bottom_floor, top_floor},
    {"up", press_up, bottom_floor, top_floor - 1},
    {"down", press_down, bottom_floor + 1, top_floor},
    {"cancel", cancel_call, bottom_floor, top_floor},
    {"load", weigh, 0, 2000},
    {"lock", lock_floor, bottom_floor, top_floor},
    {"unlock", unlock_floor, bottom_floor, top_floor},
    {"fire", raise_alarm, bottom_floor, top_floor},
}};

bool read_integer(std::string_view text, int& value) {
    const bool negative = text.starts_with('-');
    if (negative)
        text.remove_prefix(1);
    if (text.empty() || text.size() > 4)
        return false;
    value = 0;
    for (const char c : text) {
        if (c < '0' || c > '9')
            return false;
        value = value * 10 + (c - '0');
    }
    if (negative)
        value = -value;
    return true;
}

// False if the line is no call.
bool perform(std::string_view line) {
    const std::size_t space = line.find(' ');
    int value = 0;
    if (space == std::string_view::npos) {
        for (const PlainCall& call : plain_calls)
            if (call.word == line) {
                call.routine();
                return true;
            }
    } else if (read_integer(line.substr(space + 1), value)) {
        for (const NumberCall& call : number_calls)
            if (call.word == line.substr(0, space) && value >= call.low && value <= call.high) {
                call.routine(value);
                return true;
            }
    }
    return false;
}

} // namespace

std::string oracle(std::string_view input) {
    if (input.size() > max_input)
        return "too long\n";
    power_on();
    while (!input.empty()) {
        const std::string_view line = input.substr(0, input.find('\n'));
        if (!line.empty() && !perform(line))
            log_event("error");
        input.remove_prefix(line.size() < input.size() ? line.size() + 1 : line.size());
    }
    return log_text;
}
