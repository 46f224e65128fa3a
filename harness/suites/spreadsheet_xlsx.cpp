// Office Open XML (ECMA-376, part 1, chapter 18).
#include "base/error.hpp"
#include "suites/spreadsheet.hpp"

#include <chrono>
#include <cmath>
#include <unicode/unistr.h>

namespace pest {
namespace {

// XML cannot hold most control characters, so a CR is written _x000D_.
std::string without_escapes(std::string_view text) {
    constexpr std::size_t escape_size = 7;
    std::string plain;
    while (!text.empty()) {
        std::uint16_t code = 0;
        const bool escaped = text.starts_with("_x") && text.size() >= escape_size && text[6] == '_' &&
                             std::from_chars(&text[2], &text[6], code, 16).ptr == &text[6];
        if (escaped)
            icu::UnicodeString(static_cast<char16_t>(code)).toUTF8String(plain);
        else
            plain += text[0];
        text.remove_prefix(escaped ? escape_size : 1);
    }
    return plain;
}

// A plain string, or runs in several fonts.
std::string rich_text(const XmlNode& item) {
    std::string text = item.first("t").own_text();
    for (const XmlNode* run : item.all("r"))
        text += run->first("t").own_text();
    return without_escapes(text);
}

enum class NumberFormat { plain, date, time, percentage, fraction };

NumberFormat format_of_code(std::string_view code) {
    std::string letters; // outside quotes and brackets, and not escaped
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (code[at] == '"' || code[at] == '[')
            at = std::min(code.size(), code.find(code[at] == '"' ? '"' : ']', at + 1));
        else if (code[at] == '\\' || code[at] == '_' || code[at] == '*')
            ++at;
        else
            letters += code[at];
    }
    const auto has = [&](const char* any) { return letters.find_first_of(any) != letters.npos; };
    return has("dDyY")     ? NumberFormat::date
           : has("hHmMsS") ? NumberFormat::time
           : has("%")      ? NumberFormat::percentage
           : has("/")      ? NumberFormat::fraction
                           : NumberFormat::plain;
}

NumberFormat built_in_format(int id) {
    const auto within = [&](int low, int high) { return id >= low && id <= high; };
    return within(14, 17) || id == 22 || within(27, 36) || within(50, 58) ? NumberFormat::date
           : within(18, 21) || within(45, 47)                             ? NumberFormat::time
           : within(9, 10)                                                ? NumberFormat::percentage
           : within(12, 13)                                               ? NumberFormat::fraction
                                                                          : NumberFormat::plain;
}

// By a cell's style.
std::vector<NumberFormat> number_formats(const XmlNode& styles) {
    std::map<std::string_view, NumberFormat> own;
    for (const XmlNode* format : styles.first("numFmts").all("numFmt"))
        own[format->attribute("numFmtId")] = format_of_code(format->attribute("formatCode"));
    std::vector<NumberFormat> formats;
    for (const XmlNode* style : styles.first("cellXfs").all("xf")) {
        const std::string_view id = style->attribute("numFmtId");
        formats.push_back(own.contains(id) ? own[id] : built_in_format(parse_number<int>(id).value_or(0)));
    }
    return formats;
}

// Of a reference such as AB12.
std::size_t column_of(std::string_view reference) {
    std::size_t column = 0;
    for (const char letter : reference.substr(0, reference.find_first_of("0123456789")))
        column = column * 26 + (letter - 'A' + 1);
    return column - 1;
}

class XlsxReader {
  public:
    XlsxReader(const XmlNode& workbook, WorkbookReader& reader) : reader_(reader) {
        const std::string_view from_1904 = workbook.first("workbookPr").attribute("date1904");
        if (from_1904 == "1" || from_1904 == "true")
            day_zero_ = std::chrono::year(1904) / 1 / 1;
        const XmlNode links = reader.part("xl/_rels/workbook.xml.rels");
        std::map<std::string, fs::path> by_type;
        for (const XmlNode* link : links.all("Relationship")) {
            const fs::path part =
                (fs::path("/xl") / link->attribute("Target")).lexically_normal().relative_path();
            parts_[std::string(link->attribute("Id"))] = part;
            by_type[fs::path(link->attribute("Type")).filename()] = part;
        }
        formats_ = number_formats(reader.part(by_type["styles"]));
        const XmlNode strings = reader.part(by_type["sharedStrings"]);
        for (const XmlNode* item : strings.all("si"))
            strings_.push_back(rich_text(*item));
    }

    void read_sheet(const XmlNode& entry) {
        const auto link = std::ranges::find_if(
            entry.attributes, [](const auto& attribute) { return attribute.first.ends_with(":id"); });
        const XmlNode sheet = reader_.part(link == entry.attributes.end() ? "" : parts_[link->second]);
        if (sheet.name.empty())
            reader_.refuse("a sheet is missing");
        reader_.start_sheet(entry.attribute("name"));
        std::size_t number = 0;
        for (const XmlNode* row : sheet.first("sheetData").all("row")) {
            number = parse_number<std::size_t>(row->attribute("r")).value_or(number + 1);
            std::size_t column = 0;
            for (const XmlNode* cell : row->all("c")) {
                column = cell->attribute("r").empty() ? column : column_of(cell->attribute("r"));
                reader_.add_cell(number, column++, content_of(*cell));
            }
        }
    }

  private:
    SheetCell content_of(const XmlNode& cell) const {
        const std::string_view type = cell.attribute("t");
        const std::string value = cell.first("v").own_text();
        if (type == "inlineStr")
            return {rich_text(cell.first("is"))};
        if (type == "str")
            return {without_escapes(value)};
        if (value.empty() && !cell.first("f").name.empty())
            return {'=' + cell.first("f").own_text(), "the uncalculated formula"};
        if (value.empty())
            return {};
        if (type == "s") {
            const std::size_t index = parse_number<std::size_t>(value).value_or(strings_.size());
            if (index >= strings_.size())
                reader_.refuse("a cell's text is missing");
            return {strings_[index]};
        }
        if (type == "b")
            return {value == "0" ? "false" : "true"};
        if (type == "e" || type == "d")
            return {value, type == "e" ? "the error" : "the date"};
        const std::size_t style = parse_number<std::size_t>(cell.attribute("s")).value_or(0);
        return formatted_number(value, style < formats_.size() ? formats_[style] : NumberFormat::plain);
    }

    SheetCell formatted_number(std::string_view stored, NumberFormat format) const {
        constexpr double last_day = 3e6; // after the year 9999
        const double number = parse_number<double>(stored).value_or(NAN);
        if (format == NumberFormat::plain || !(std::abs(number) < last_day))
            return number_cell(stored);
        if (format == NumberFormat::percentage)
            return {fmt::format("{:g}%", number * 100), "the percentage"};
        if (format == NumberFormat::fraction)
            return {fmt::format("{:g}", number), "the fraction"};
        const long minutes = std::lround(number * 24 * 60);
        if (format == NumberFormat::time)
            return {fmt::format("{}:{:02}", minutes / 60, minutes % 60), "the time"};
        const std::chrono::year_month_day date(day_zero_ + std::chrono::days(static_cast<int>(number)));
        return {fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                            static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day())),
                "the date"};
    }

    WorkbookReader& reader_;
    std::chrono::sys_days day_zero_ = std::chrono::year(1899) / 12 / 30;
    std::map<std::string, fs::path> parts_; // by the id of their link
    std::vector<NumberFormat> formats_;
    std::vector<std::string> strings_;
};

} // namespace

void read_xlsx(const XmlNode& workbook, WorkbookReader& reader) {
    constexpr std::size_t most_sheets = 100;
    const std::vector<const XmlNode*> sheets = workbook.first("sheets").all("sheet");
    if (sheets.size() > most_sheets)
        reader.refuse(fmt::format("it has more than {} sheets", most_sheets));
    XlsxReader xlsx(workbook, reader);
    for (const XmlNode* sheet : sheets)
        if (const std::string_view state = sheet->attribute("state"); state.empty() || state == "visible")
            xlsx.read_sheet(*sheet);
}

} // namespace pest
