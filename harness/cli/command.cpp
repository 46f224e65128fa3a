#include "cli/command.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace pest {
namespace {

constexpr std::uint64_t default_seed = 1;
constexpr unsigned most_jobs = 1024;

std::vector<Command>& command_registry() {
    static std::vector<Command> registry;
    return registry;
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
    const std::vector<std::string_view> groups = split_words(text, ",_");
    std::string digits;
    for (const std::string_view group : groups) {
        if (!digits.empty() && group.size() != 3)
            return std::nullopt;
        digits += group;
    }
    if (const auto count = parse_number<std::uint64_t>(digits))
        return count;
    // Only with an exponent: "1.000" is a thousand to half the world.
    const auto real = digits.find_first_of("eE") != digits.npos ? parse_number<double>(digits) : std::nullopt;
    if (real && *real >= 0 && *real < 0x1p63 && *real == std::floor(*real))
        return static_cast<std::uint64_t>(*real);
    return std::nullopt;
}

} // namespace

Option format_option() { return {"format", "FORMAT", "table (the default), csv, json, markdown or latex"}; }
Option jobs_option() { return {"jobs", "N", "how many cores to use (default: all)"}; }
Option seed_option() {
    return {"seed", "N", fmt::format("the seed of every random choice (default: {})", default_seed)};
}

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

bool Arguments::has(const std::string& option) const { return options.contains(option); }

std::vector<std::string> Arguments::all(const std::string& option) const {
    return has(option) ? options.at(option) : std::vector<std::string>();
}

std::optional<std::string> Arguments::text(const std::string& option) const {
    return has(option) ? std::optional(options.at(option).back()) : std::nullopt;
}

std::string Arguments::required(const std::string& option) const {
    if (!has(option))
        fail("--{} is required", option);
    return *text(option);
}

std::optional<std::uint64_t> Arguments::count(const std::string& option, std::uint64_t least,
                                              std::uint64_t most) const {
    if (!has(option))
        return std::nullopt;
    const std::optional<std::uint64_t> count = parse_count(*text(option));
    if (count && *count >= least && *count <= most)
        return count;
    const std::string range = most < INT64_MAX || (count && *count > most)
                                  ? fmt::format("from {} to {}", least, most)
                                  : fmt::format("of at least {}", least);
    fail("--{} takes a whole number {}, not \"{}\"", option, range, *text(option));
}

std::optional<double> Arguments::real(const std::string& option) const {
    if (!has(option))
        return std::nullopt;
    const std::optional<double> real = parse_number<double>(*text(option));
    if (!real || !std::isfinite(*real))
        fail("--{} takes a number such as 0.5, not \"{}\"", option, *text(option));
    return real;
}

std::optional<std::string> Arguments::one_of(const std::string& option,
                                             const std::vector<std::string>& choices) const {
    std::optional<std::string> choice = text(option);
    if (choice && std::find(choices.begin(), choices.end(), *choice) == choices.end())
        fail("--{} cannot be \"{}\"{}", option, *choice, did_you_mean(*choice, choices));
    return choice;
}

Format Arguments::format() const { return parse_format(text("format").value_or("table")); }
unsigned Arguments::jobs() const { return count("jobs", 1, most_jobs).value_or(default_jobs()); }
std::uint64_t Arguments::seed() const { return count("seed", 0, UINT64_MAX).value_or(default_seed); }

RegisterCommand::RegisterCommand(Command command) {
    std::vector<Command>& registry = command_registry();
    const auto later = std::find_if(registry.begin(), registry.end(),
                                    [&](const Command& other) { return other.name > command.name; });
    registry.insert(later, std::move(command));
}

const std::vector<Command>& commands() { return command_registry(); }

} // namespace pest
