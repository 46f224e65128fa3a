#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/views/output.hpp"
#include "cli/views/study_output.hpp"
#include "report/study_tables.hpp"

namespace pest {
namespace {

// Where a name has both shapes, people get the one for a page and programs the one with a fact a row.
void print_study_table(const Figures& figures, const std::string& name, Format format) {
    std::map<std::string, Table> tables;
    for (const bool paper : {for_people(format), !for_people(format)})
        for (StudyTable& table : paper ? paper_tables(figures) : data_tables(figures))
            tables.emplace(table.name, std::move(table.table));
    std::vector<std::string> names;
    names.reserve(tables.size());
    for (const auto& [known, table] : tables)
        names.push_back(known);
    if (!tables.contains(name))
        fail("no table \"{}\"{}", name, did_you_mean(name, names));
    print(tables.at(name), format);
}

int run_tables(const Arguments& arguments) {
    const std::string& folder = arguments.operands[0];
    if (arguments.operands.size() == 1)
        conclude_study(folder, arguments.text("out").value_or(folder), arguments.format());
    else if (arguments.has("out"))
        fail("--out takes every table; to save just {}, redirect it with >", arguments.operands[1]);
    else
        print_study_table(figures_of(load_study(folder)), arguments.operands[1], arguments.format());
    return 0;
}

const RegisterCommand tables_command(
    {.name = "tables",
     .summary = "Redo a comparison's tables from its result folder alone",
     .description =
         "Runs no test and needs no module. It saves each table that is missing and prints the summary, or "
         "prints the one table named.",
     .operands = {"DIR", "[TABLE]"},
     .options = {{"out", "DIR", "where to save the tables (default: the result folder)"}, format_option()},
     .examples = {{"pest tables study --out paper", "every table again, in paper/"},
                  {"pest tables study categories --format markdown", "kills by fault category"}},
     .run = run_tables});

} // namespace
} // namespace pest
