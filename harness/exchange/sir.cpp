#include "exchange/sir.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "corpus/module_files.hpp"
#include "corpus/program_files.hpp"
#include "suites/archive.hpp"
#include "suites/suite.hpp"

#include <algorithm>
#include <unordered_map>

namespace pest {
namespace {

// A blank line is a test with no arguments, except at the end.
std::vector<std::string_view> sir_lines(std::string_view text) {
    std::vector<std::string_view> lines = split_lines(without_bom(text));
    while (!lines.empty() && trim(lines.back()).empty())
        lines.pop_back();
    return lines;
}

// SIR runs a program in a folder beside inputs/, but writes the file after < relative to inputs/ itself.
std::string line_beside_inputs(std::string_view line) {
    std::string input_file;
    const ProgramTest test = parse_test_line(line, input_file);
    if (!test.problem.empty())
        return std::string(line);
    if (input_file.empty())
        return test.arguments.empty() ? "< /dev/null" : std::string(line);
    const std::string arguments = pack(test);
    return fmt::format("{}{}< {}", arguments, arguments.empty() ? "" : " ",
                       shell_word(("../inputs" / fs::path(input_file)).lexically_normal().string()));
}

std::vector<NamedFile> sir_family(const fs::path& path) {
    if (!fs::is_directory(path))
        return read_archive(path);
    std::vector<NamedFile> files;
    for (const fs::path& file : files_below(path))
        files.push_back({file.lexically_relative(path), read_file(file)});
    return files;
}

} // namespace

SirProgram find_sir_program(const fs::path& folder) {
    if (!fs::is_directory(folder))
        fail("{}: no such folder", folder.string());
    const auto part = [&](const char* name) {
        if (!fs::exists(folder / name))
            fail(
                "{}: not a program in SIR's layout, as it has no {}; name one program's folder, such as tcas",
                folder.string(), name);
        return folder / name;
    };
    SirProgram program{folder, part("source.alt/source.orig"),
                       natural_entries(part("versions.alt/versions.orig")), part("testplans.alt/universe")};
    std::erase_if(program.versions,
                  [](const fs::path& path) { return !fs::is_directory(path) || is_stray_file(path); });
    return program;
}

std::vector<std::size_t> store_sir_universe(const SirProgram& program, const fs::path& module_folder) {
    const std::string text = read_file(program.universe);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        fail("{}:1: the file is UTF-16; save it as UTF-8", program.universe.string());
    Tests tests;
    std::vector<std::size_t> lacking;
    for (const std::string_view line : sir_lines(text)) {
        if (line.starts_with("-P["))
            fail("{}:{}: this universe is written for SIR's script generator; PEST reads a line of "
                 "arguments, with an optional < file",
                 program.universe.string(), tests.size() + 1);
        const std::string packed = packed_line(line_beside_inputs(line), program.folder / "source.alt");
        tests.add(packed);
        const ProgramTest test = unpack(packed);
        const auto is_absent = [&](const std::string& argument) {
            const auto is_it = [&](const ProgramTest::File& file) { return file.name == argument; };
            return argument.starts_with("../inputs/") &&
                   std::none_of(test.files.begin(), test.files.end(), is_it);
        };
        if (std::any_of(test.arguments.begin(), test.arguments.end(), is_absent))
            lacking.push_back(tests.size());
    }
    write_suite(module_folder / "suites/universe.jsonl", tests, true);
    return lacking;
}

SirPlans store_sir_plans(const SirProgram& program, const fs::path& module_folder) {
    SirPlans plans;
    std::unordered_map<std::string, std::string> rewritten; // the suites draw on the same few lines
    for (const fs::path& path : natural_entries(program.universe.parent_path())) {
        std::string family = path.filename();
        const std::size_t ending = std::min(family.rfind(".tar"), family.rfind(".tgz"));
        if (is_stray_file(path) || (!fs::is_directory(path) && ending == family.npos))
            continue;
        family = family.substr(0, ending);
        // SIR's own users unpack an archive beside it.
        if (plans.suites.contains(family) || family == "inputs")
            continue;
        std::vector<NamedFile> files;
        try {
            files = sir_family(path);
        } catch (const Error& error) {
            plans.problems.emplace_back(error.what());
        }
        for (const NamedFile& file : files) {
            if (!file.name.filename().native().starts_with("suite"))
                continue;
            std::string suite;
            for (const std::string_view line : sir_lines(file.bytes)) {
                const auto [known, is_new] = rewritten.try_emplace(std::string(line));
                if (is_new)
                    known->second = line_beside_inputs(line);
                suite.append(known->second) += '\n';
            }
            write_file(module_folder / "plans" / family / file.name.filename(), suite);
            ++plans.suites[family];
        }
    }
    if (!plans.suites.empty())
        for (const fs::path& file : files_below(program.folder / "inputs"))
            write_file(module_folder / "plans" / file.lexically_relative(program.folder), read_file(file));
    return plans;
}

// After the counts and a copy of the universe come "unitestN:", and under each "vM:" with 0 or 1 on the next
// line.
FaultMatrix parse_fault_matrix(std::string_view text, const std::string& file_name) {
    const std::vector<std::string_view> lines = sir_lines(text);
    const auto first = std::find_if(lines.begin(), lines.end(),
                                    [](std::string_view line) { return trim(line) == "unitest0:"; });
    if (first == lines.end())
        fail("{}: not a fault matrix, as it has no line \"unitest0:\"", file_name);
    FaultMatrix matrix;
    std::set<std::size_t> tests; // they need not come in order
    std::size_t test = 0;
    std::size_t cells = 0;
    for (std::size_t at = first - lines.begin(); at < lines.size(); ++at) {
        const std::string_view label = trim(lines[at]);
        if (label.starts_with("unitest")) {
            const auto number = parse_number<std::size_t>(trim(label.substr(7), ":"));
            if (!number || !tests.insert(*number).second)
                fail("{}:{}: expected the number of a new test", file_name, at + 1);
            test = *number;
            continue;
        }
        const std::string_view value = at + 1 < lines.size() ? trim(lines[at + 1]) : "";
        if (!label.ends_with(':') || (value != "0" && value != "1"))
            fail("{}:{}: expected the next test, or a version and then 0 or 1", file_name, at + 1);
        std::set<std::size_t>& kills = matrix.kills[std::string(label.substr(0, label.size() - 1))];
        if (value == "1")
            kills.insert(test);
        ++cells;
        ++at;
    }
    matrix.tests = *tests.rbegin() + 1;
    if (matrix.tests != tests.size() || cells != matrix.tests * matrix.kills.size())
        fail("{}: has {} cells for {} tests and {} versions", file_name, cells, matrix.tests,
             matrix.kills.size());
    return matrix;
}

} // namespace pest
