#include "experiment/instrumented.hpp"

#include "base/installation.hpp"
#include "experiment/feedback_probe/area.hpp"
#include "instrument/feedback_pass/protocol.hpp"

#include <elf.h>
#include <sstream>

namespace pest {
namespace {

template <class Record> Record elf_record(std::string_view file, std::size_t offset) {
    Record record{};
    file.substr(offset).copy(reinterpret_cast<char*>(&record), sizeof record);
    return record;
}

std::string_view elf_section(std::string_view file, std::string_view name) {
    const auto header = elf_record<Elf64_Ehdr>(file, 0);
    const auto section = [&](std::size_t number) {
        return elf_record<Elf64_Shdr>(file, header.e_shoff + number * header.e_shentsize);
    };
    const std::string_view names = file.substr(section(header.e_shstrndx).sh_offset);
    for (std::size_t number = 0; number < header.e_shnum; ++number)
        if (names.substr(section(number).sh_name).data() == name)
            return file.substr(section(number).sh_offset, section(number).sh_size);
    return {};
}

std::vector<Branch> parse_branch_table(std::string_view table) {
    std::vector<Branch> branches;
    std::istringstream fields{std::string(table)};
    for (std::string field; std::getline(fields, field, '\0');) {
        const auto first = static_cast<std::uint32_t>(branches.size());
        for (auto left = std::stoul(field); left > 0; --left) {
            Branch& branch = branches.emplace_back();
            std::getline(fields, branch.file, '\0');
            std::getline(fields, field, '\0');
            std::istringstream numbers(field);
            numbers >> branch.line;
            for (std::uint32_t outcome = 0; numbers >> outcome;)
                branch.controls.push_back(2 * first + outcome);
        }
    }
    return branches;
}

} // namespace

Instrumented build_instrumented(const Module& module, const Program& program) {
    BuildOptions options;
    options.flags = {"-gline-tables-only", "-fpass-plugin=" + tool_path("feedback_pass.so").string()};
    options.objects = {tool_path("feedback_probe.o")};
    Instrumented built{build_subject(module, program, options)};
    const std::string executable = read_file(built.subject.executable);
    built.branches = parse_branch_table(elf_section(executable, PEST_BRANCHES_SECTION));
    built.operations = elf_section(executable, PEST_SPREADS_SECTION).size() / sizeof(std::uint64_t);
    if (const std::size_t size = built.branches.size() + built.operations;
        size > feedback::Area::max_branches)
        fail("{} has {} branches and operations, and white-box strategies follow at most {}; use a black-box "
             "strategy",
             program.files.front().path.string(), size, feedback::Area::max_branches);
    return built;
}

} // namespace pest
