// The table [serve] of lab.toml.
#pragma once

#include "lab/lab.hpp"

#include <ctime>

namespace pest {

// What a student sees of a hand-in. Each includes those before it.
enum class Shows { form, mark, faults, hints };
inline const std::vector<std::string> shows_names{"form", "mark", "faults", "hints"};

struct ServeSettings {
    Shows shows = Shows::form;
    std::size_t attempts = 10;
    bool best_counts = false;  // and not the last
    std::size_t questions = 0; // how many inputs a student may put to the oracle
    std::optional<std::time_t> deadline;
    bool takes_late = false;

    bool is_late(std::time_t time) const { return deadline && time > *deadline; }
    bool is_closed(std::time_t time) const { return is_late(time) && !takes_late; }
};

ServeSettings read_serve_settings(const Lab& lab);

// One sentence, for the instructor to check.
std::string describe_settings(const ServeSettings& settings);

} // namespace pest
