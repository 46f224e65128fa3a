#include "suites/typography.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace pest {
namespace {

struct TypographicMark {
    std::string_view character;
    std::string_view plain;
    std::string_view name;
};

constexpr std::array<TypographicMark, 14> typographic_marks{{{"\u00a0", " ", "a no-break space (U+00A0)"},
                                                             {"\u202f", " ", "a no-break space (U+202F)"},
                                                             {"\u2009", " ", "a thin space (U+2009)"},
                                                             {"\u3000", " ", "a wide space (U+3000)"},
                                                             {"\u200b", "", "an invisible space (U+200B)"},
                                                             {"\ufeff", "", "a byte-order mark (U+FEFF)"},
                                                             {"\u201c", "", "a curly quote (U+201C)"},
                                                             {"\u201d", "", "a curly quote (U+201D)"},
                                                             {"\u201e", "", "a curly quote (U+201E)"},
                                                             {"\u2018", "", "a curly quote (U+2018)"},
                                                             {"\u2019", "", "a curly quote (U+2019)"},
                                                             {"\u2212", "-", "a typographic minus (U+2212)"},
                                                             {"\u2013", "-", "a dash (U+2013)"},
                                                             {"\u2014", "-", "a dash (U+2014)"}}};

// 9 for each digit, and M for a month's name: 4-Mar is 9-M.
std::string shape_of(std::string_view word) {
    std::string shape(word);
    std::ranges::replace_if(shape, [](char byte) { return byte >= '0' && byte <= '9'; }, '9');
    static const std::vector<std::string_view> months =
        split_words("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec");
    for (const std::string_view month : months)
        if (const std::size_t at = shape.find(month); at != shape.npos)
            shape.replace(at, month.size(), "M");
    return shape;
}

// A CSV file keeps only what the spreadsheet showed, so these can be told only by their looks.
std::string rewritten_value_in(std::string_view text) {
    constexpr std::size_t longest_row_of_values = 200;
    static const std::vector<std::string_view> dates = split_words(
        "9-M 99-M M-99 9-M-99 99-M-99 9/9/9999 9/99/9999 99/9/9999 99/99/9999 99/99/99 99.99.9999");
    if (text.size() > longest_row_of_values)
        return {};
    for (const std::string_view word : split_words(text)) {
        const std::string shape = shape_of(word);
        if (is_spreadsheet_error(word))
            return fmt::format("{}, a spreadsheet's error value", word);
        if (std::ranges::count(dates, shape) > 0)
            return fmt::format("{}, which a spreadsheet may have turned into a date", word);
        if (shape.ends_with("9E+99") && word[word.size() - 2] == '1' && parse_number<double>(word))
            return fmt::format("{}, which a spreadsheet may have rounded", word);
    }
    return {};
}

std::string retyped(std::string_view text) {
    std::string seen = typography_in(text);
    return seen.empty() ? rewritten_value_in(text) : seen;
}

} // namespace

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string without_typography(std::string_view text) {
    if (is_ascii(text))
        return std::string(text);
    std::string plain;
    while (!text.empty()) {
        const auto* mark = std::ranges::find_if(typographic_marks, [&](const TypographicMark& known) {
            return text.starts_with(known.character);
        });
        const bool found = mark != typographic_marks.end();
        plain += found ? mark->plain : text.substr(0, 1);
        text.remove_prefix(found ? mark->character.size() : 1);
    }
    return plain;
}

bool is_spreadsheet_error(std::string_view cell) {
    static const std::vector<std::string_view> errors =
        split_words("#NAME? #VALUE! #REF! #DIV/0! #NUM! #NULL! #N/A #SPILL! #ERROR!");
    return (cell.starts_with('#') && std::ranges::count(errors, cell) > 0) ||
           (cell.size() == 7 && cell.starts_with("Err:5") && is_all_digits(cell.substr(5))); // LibreOffice's
}

std::string typography_in(std::string_view text) {
    if (is_ascii(text))
        return {};
    for (const TypographicMark& mark : typographic_marks)
        if (text.find(mark.character) != text.npos)
            return std::string(mark.name);
    // Excel's plain CSV is in Windows-1252, where these are the curly quotes, the dashes and the space.
    const std::size_t at = text.find_first_of("\x91\x92\x93\x94\x96\x97\xa0");
    if (at != text.npos && !is_utf8(text) && text.find('\0') == text.npos)
        return fmt::format("the byte {}, which is typography in Windows-1252", printable(text.substr(at, 1)));
    return {};
}

std::string with_retyped_text(const std::string& cause, const Tests& tests, std::size_t test) {
    if (const std::string seen = tests.row(test) != 0 ? retyped(tests[test]) : ""; !seen.empty())
        return fmt::format("{}; the input holds {}", cause, seen);
    const std::string seen = tests.expected(test) != nullptr ? retyped(*tests.expected(test)) : "";
    return seen.empty() ? cause : fmt::format("{}; the expected answer holds {}", cause, seen);
}

std::string remark_on_inputs(const Tests& tests) {
    constexpr std::size_t tests_looked_at = 1000;
    std::string first;
    std::size_t count = 0;
    for (std::size_t test = 0; test < std::min(tests.size(), tests_looked_at); ++test)
        if (const std::string seen = tests.row(test) != 0 ? retyped(tests[test]) : "";
            !seen.empty() && count++ == 0)
            first =
                fmt::format("the input of row {} holds {}, and is taken as it stands", tests.row(test), seen);
    return count > 1 ? fmt::format("{} (and {} like it)", first, counted(count - 1, "more row")) : first;
}

} // namespace pest
