// Which of the oracle's locations a variant changes, by comparing their tokens.
#include "mutation/metamutant.hpp"

#include "base/diff.hpp"
#include "corpus/c_tokens.hpp"

#include <algorithm>
#include <set>

namespace pest {
namespace {

// A variant that changes more than a third of the tokens, and more than a few, is a rewrite.
constexpr std::size_t rewritten_part = 3;
constexpr std::size_t few_tokens = 24;

// The entry point has one name in both.
struct SourceTokens {
    std::vector<std::string_view> texts;
    std::vector<std::size_t> offsets;

    SourceTokens(std::string_view source, std::string_view entry_point) : texts(c_tokens(source)) {
        for (std::string_view& text : texts) {
            offsets.push_back(text.data() - source.data());
            if (text == entry_point)
                text = "oracle";
        }
    }
};

// Tokens [first, last) of the oracle are replaced; none for an insertion before `first`.
struct TokenChange {
    std::size_t first;
    std::size_t last;
};

std::vector<TokenChange> token_changes(const SourceTokens& before, const SourceTokens& after) {
    auto common = common_items(before.texts, after.texts);
    const std::size_t tokens = before.texts.size() + after.texts.size();
    if (const std::size_t edits = tokens - 2 * common.size();
        edits > few_tokens && edits > tokens / rewritten_part)
        return {};
    common.emplace(common.begin(), before.texts.size(), after.texts.size());
    std::vector<TokenChange> changes;
    for (std::pair<int, int> next{0, 0}; !common.empty(); common.pop_back()) {
        if (common.back() != next)
            changes.push_back(
                {static_cast<std::size_t>(next.first), static_cast<std::size_t>(common.back().first)});
        next = {common.back().first + 1, common.back().second + 1};
    }
    return changes;
}

void add_changed_locations(const Metamutant& oracle, std::size_t file, const SourceTokens& tokens,
                           TokenChange change, std::set<std::size_t>& found) {
    if (change.first == tokens.texts.size())
        return;
    const std::size_t begin = tokens.offsets[change.first];
    const bool inserted = change.first == change.last;
    const std::size_t last = inserted ? begin : tokens.offsets[change.last - 1];
    // Text put before the `;` or `)` that ends a location extends that location.
    const bool extends = inserted && change.first > 0 &&
                         std::string_view(";),").find(tokens.texts[change.first]) != std::string_view::npos;
    const std::size_t from = extends ? tokens.offsets[change.first - 1] : begin;
    std::vector<std::size_t> touched;
    std::optional<std::size_t> next;
    for (std::size_t index = 0; index < oracle.locations.size(); ++index) {
        const SourceSpan& span = oracle.locations[index].span;
        const SourceSpan& function = oracle.functions[oracle.locations[index].function].span;
        if (span.file != file)
            continue;
        if (span.begin <= last && from < span.end) {
            // A location inside another, as in a lambda, stands for it.
            if (!touched.empty() && span.begin <= from && last < span.end)
                touched.clear();
            touched.push_back(index);
        } else if (!next && span.begin > last && function.begin < begin &&
                   oracle.locations[index].skipped.empty()) {
            next = index;
        }
    }
    found.insert(touched.begin(), touched.end());
    if (touched.empty() && next)
        found.insert(*next);
}

} // namespace

std::vector<std::size_t> variant_locations(const Metamutant& oracle, const Module& module,
                                           const Variant& variant) {
    std::set<std::size_t> found;
    if (variant.at) {
        for (std::size_t index = 0; index < oracle.locations.size(); ++index)
            if (const SourceSpan& span = oracle.locations[index].span;
                span.file == 0 && span.line == *variant.at)
                found.insert(index);
        for (std::size_t index = oracle.locations.size(); found.empty() && index-- > 0;)
            if (const SourceSpan& span = oracle.locations[index].span;
                span.file == 0 && span.line <= *variant.at && *variant.at <= span.end_line)
                found.insert(index);
        return {found.begin(), found.end()};
    }
    const Program changed = variant_program(module, variant);
    for (std::size_t file = 0; file < oracle.sources.size(); ++file) {
        const SourceFile& source = oracle.sources[file];
        const SourceFile* counterpart =
            source.path == oracle.program.files.front().path ? &changed.files.front() : nullptr;
        for (const std::vector<SourceFile>* files : {&changed.files, &changed.headers})
            for (const SourceFile& other : *files)
                if (!counterpart && other.path.filename() == source.path.filename())
                    counterpart = &other;
        if (!counterpart)
            continue;
        const SourceTokens before(source.text, oracle.program.function);
        for (const TokenChange change :
             token_changes(before, SourceTokens(counterpart->text, changed.function)))
            add_changed_locations(oracle, file, before, change, found);
    }
    return {found.begin(), found.end()};
}

} // namespace pest
