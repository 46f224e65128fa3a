#include "report/report.hpp"

#include "base/installation.hpp"
#include "base/text.hpp"
#include "report/page_tables.hpp"

#include <zlib.h>

namespace pest {
namespace {

constexpr std::string_view page_opening = "<!doctype html>\n<!-- A PEST report -->";
constexpr std::string_view page_tables_mark = "<!-- tables -->";

fs::path blank_page() { return data_folder() / "page.html"; }

std::string deflated(const std::string& bytes) {
    uLongf size = compressBound(bytes.size());
    std::string packed(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                 bytes.size()) != Z_OK)
        throw std::bad_alloc();
    packed.resize(size);
    return packed;
}

std::vector<Taxonomy> taxonomies_to_show(const Taxonomy& first) {
    std::vector<Taxonomy> taxonomies{first.name.empty() ? load_taxonomy() : first};
    for (const std::string& name : built_in_taxonomies())
        if (name != taxonomies.front().name)
            taxonomies.push_back(load_taxonomy(name));
    return taxonomies;
}

} // namespace

Table table_with(std::initializer_list<const char*> columns) {
    Table table;
    for (const char* name : columns)
        table.columns.push_back({name});
    return table;
}

Table::Cell quoted_p(const Correlation& fit) {
    return can_be_significant(fit.least_p) ? fit.p : Table::Cell();
}

void check_report_file(const fs::path& file) {
    if (!fs::exists(blank_page()))
        fail(
            "this PEST was built without its web page, which needs npm; install npm, then run: cmake --build "
            "build --target pest_page");
    if (!file.has_filename() || fs::is_directory(file))
        fail("\"{}\" is no name for the page; give a file, such as report.html", file.string());
    if (fs::exists(file) &&
        !(fs::is_regular_file(file) && (fs::is_empty(file) || read_file(file).starts_with(page_opening))))
        fail("{} is there already, and is not a PEST report; choose another name", file.string());
}

void write_report(const fs::path& file, const Report& report) {
    check_report_file(file);
    PageTables tables{{"about", table_with({"version", "seed"})}};
    tables["about"].add({pest_version(), std::to_string(report.seed)});
    const std::vector<Taxonomy> taxonomies = taxonomies_to_show(report.taxonomy);
    add_corpus_tables(tables, report.modules, taxonomies);
    add_kill_tables(tables, report.modules, taxonomies);
    add_source_tables(tables, report.sources);
    add_study_tables(tables, report.studies);

    // In Base64 no text of a user's can be taken for markup, and the page unpacks only the tables in view.
    std::string elements;
    for (const auto& [name, table] : tables)
        elements += fmt::format("<script type=\"text/plain\" id=\"table/{}\">{}</script>\n", name,
                                to_base64(deflated(render(table, Format::json))));
    std::string page = read_file(blank_page());
    write_file(file, page.replace(page.find(page_tables_mark), page_tables_mark.size(), elements));
}

} // namespace pest
