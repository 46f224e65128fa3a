#include "suites/csv_records.hpp"

#include <csv.h>
#include <pest/tests.hpp>

namespace pest {
namespace {

constexpr std::size_t most_fields = 100'000;

// One record, which libcsv parses strictly.
class RecordParser {
  public:
    RecordParser(char separator, bool padded, SheetRow& record) : record_(record) {
        record.fields.clear();
        csv_init(&parser_, CSV_STRICT | CSV_EMPTY_IS_NULL);
        csv_set_delim(&parser_, separator);
        csv_set_term_func(&parser_, [](unsigned char byte) -> int { return byte == '\n'; });
        // As white space, a CR is dropped at the end of a record and kept between quotes.
        if (padded)
            csv_set_space_func(&parser_, [](unsigned char byte) -> int {
                return byte == '\r' || byte == ' ' || byte == '\t';
            });
        else
            csv_set_space_func(&parser_, [](unsigned char byte) -> int { return byte == '\r'; });
    }
    ~RecordParser() { csv_free(&parser_); }
    RecordParser(const RecordParser&) = delete;
    RecordParser& operator=(const RecordParser&) = delete;

    // False if a quote is out of place.
    bool feed(std::string_view bytes) {
        csv_set_blk_size(&parser_, csv_get_buffer_size(&parser_) + bytes.size() + 1); // grows by doubling
        const auto on_end = [](int, void* self) { static_cast<RecordParser*>(self)->ended_ = true; };
        return csv_parse(&parser_, bytes.data(), bytes.size(), on_field, on_end, this) == bytes.size();
    }

    bool ended() const { return ended_; }

  private:
    static void on_field(void* bytes, std::size_t size, void* self) {
        auto& fields = static_cast<RecordParser*>(self)->record_.fields;
        if (fields.size() <= most_fields)
            fields.push_back(bytes == nullptr ? std::nullopt
                                              : std::optional(std::string(static_cast<char*>(bytes), size)));
    }

    csv_parser parser_{};
    SheetRow& record_;
    bool ended_ = false;
};

bool has_quoted_field(std::string_view line, char separator) {
    for (std::size_t quote = line.find('"'); quote != line.npos; quote = line.find('"', quote + 1)) {
        const std::size_t before = line.substr(0, quote).find_last_not_of(' ');
        if (before == line.npos || line[before] == separator)
            return true;
    }
    return false;
}

// A quote within such a field, as in 5" nail, is a character like any other.
void split_unquoted(std::string_view line, const CsvDialect& dialect, SheetRow& record) {
    record.fields.clear();
    for (std::size_t start = 0; start <= line.size() && record.fields.size() <= most_fields;) {
        std::string_view field = line.substr(start, line.find(dialect.separator, start) - start);
        start += field.size() + 1;
        field = dialect.padded ? trim(field, " \t") : field;
        record.fields.push_back(field.empty() ? std::nullopt : std::optional(std::string(field)));
    }
}

// From `first` and the lines after the mark. Gives what is wrong with the record, if anything.
std::string parse_quoted(std::string_view first, bool first_ends_with_crlf, SuiteLines& lines,
                         const CsvDialect& dialect, SheetRow& record) {
    RecordParser parser(dialect.separator, dialect.padded, record);
    std::optional<std::string_view> line = first;
    bool crlf = first_ends_with_crlf;
    for (std::size_t bytes = 0; line && bytes <= 2 * max_test_bytes;) {
        if (!parser.feed(*line) || !parser.feed(crlf && !dialect.crlf ? "\r\n" : "\n"))
            return bytes > 0
                       ? "a quote is not closed, or one within the field is not doubled"
                       : "a quote is out of place; put the whole field in quotes, and double each quote "
                         "inside it";
        if (parser.ended())
            return {};
        bytes += line->size() + 1;
        line = lines.next();
        crlf = lines.ended_with_crlf();
    }
    return line ? "a quote is not closed, or the test is too long: " + test_too_long()
                : "a quote is not closed";
}

void read_quoted(const std::string& first, SuiteLines& lines, CsvDialect dialect, SheetRow& record) {
    const bool crlf = lines.ended_with_crlf();
    std::string problem = parse_quoted(first, crlf, lines, dialect, record);
    if (!problem.empty() && !dialect.padded) { // as in "a", "b"
        lines.rewind();
        dialect.padded = true;
        problem = parse_quoted(first, crlf, lines, dialect, record);
    }
    lines.renumber(record.number);
    if (!problem.empty()) {
        lines.rewind();
        lines.refuse(record.number, problem);
    }
}

} // namespace

bool read_record(SuiteLines& lines, const CsvDialect& dialect, SheetRow& record) {
    const std::optional<std::string_view> line = lines.next();
    if (!line)
        return false;
    lines.mark();
    record.number = lines.number();
    record.quoted = has_quoted_field(*line, dialect.separator);
    if (record.quoted)
        read_quoted(std::string(*line), lines, dialect, record);
    else
        split_unquoted(*line, dialect, record);
    if (record.fields.size() > most_fields)
        lines.refuse(record.number, fmt::format("a row may have at most {} fields", most_fields));
    return true;
}

std::string possible_separators(SuiteLines& lines) {
    const std::string first(lines.opening().next().value_or(""));
    if (first.size() != 5 || !first.starts_with("sep="))
        return lower_case(lines.path().extension().string()) == ".tsv" ? "\t,;" : ",\t;";
    lines.next();
    lines.renumber(0); // Excel shows no row for it
    return first.substr(4);
}

} // namespace pest
