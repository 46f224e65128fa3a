#include "suites/csv_records.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <csv.h>
#include <pest/tests.hpp>

namespace pest {
namespace {

struct CsvParser : csv_parser {
    CsvParser() { csv_init(this, 0); }
    ~CsvParser() { csv_free(this); }
    CsvParser(const CsvParser&) = delete;
    CsvParser& operator=(const CsvParser&) = delete;
};

// Whether some field of the line starts with a quote, and whether blanks come before one.
std::pair<bool, bool> find_opening_quotes(std::string_view line, char separator) {
    bool any = false;
    for (std::size_t quote = line.find('"'); quote != line.npos; quote = line.find('"', quote + 1)) {
        const std::string_view before = line.substr(0, line.substr(0, quote).find_last_not_of(' ') + 1);
        if (before.empty() || before.back() == separator) {
            if (!any && before.size() < quote)
                return {true, true};
            any = true;
        }
    }
    return {any, false};
}

struct HeaderCandidate {
    CsvHeader header;
    std::size_t line = 0;
    std::size_t known_names = 0;
    std::size_t filled = 0;
    std::size_t rival_line = 0; // an earlier row that could as well be the header
};

bool holds_only_numbers(std::string_view field) {
    const std::vector<std::string_view> words = split_words(field);
    return !words.empty() && std::all_of(words.begin(), words.end(), [](std::string_view word) {
        return parse_number<double>(word) && word.find_first_of("0123456789") != word.npos;
    });
}

// The first rows that hold anything, each as the header that it would be.
std::vector<HeaderCandidate> opening_rows(SuiteLines lines, char separator,
                                          const std::vector<std::string>& parameters) {
    constexpr std::size_t rows_looked_at = 40;
    std::vector<HeaderCandidate> rows;
    for (CsvRecord record; rows.size() < rows_looked_at;) {
        try {
            if (!read_record(lines, {separator}, record))
                break;
        } catch (const Error&) {
            continue; // a title need not be CSV, and a bad test is reported when it is read
        }
        if (record.filled() == 0 || record.is_fence() || (record.line == 1 && record[0].starts_with("sep=")))
            continue;
        HeaderCandidate row{
            {{separator, false, lines.ended_with_crlf()}, lines.number()}, record.line, 0, record.filled()};
        for (std::size_t column = 0; column < record.width(); ++column) {
            const std::string name = lower_case(trim(record[column]));
            const auto is_it = [&](const std::string& parameter) { return lower_case(parameter) == name; };
            row.known_names += name == "input" || name == "expected" ||
                               std::any_of(parameters.begin(), parameters.end(), is_it);
            row.header.dialect.padded = row.header.dialect.padded || name.size() < record[column].size();
            row.header.names.push_back(name);
        }
        rows.push_back(std::move(row));
    }
    return rows;
}

// The first row with a name that PEST knows; failing that, the first as wide as the tests.
HeaderCandidate likeliest_header(const std::vector<HeaderCandidate>& rows) {
    const auto named = std::find_if(rows.begin(), rows.end(),
                                    [](const HeaderCandidate& row) { return row.known_names > 0; });
    if (named != rows.end()) {
        HeaderCandidate header = *named;
        for (auto above = rows.begin(); above != named; ++above)
            if (above->filled > 1 && above->filled >= header.filled && header.known_names < header.filled &&
                header.known_names < 2)
                header.rival_line = above->line;
        return header;
    }
    std::vector<std::size_t> widths;
    widths.reserve(rows.size());
    for (const HeaderCandidate& row : rows)
        widths.push_back(row.filled);
    std::sort(widths.begin(), widths.end());
    // Rows of one field may be titles, which can outnumber the tests.
    const bool titled = widths.back() > 1 && rows.back().filled > 1 &&
                        rows[rows.size() - std::min<std::size_t>(2, rows.size())].filled > 1;
    const auto wide = titled ? std::upper_bound(widths.begin(), widths.end(), 1) : widths.begin();
    const std::size_t usual = wide[(widths.end() - wide - 1) / 2];
    return *std::find_if(rows.begin(), rows.end(),
                         [&](const HeaderCandidate& row) { return row.filled >= usual; });
}

} // namespace

std::string_view CsvRecord::operator[](std::size_t column) const {
    return column < fields.size() && fields[column] ? *fields[column] : std::string_view();
}

std::size_t CsvRecord::filled() const {
    return std::count_if(fields.begin(), fields.end(),
                         [](const auto& field) { return field && !trim(*field).empty(); });
}

std::size_t CsvRecord::width() const {
    std::size_t width = fields.size();
    while (width > 0 && trim((*this)[width - 1]).empty())
        --width;
    return width;
}

bool CsvRecord::is_fence() const { return fields.size() == 1 && !quoted && is_markdown_fence((*this)[0]); }

bool read_record(SuiteLines& lines, const CsvDialect& dialect, CsvRecord& record) {
    constexpr std::size_t most_fields = 100'000;
    std::optional<std::string_view> line = lines.next();
    if (!line)
        return false;
    record.line = lines.number();
    record.fields.clear();
    const auto [quoted, spaced] = find_opening_quotes(*line, dialect.separator);
    record.quoted = quoted;
    CsvParser parser;
    csv_set_opts(&parser, CSV_EMPTY_IS_NULL | CSV_REPALL_NL | (quoted ? CSV_STRICT : 0));
    csv_set_delim(&parser, dialect.separator);
    csv_set_term_func(&parser, [](unsigned char byte) -> int { return byte == '\n'; });
    if (!dialect.padded && !spaced)
        csv_set_space_func(&parser, [](unsigned char) { return 0; });

    struct Progress {
        CsvRecord& record;
        bool ended = false;
    } progress{record};
    const auto on_field = [](void* bytes, std::size_t size, void* data) {
        auto& fields = static_cast<Progress*>(data)->record.fields;
        if (fields.size() <= most_fields)
            fields.push_back(bytes == nullptr ? std::nullopt
                                              : std::optional(std::string(static_cast<char*>(bytes), size)));
    };
    const auto on_end = [](int, void* data) { static_cast<Progress*>(data)->ended = true; };
    const auto feed = [&](std::string_view bytes) {
        csv_set_blk_size(&parser, csv_get_buffer_size(&parser) + bytes.size() + 1);
        if (csv_parse(&parser, bytes.data(), bytes.size(), on_field, on_end, &progress) != bytes.size())
            lines.refuse(
                record.line,
                "a quote is out of place; put the whole field in quotes, and double each quote inside it");
    };
    for (std::size_t bytes = 0; line && bytes <= 2 * max_test_bytes; line = lines.next()) {
        feed(*line);
        const bool in_quotes = parser.quoted != 0 && parser.pstate == 2; // libcsv's FIELD_BEGUN
        feed(in_quotes && lines.ended_with_crlf() && !dialect.crlf ? "\r\n" : "\n");
        if (record.fields.size() > most_fields)
            lines.refuse(record.line, fmt::format("a row may have at most {} fields", most_fields));
        if (progress.ended)
            return true;
        bytes += line->size() + 1;
    }
    lines.refuse(record.line, line ? "a quote is not closed, or the test is too long: " + test_too_long()
                                   : "a quote is not closed");
}

CsvHeader find_header(const SuiteLines& lines, char usual_separator,
                      const std::vector<std::string>& parameters) {
    std::optional<HeaderCandidate> best;
    for (const char separator : {usual_separator, usual_separator == ',' ? '\t' : ',', ';'}) {
        const std::vector<HeaderCandidate> rows = opening_rows(lines.opening(), separator, parameters);
        if (rows.empty())
            continue;
        HeaderCandidate header = likeliest_header(rows);
        const auto rank = [](const HeaderCandidate& candidate) {
            return std::pair(candidate.known_names, candidate.filled);
        };
        if (!best || rank(header) > rank(*best))
            best = std::move(header);
    }
    if (!best)
        return {{usual_separator}};
    if (best->rival_line != 0)
        lines.refuse(best->line,
                     fmt::format("cannot tell whether this line or line {} is the header; remove what is "
                                 "above the header, or name its columns input and expected",
                                 best->rival_line));
    for (const std::string& name : best->header.names) {
        if (name.find('\0') != name.npos)
            lines.refuse(best->line, "the header holds NUL bytes; save the file as CSV in UTF-8, not UTF-16");
        if (best->filled == 1 && split_words(name, "|").size() + (name.starts_with('|') ? 1 : 0) > 1)
            lines.refuse(best->line,
                         "columns are separated by |; save the table with commas, semicolons or tabs");
        if (best->known_names == 0 && holds_only_numbers(name))
            lines.refuse(best->line,
                         "this looks like a test, and not a header; start the file with a row of column "
                         "names, such as input,expected");
    }
    return best->header;
}

} // namespace pest
