#include "report/sarif.hpp"

#include "base/installation.hpp"
#include "base/text.hpp"
#include "report/json.hpp"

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
OrderedJson sarif_message(std::string_view text) {
    std::string escaped;
    for (const char character : text) {
        if (character == '[' || character == ']' || character == '\\')
            escaped += '\\';
        escaped.append(character == '{' || character == '}' ? 2 : 1, character);
    }
    return {{"text", escaped}};
}

// Columns count code points, and a byte-order mark is none.
OrderedJson sarif_region(std::string_view source, std::size_t begin, std::size_t end) {
    const auto position = [&](std::size_t offset) {
        const std::string_view before = without_bom(source.substr(0, offset));
        const std::string_view line = before.substr(before.rfind('\n') + 1);
        const auto starts_character = [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; };
        return std::pair(std::ranges::count(before, '\n') + 1,
                         std::ranges::count_if(line, starts_character) + 1);
    };
    const auto [line, column] = position(begin);
    const auto [end_line, end_column] = position(end);
    return {{"startLine", line}, {"startColumn", column}, {"endLine", end_line}, {"endColumn", end_column}};
}

OrderedJson sarif_fix(const SourceFile& source, const OrderedJson& artifact, const Assertion& assertion) {
    std::vector<Insertion> insertions = assertion_insertions(source.text, assertion);
    if (const auto header = assert_header_insertion(source))
        insertions.insert(insertions.begin(), *header);
    OrderedJson fix{{"description", sarif_message("Add the assertion")}};
    OrderedJson& change = fix["artifactChanges"][0] = {{"artifactLocation", artifact}};
    for (const Insertion& insertion : insertions)
        change["replacements"].push_back(
            {{"deletedRegion", sarif_region(source.text, insertion.at, insertion.at)},
             {"insertedContent", {{"text", insertion.text}}}});
    return fix;
}

OrderedJson sarif_result(const Metamutant& metamutant, const Proposal& proposal, std::size_t rank,
                         const fs::path& root) {
    const Advice& advice = proposal.advice;
    const SourceSpan& span = metamutant.locations[advice.location].span;
    const SourceFile& source = metamutant.sources[span.file];
    const OrderedJson artifact{{"uri", uri_path(source.path.lexically_relative(root))},
                               {"uriBaseId", "SRCROOT"}};
    std::string action = advice.kind == AdviceKind::test ? "Add a test" : "Inspect this";
    if (proposal.candidate)
        action = "Candidate assert(" + proposal.candidate->assertion.predicate + ")";
    OrderedJson result{{"ruleId", name_of(advice.kind)},
                       {"ruleIndex", static_cast<int>(advice.kind)},
                       {"level", "note"},
                       {"message", sarif_message(action + ": " + advice.reason + ".")},
                       {"properties", {{"rank", rank}}}};
    result["locations"][0]["physicalLocation"] = {
        {"artifactLocation", artifact}, {"region", sarif_region(source.text, span.begin, span.end)}};
    if (proposal.candidate)
        result["fixes"][0] = sarif_fix(source, artifact, proposal.candidate->assertion);
    return result;
}

OrderedJson sarif_rule(AdviceKind kind, std::string_view description) {
    return {{"id", name_of(kind)}, {"shortDescription", sarif_message(description)}};
}

} // namespace

std::string sarif_report(const Metamutant& metamutant, const std::vector<Proposal>& proposals,
                         const fs::path& root) {
    OrderedJson log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
    OrderedJson& run = log["runs"][0];
    run["tool"]["driver"] = {{"name", "PEST"}, {"version", pest_version()}};
    run["tool"]["driver"]["rules"] = {
        sarif_rule(AdviceKind::test, "No test reaches this code."),
        sarif_rule(AdviceKind::assertion,
                   "The answer hides wrong values here; an assertion would show some."),
        sarif_rule(AdviceKind::inspect, "The answer hides faults here, and no assertion helps.")};
    run["originalUriBaseIds"]["SRCROOT"]["uri"] = "file://" + uri_path(root / "");
    run["columnKind"] = "unicodeCodePoints";
    OrderedJson& results = run["results"] = OrderedJson::array();
    for (const Proposal& proposal : proposals)
        results.push_back(sarif_result(metamutant, proposal, results.size() + 1, root));
    return json_document(log);
}

} // namespace pest
