#include "lab/serve/settings.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"

#include <algorithm>
#include <array>

namespace pest {
namespace {

constexpr std::int64_t most_attempts = 1000;
constexpr std::int64_t most_questions = 1000;

std::size_t index_of_word(const Toml& item, const std::vector<std::string>& words) {
    const auto found = std::ranges::find(words, item.text());
    if (found == words.end())
        fail("{}: {} cannot be \"{}\"{}", item.place, item.key, item.text(),
             did_you_mean(item.text(), words));
    return found - words.begin();
}

// The offset is required, since a server's time zone is seldom the class's.
std::time_t read_deadline(const Toml& item) {
    std::tm parts{};
    const char* end = strptime(item.scalar.c_str(), "%Y-%m-%dT%H:%M:%S%z", &parts);
    if (item.kind != Toml::Kind::other || end == nullptr || *end != '\0')
        fail("{}: write the deadline without quotes, with seconds and its offset from UTC, as in deadline = "
             "2030-03-01T23:59:59+01:00",
             item.place);
    const long offset = parts.tm_gmtoff;
    return timegm(&parts) - offset;
}

std::string in_utc(std::time_t time) {
    std::array<char, 32> text{};
    std::tm parts{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F %T UTC", gmtime_r(&time, &parts))};
}

} // namespace

ServeSettings read_serve_settings(const Lab& lab) {
    ServeSettings settings{lab.feedback == "score" ? Shows::mark
                           : lab.hints == 0        ? Shows::faults
                                                   : Shows::hints};
    const Toml file = read_toml(lab.folder / "lab.toml");
    const Toml* table = file.find("serve");
    if (table == nullptr)
        return settings;
    table->allow_only({"shows", "attempts", "counts", "questions", "deadline", "late"});
    for (const Toml& item : table->table()) {
        if (item.key == "shows")
            settings.shows = static_cast<Shows>(index_of_word(item, shows_names));
        else if (item.key == "attempts")
            settings.attempts = item.integer(1, most_attempts);
        else if (item.key == "counts")
            settings.best_counts = index_of_word(item, {"last", "best"}) == 1;
        else if (item.key == "questions")
            settings.questions = item.integer(0, most_questions);
        else if (item.key == "deadline")
            settings.deadline = read_deadline(item);
        else
            settings.takes_late = item.boolean();
    }
    if (settings.shows == Shows::hints && lab.hints == 0)
        fail("{}: students are to see hints, but the lab gives none; set hints = 2, say, at the top of the "
             "file",
             table->at("shows").place);
    return settings;
}

std::string describe_settings(const ServeSettings& settings) {
    constexpr std::array seen{"only whether their tests are well formed", "their mark",
                              "their mark and the faults found", "their mark, the faults found and hints"};
    return fmt::format("Students see {}. Each has {}, of which the {} counts, and {} for the oracle. {}",
                       seen[static_cast<std::size_t>(settings.shows)], counted(settings.attempts, "attempt"),
                       settings.best_counts ? "best" : "last", counted(settings.questions, "question"),
                       !settings.deadline ? "There is no deadline."
                                          : fmt::format("The deadline is {}, and late work is {}.",
                                                        in_utc(*settings.deadline),
                                                        settings.takes_late ? "flagged" : "refused"));
}

} // namespace pest
