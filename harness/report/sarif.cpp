#include "report/sarif.hpp"

#include "base/installation.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cctype>

namespace pest {
namespace {

std::string uri_path(const fs::path& path) {
    std::string uri;
    for (const unsigned char byte : path.generic_string())
        uri += std::isalnum(byte) != 0 || std::string_view("-._~/").find(static_cast<char>(byte)) != uri.npos
                   ? std::string(1, static_cast<char>(byte))
                   : fmt::format("%{:02X}", byte);
    return uri;
}

// Brackets would start a link, and braces a placeholder.
std::string sarif_message(std::string_view text) {
    std::string escaped;
    for (const char character : text) {
        if (character == '[' || character == ']' || character == '\\')
            escaped += '\\';
        escaped.append(character == '{' || character == '}' ? 2 : 1, character);
    }
    return fmt::format(R"({{"text": {}}})", json_string(escaped));
}

// Columns count code points, and a byte-order mark is none.
std::string sarif_region(std::string_view source, std::size_t begin, std::size_t end) {
    const auto position = [&](std::size_t offset) {
        const std::string_view before = without_bom(source.substr(0, offset));
        const std::string_view line = before.substr(before.rfind('\n') + 1);
        const auto starts_character = [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; };
        return std::pair(std::ranges::count(before, '\n') + 1,
                         std::ranges::count_if(line, starts_character) + 1);
    };
    const auto [line, column] = position(begin);
    const auto [end_line, end_column] = position(end);
    return fmt::format(R"({{"startLine": {}, "startColumn": {}, "endLine": {}, "endColumn": {}}})", line,
                       column, end_line, end_column);
}

std::string sarif_fix(const SourceFile& source, const std::string& artifact, const Assertion& assertion) {
    std::vector<Insertion> insertions = assertion_insertions(source.text, assertion);
    if (const auto header = assert_header_insertion(source))
        insertions.insert(insertions.begin(), *header);
    std::vector<std::string> replacements;
    replacements.reserve(insertions.size());
    for (const Insertion& insertion : insertions)
        replacements.push_back(fmt::format(R"({{"deletedRegion": {}, "insertedContent": {{"text": {}}}}})",
                                           sarif_region(source.text, insertion.at, insertion.at),
                                           json_string(insertion.text)));
    return fmt::format(R"(, "fixes": [{{"description": {{"text": "Add the assertion"}}, )"
                       R"("artifactChanges": [{{"artifactLocation": {}, "replacements": [{}]}}]}}])",
                       artifact, join(replacements, ", "));
}

std::string sarif_result(const Metamutant& metamutant, const Proposal& proposal, std::size_t rank,
                         const fs::path& root) {
    const Advice& advice = proposal.advice;
    const SourceSpan& span = metamutant.locations[advice.location].span;
    const SourceFile& source = metamutant.sources[span.file];
    const std::string artifact = fmt::format(R"({{"uri": "{}", "uriBaseId": "SRCROOT"}})",
                                             uri_path(source.path.lexically_relative(root)));
    const std::string action = proposal.candidate
                                   ? "Candidate assert(" + proposal.candidate->assertion.predicate + ")"
                               : advice.kind == AdviceKind::test ? "Add a test"
                                                                 : "Inspect this";
    return fmt::format(
        R"(      {{"ruleId": "{}", "ruleIndex": {}, "level": "note", "message": {}, "properties": {{"rank": {}}}, )"
        R"("locations": [{{"physicalLocation": {{"artifactLocation": {}, "region": {}}}}}]{}}})",
        name_of(advice.kind), static_cast<int>(advice.kind),
        sarif_message(action + ": " + advice.reason + "."), rank, artifact,
        sarif_region(source.text, span.begin, span.end),
        proposal.candidate ? sarif_fix(source, artifact, proposal.candidate->assertion) : "");
}

} // namespace

std::string sarif_report(const Metamutant& metamutant, const std::vector<Proposal>& proposals,
                         const fs::path& root) {
    std::vector<std::string> results;
    results.reserve(proposals.size());
    for (const Proposal& proposal : proposals)
        results.push_back(sarif_result(metamutant, proposal, results.size() + 1, root));
    return fmt::format(R"({} "version": "{}", "rules": [
      {{"id": "test", "shortDescription": {{"text": "No test reaches this code."}}}},
      {{"id": "assert", "shortDescription": {{"text": "The answer hides wrong values here; an assertion would show some."}}}},
      {{"id": "inspect", "shortDescription": {{"text": "The answer hides faults here, and no assertion helps."}}}}
    ]}}}},
    "originalUriBaseIds": {{"SRCROOT": {{"uri": "file://{}"}}}},
    "columnKind": "unicodeCodePoints",
    "results": [
{}
    ]
  }}]
}}
)",
                       sarif_opening, pest_version(), uri_path(root / ""), join(results, ",\n"));
}

} // namespace pest
