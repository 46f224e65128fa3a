// OpenDocument (OASIS, version 1.3, part 3).
#include "suites/spreadsheet.hpp"

#include <set>

namespace pest {
namespace {

std::size_t repeats(const XmlNode& node, std::string_view attribute) {
    return parse_number<std::uint32_t>(node.attribute(attribute)).value_or(1);
}

void append_paragraph(const XmlNode& paragraph, WorkbookReader& reader, std::string& text) {
    for (const XmlNode& node : paragraph.children) {
        if (node.name == "s") {
            reader.spend(repeats(node, "text:c"));
            text.append(repeats(node, "text:c"), ' ');
        } else if (node.name == "tab" || node.name == "line-break") {
            text += node.name == "tab" ? '\t' : '\n';
        } else if (node.name != "annotation") {
            text += node.text;
            append_paragraph(node, reader, text); // a span or a link
        }
    }
}

SheetCell ods_cell(const XmlNode& cell, WorkbookReader& reader) {
    std::string shown;
    for (const XmlNode* paragraph : cell.all("p")) {
        append_paragraph(*paragraph, reader, shown);
        shown += '\n';
    }
    if (!shown.empty())
        shown.pop_back();
    const std::string_view type = cell.attribute("office:value-type");
    if (cell.attribute("calcext:value-type") == "error")
        return {shown, "the error"};
    if (type == "date" || type == "time" || type == "percentage")
        return {shown, "the " + std::string(type)};
    if (type == "boolean")
        return {std::string(cell.attribute("office:boolean-value"))};
    if (type == "float" && (shown == "TRUE" || shown == "FALSE")) // as LibreOffice converts one from .xlsx
        return {lower_case(shown)};
    if (type == "float" && shown.find('/') != shown.npos)
        return {shown, "the fraction"};
    if (type == "float" || type == "currency")
        return number_cell(cell.attribute("office:value"));
    return {shown};
}

void read_ods_row(const XmlNode& row, std::size_t number, WorkbookReader& reader) {
    std::vector<std::pair<std::size_t, SheetCell>> cells; // by column
    std::size_t column = 0;
    for (const XmlNode& node : row.children) {
        if (!node.name.ends_with("table-cell"))
            continue;
        const SheetCell cell = node.name == "table-cell" ? ods_cell(node, reader) : SheetCell(); // or covered
        const std::size_t count = repeats(node, "table:number-columns-repeated");
        for (std::size_t copy = 0; copy < count && !cell.text.empty(); ++copy) {
            reader.add_cell(number, column + copy, cell);
            cells.emplace_back(column + copy, cell);
        }
        column += count;
    }
    const std::size_t count = repeats(row, "table:number-rows-repeated");
    for (std::size_t copy = 1; copy < count && !cells.empty(); ++copy)
        for (const auto& [at, cell] : cells)
            reader.add_cell(number + copy, at, cell);
}

// Rows may be in groups, and groups in groups.
void read_ods_rows(const XmlNode& parent, std::size_t& number, WorkbookReader& reader) {
    for (const XmlNode& node : parent.children) {
        if (node.name == "table-row") {
            read_ods_row(node, number, reader);
            number += repeats(node, "table:number-rows-repeated");
        } else if (node.name == "table-header-rows" || node.name == "table-row-group" ||
                   node.name == "table-rows") {
            read_ods_rows(node, number, reader);
        }
    }
}

} // namespace

void read_ods(const XmlNode& content, WorkbookReader& reader) {
    std::set<std::string_view> hidden_styles;
    for (const XmlNode* style : content.first("automatic-styles").all("style"))
        if (style->first("table-properties").attribute("table:display") == "false")
            hidden_styles.insert(style->attribute("style:name"));
    for (const XmlNode* table : content.first("body").first("spreadsheet").all("table")) {
        if (hidden_styles.contains(table->attribute("table:style-name")))
            continue;
        reader.start_sheet(table->attribute("table:name"));
        std::size_t number = 1;
        read_ods_rows(*table, number, reader);
    }
}

} // namespace pest
