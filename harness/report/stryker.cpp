#include "report/stryker.hpp"

#include "base/installation.hpp"
#include "base/text.hpp"

namespace pest {
namespace {

// Its readers count columns as JavaScript does, in UTF-16 units.
std::string stryker_position(std::string_view source, std::size_t offset, int line, int column) {
    std::size_t units = 1;
    for (const unsigned char byte : printable(source.substr(offset - (column - 1), column - 1), "\t\f\v"))
        units += byte >= 0xf0 ? 2 : byte < 0x80 || byte >= 0xc0 ? 1 : 0;
    return fmt::format(R"({{"line": {}, "column": {}}})", line, units);
}

std::string_view stryker_status(const MutantOutcome& outcome) {
    constexpr std::array names{"Killed", "Survived", "NoCoverage", "Ignored", "CompileError"};
    return outcome.verdict == Verdict::hang ? "Timeout" : names[static_cast<std::size_t>(outcome.status)];
}

std::string stryker_mutant(std::string_view source, const Mutant& mutant, const MutantOutcome& outcome) {
    const SourceSpan& span = mutant.span;
    const std::string reason =
        outcome.first_kill      ? fmt::format("{} on test {}", name_of(outcome.verdict), *outcome.first_kill)
        : outcome.proof.empty() ? ""
                                : "equivalent: " + outcome.proof;
    return fmt::format(
        R"(        {{"id": "{}", "mutatorName": "{}", "description": "Beizer class {}", "replacement": {}, )"
        R"("location": {{"start": {}, "end": {}}}, "status": "{}"{}}})",
        mutant.id, name_of(mutant.kind), mutant.fault_class, json_string(mutant.replacement),
        stryker_position(source, span.begin, span.line, span.column),
        stryker_position(source, span.end, span.end_line, span.end_column), stryker_status(outcome),
        reason.empty() ? "" : R"(, "statusReason": )" + json_string(reason));
}

} // namespace

std::string stryker_report(const Metamutant& metamutant, const MutationResult& result,
                           const std::vector<std::string>& names) {
    std::vector<std::string> files;
    for (std::size_t file = 0; file < metamutant.sources.size(); ++file) {
        const SourceFile& source = metamutant.sources[file];
        std::vector<std::string> mutants;
        for (std::size_t index = 0; index < metamutant.mutants.size(); ++index)
            if (metamutant.mutants[index].span.file == file)
                mutants.push_back(
                    stryker_mutant(source.text, metamutant.mutants[index], result.outcomes[index]));
        files.push_back(fmt::format("    {}: {{\n      \"language\": \"{}\",\n      \"source\": {},\n"
                                    "      \"mutants\": [\n{}\n      ]\n    }}",
                                    json_string(names[file]), is_c(source) ? "c" : "cpp",
                                    json_string(source.text), join(mutants, ",\n")));
    }
    return fmt::format(R"({{
  "schemaVersion": "2",
  "thresholds": {{"high": 80, "low": 60}},
  "framework": {{"name": "PEST", "version": "{}"}},
  "files": {{
{}
  }}
}}
)",
                       pest_version(), join(files, ",\n"));
}

} // namespace pest
