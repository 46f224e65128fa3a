// Which of the oracle's locations a variant changes, by comparing their tokens.
#include "mutation/metamutant.hpp"

#include "base/diff.hpp"
#include "corpus/c_tokens.hpp"

#include <algorithm>
#include <cctype>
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

// What the declaration or macro around a token may be called, the likeliest first.
std::vector<std::string_view> declared_names(std::string_view source, const SourceTokens& tokens,
                                             std::size_t at) {
    const std::vector<std::string_view>& texts = tokens.texts;
    const auto is_name = [&](std::size_t token) {
        return std::isalpha(static_cast<unsigned char>(texts[token].front())) != 0 ||
               texts[token].front() == '_';
    };
    std::vector<std::string_view> names;
    const std::size_t line_start = source.rfind('\n', tokens.offsets[at]) + 1;
    for (std::size_t token = std::max<std::size_t>(at, 1) - 1; token > 0 && texts[token] != ";"; --token) {
        if (texts[token - 1] == "define" && tokens.offsets[token] >= line_start)
            return {texts[token]};
        if ((texts[token] == "=" || texts[token] == "[") && is_name(token - 1))
            names.push_back(texts[token - 1]);
    }
    for (std::size_t token = at; token + 1 < texts.size() && texts[token] != ";"; ++token)
        if (is_name(token) && std::string_view("={[(;,}").find(texts[token + 1]) != std::string_view::npos)
            names.push_back(texts[token]);
    return names;
}

std::vector<std::size_t> locations_at(const Metamutant& oracle, std::size_t file, const SourceTokens& tokens,
                                      TokenChange change) {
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
    if (touched.empty() && next)
        touched.push_back(*next);
    return touched;
}

// A change to a constant, a table, a member or a macro acts where its name is used, so such names are
// followed.
class ChangedLocations {
  public:
    explicit ChangedLocations(const Metamutant& oracle) : oracle_(oracle) {
        tokens_.reserve(oracle.sources.size());
        for (const SourceFile& source : oracle.sources)
            tokens_.emplace_back(source.text, oracle.program.function);
    }

    const SourceTokens& tokens(std::size_t file) const { return tokens_[file]; }
    std::vector<std::size_t> all() const { return {found_.begin(), found_.end()}; }

    void add(std::size_t file, TokenChange change) {
        if (change.first == tokens_[file].texts.size())
            return;
        const std::vector<std::size_t> touched = locations_at(oracle_, file, tokens_[file], change);
        found_.insert(touched.begin(), touched.end());
        if (std::ranges::any_of(touched,
                                [&](auto index) { return oracle_.locations[index].skipped.empty(); }))
            return;
        for (const std::string_view name : names_at(file, change.first, touched))
            if (!followed_.insert(name).second || add_uses(name))
                return;
    }

  private:
    std::vector<std::string_view> names_at(std::size_t file, std::size_t token,
                                           const std::vector<std::size_t>& skipped) const {
        if (skipped.empty())
            return declared_names(oracle_.sources[file].text, tokens_[file], token);
        const Location& location = oracle_.locations[skipped.front()];
        if (location.skipped == compile_time_reason)
            return {unqualified(oracle_.functions[location.function].name)};
        std::vector<std::string_view> names =
            c_tokens(location.text); // an initialiser starts with its variable
        names.resize(std::min<std::size_t>(names.size(), 1));
        return names;
    }

    // Whether there is any beside its declaration.
    bool add_uses(std::string_view name) {
        std::size_t mentions = 0;
        for (std::size_t file = 0; file < tokens_.size(); ++file) {
            for (std::size_t token = 0; token < tokens_[file].texts.size(); ++token) {
                if (tokens_[file].texts[token] == name) {
                    ++mentions;
                    add(file, {token, token + 1});
                }
            }
        }
        return mentions > 1;
    }

    const Metamutant& oracle_;
    std::vector<SourceTokens> tokens_; // by source
    std::set<std::size_t> found_;
    std::set<std::string_view> followed_;
};

} // namespace

std::vector<std::size_t> variant_locations(const Metamutant& oracle, const Module& module,
                                           const Variant& variant) {
    if (variant.at) {
        std::set<std::size_t> found;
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
    ChangedLocations locations(oracle);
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
        for (const TokenChange change :
             token_changes(locations.tokens(file), SourceTokens(counterpart->text, changed.function)))
            locations.add(file, change);
    }
    return locations.all();
}

} // namespace pest
