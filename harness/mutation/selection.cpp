#include "mutation/selection.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "corpus/c_tokens.hpp"
#include "project/project.hpp"
#include "suites/suite_lines.hpp"
#include "suites/table_file.hpp"

#include <algorithm>
#include <fnmatch.h>

namespace pest {
namespace {

constexpr std::string_view helper_words =
    "log logf logger logging vlog dlog syslog spdlog debug debugf dbg trace tracef "
    "tracev tracevv warn warning perror assert asserts assertion expects ensures "
    "precondition postcondition dcheck";
constexpr std::string_view error_streams = "stderr cerr clog wcerr wclog";

bool has_word(std::string_view list, std::string_view word) {
    return std::ranges::count(split_words(list), word) > 0;
}

// By line, from 1. A comment "pest: ignore" is for its own line or, if it stands alone, for the next; the
// comments "pest: off" and "pest: on" enclose lines.
std::vector<bool> suppressed_lines(std::string_view text) {
    const std::vector<std::string_view> lines = split_lines(text);
    std::vector<bool> suppressed(lines.size() + 2);
    bool off = false;
    for (std::size_t line = 1; line <= lines.size(); ++line) {
        const std::string_view own = lines[line - 1];
        const std::size_t mark = own.find("pest:");
        const std::string_view before = trim(own.substr(0, mark));
        const bool commented = mark != own.npos && (before.ends_with("//") || before.ends_with("/*"));
        const auto words =
            commented ? split_words(own.substr(mark + 5), " \t*/,.:;") : std::vector<std::string_view>();
        const std::string_view order = words.empty() ? "" : words.front();
        off = order == "off" || (off && order != "on");
        if (order == "ignore")
            suppressed[line + (trim(before, "/*").empty() ? 1 : 0)] = true;
        suppressed[line] = suppressed[line] || off;
    }
    return suppressed;
}

bool matches_function(const std::string& pattern, const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
           fnmatch(("*::" + pattern).c_str(), name.c_str(), 0) == 0;
}

// As the frameworks' macros name it. A case may stand in any file, even beside the code that it tests.
bool is_test_case(const std::string& function) {
    return std::ranges::any_of(
        split_words("_Test::TestBody DOCTEST_ANON_ C_A_T_C_H_T_E_S_T CATCH2_INTERNAL_TEST"),
        [&](std::string_view mark) { return function.find(mark) != function.npos; });
}

// A helper's arguments are locations of their own if they assign or call an overloaded operator.
std::vector<bool> helper_locations(const Metamutant& metamutant) {
    std::vector<bool> helpers;
    const SourceSpan* call = nullptr;
    for (const Location& location : metamutant.locations) {
        const bool inside =
            call != nullptr && call->file == location.span.file && location.span.end <= call->end;
        if (!inside)
            call = location.kind == LocationKind::call && is_helper_call(location.text) ? &location.span
                                                                                        : nullptr;
        const SourceFunction& function = metamutant.functions[location.function];
        helpers.push_back(call != nullptr || (function.returns_nothing && is_helper_name(function.name)));
    }
    return helpers;
}

// Its lines or, if it is a table with a heading, its column of ids.
std::vector<std::string> accepted_lines(const fs::path& file) {
    std::string text = decoded_text(read_file(file));
    if (text.find('\n') == text.npos)
        std::ranges::replace(text, '\r', '\n');
    const std::vector<std::string_view> lines = split_lines(text);
    const std::string heading = lines.empty() || lines[0].starts_with('#') ? "" : lower_case(lines[0]);
    if (std::ranges::count(split_words(heading, " \t,;\""), "id") == 0 && !heading.starts_with("sep="))
        return {lines.begin(), lines.end()};
    std::vector<std::string> ids;
    std::optional<std::size_t> column;
    for (const std::vector<std::string>& row : read_table(file)) {
        const auto named =
            std::ranges::find_if(row, [](const std::string& cell) { return lower_case(trim(cell)) == "id"; });
        if (!column && named != row.end())
            column = named - row.begin();
        ids.push_back(column.value_or(0) < row.size() ? row[column.value_or(0)] : "");
    }
    return ids;
}

void keep_sample(const Metamutant& metamutant, const Selection& selection, Selected& selected) {
    // Drawn by id, so that an edit elsewhere leaves the sample much as it was.
    std::vector<std::pair<std::uint64_t, std::size_t>> draws;
    for (std::size_t index = 0; index < selected.mutants.size(); ++index) {
        const Mutant& mutant = metamutant.mutants[index];
        if (selected.mutants[index] && metamutant.locations[mutant.location].skipped.empty())
            draws.emplace_back(Hash().add(selection.seed).add(mutant.id).number(), index);
    }
    std::ranges::sort(draws);
    const auto before = static_cast<std::size_t>(std::ranges::count(selected.mutants, true));
    draws.resize(std::min(draws.size(), selection.sample.value_or(0)));
    selected.mutants.assign(selected.mutants.size(), false);
    for (const auto& [draw, index] : draws)
        selected.mutants[index] = true;
    selected.unsampled = before - draws.size();
}

} // namespace

bool is_helper_name(std::string_view name) {
    const std::vector<std::string> words = words_of_name(name.substr(name.rfind(':') + 1));
    return !words.empty() &&
           (has_word(helper_words, words.front()) ||
            (words.size() == 2 && has_word("log assert trace debug warn", words.back()) &&
             !has_word("set get add append write clear open close flush read", words.front())));
}

bool is_helper_call(std::string_view statement) {
    const std::vector<std::string_view> tokens = c_tokens(statement);
    const auto callee_end =
        std::ranges::find_if(tokens, [](auto token) { return token == "(" || token.starts_with('<'); });
    if (callee_end == tokens.begin() || callee_end == tokens.end() || tokens.front() == "throw")
        return false;
    const std::string_view callee = callee_end[-1];
    const bool prints = has_word("fprintf fputs fputc vfprintf fflush fwrite print println", callee);
    return is_helper_name(callee) || has_word(error_streams, callee) ||
           has_word("spdlog logger", trim(tokens.front(), "_")) ||
           (prints && std::ranges::any_of(tokens, [](auto token) { return has_word(error_streams, token); }));
}

Selected select_mutants(const Metamutant& metamutant, const Selection& selection) {
    std::vector<std::vector<bool>> suppressed;
    std::vector<std::vector<bool>> changed;
    for (const SourceFile& source : metamutant.sources) {
        suppressed.push_back(suppressed_lines(without_bom(source.text)));
        changed.push_back(selection.since ? selection.since->of(source.path, source.text)
                                          : std::vector<bool>());
    }
    const auto any_line = [](const std::vector<bool>& lines, const SourceSpan& span) {
        const auto end = lines.begin() + std::min<std::ptrdiff_t>(span.end_line + 1, std::ssize(lines));
        return span.line < std::ssize(lines) && std::find(lines.begin() + span.line, end, true) != end;
    };
    const auto is_changed = [&](const SourceSpan& span) {
        return !selection.since || any_line(changed[span.file], span);
    };
    const auto starts_suppressed = [&](SourceSpan span) {
        span.end_line = span.line;
        return any_line(suppressed[span.file], span);
    };
    const std::vector<bool> helpers = selection.with_helpers ? std::vector<bool>(metamutant.locations.size())
                                                             : helper_locations(metamutant);

    Selected selected{{}, std::vector<bool>(metamutant.mutants.size())};
    for (std::size_t index = 0; index < metamutant.locations.size(); ++index) {
        const Location& location = metamutant.locations[index];
        const auto names_it = [&](const std::string& pattern) {
            return matches_function(pattern, metamutant.functions[location.function].name);
        };
        const bool wanted =
            !is_test_case(metamutant.functions[location.function].name) && is_changed(location.span) &&
            (selection.functions.empty() || std::ranges::any_of(selection.functions, names_it));
        selected.locations.push_back(wanted && !helpers[index] && !starts_suppressed(location.span));
        for (std::size_t own = location.first_mutant;
             wanted && own < location.first_mutant + location.mutant_count; ++own) {
            const Mutant& mutant = metamutant.mutants[own];
            if (!is_changed(mutant.span) ||
                (!selection.operators.empty() && !selection.operators.contains(mutant.kind)))
                continue;
            if (helpers[index])
                ++selected.helpers;
            else if (starts_suppressed(location.span) || starts_suppressed(mutant.span))
                ++selected.suppressed;
            else if (selection.accepted.contains(mutant.id))
                ++selected.accepted;
            else
                selected.mutants[own] = true;
        }
    }
    if (selection.sample)
        keep_sample(metamutant, selection, selected);
    return selected;
}

std::set<std::string> read_accepted(const fs::path& file) {
    constexpr std::size_t id_length = 12;
    const std::vector<std::string> lines = accepted_lines(file);
    std::set<std::string> ids;
    std::size_t number = 0;
    for (const std::string_view line : lines) {
        ++number;
        const std::vector<std::string_view> words = split_words(line, " \t\r,;\"");
        if (words.empty() || words[0].starts_with('#') || lower_case(words[0]) == "id")
            continue;
        const std::string id = lower_case(words[0].substr(0, words[0].find('#')));
        if (id.size() != id_length || id[0] != 'm' || id.find_first_not_of("0123456789abcdef", 1) != id.npos)
            fail("{}:{}: \"{}\" is no mutant's id, such as m3f9a0c1d27b; a comment starts with #",
                 file.string(), number, printable(abridged(words[0], 40)));
        ids.insert(id);
    }
    return ids;
}

} // namespace pest
