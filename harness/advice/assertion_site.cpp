#include "advice/assertion_site.hpp"

#include "base/diff.hpp"
#include "base/text.hpp"
#include "compile/compiler.hpp"
#include "corpus/c_tokens.hpp"
#include "corpus/version.hpp"

#include <algorithm>
#include <cctype>

namespace pest {
namespace {

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> choices) {
    return std::ranges::count(choices, token) > 0;
}

int nesting_of(std::string_view token) {
    return is_one_of(token, {"(", "[", "{"}) ? 1 : is_one_of(token, {")", "]", "}"}) ? -1 : 0;
}

struct StatementTokens {
    std::string_view source;
    std::vector<std::string_view> tokens = c_tokens(source);

    std::size_t offset(std::size_t token) const { return tokens[token].data() - source.data(); }
    std::size_t at(std::size_t byte) const {
        return std::ranges::lower_bound(tokens, source.data() + byte, {}, &std::string_view::data) -
               tokens.begin();
    }

    // The innermost bracket that is open at this token; 0 if there is none.
    std::size_t opener(std::size_t token) const {
        for (int depth = 0; token > 0 && depth < 1;)
            depth += nesting_of(tokens[--token]);
        return token;
    }

    // The semicolon that ends the statement which this token is in.
    std::optional<std::size_t> semicolon(std::size_t token) const {
        for (int depth = 0; token < tokens.size() && depth >= 0; depth += nesting_of(tokens[token++]))
            if (depth == 0 && tokens[token] == ";")
                return token;
        return std::nullopt;
    }

    bool ends_label(std::size_t token) const {
        if (tokens[token] != ":")
            return false;
        while (token > 0 && !is_one_of(tokens[token], {"?", ";", "{", "}"}))
            --token;
        return tokens[token] != "?";
    }

    bool opens_body(std::size_t token) const {
        if (tokens[token] != ")")
            return is_one_of(tokens[token], {"else", "do"});
        const std::size_t open = opener(token);
        return open > 0 && is_one_of(tokens[open - 1], {"if", "for", "while", "constexpr"});
    }
};

// Reading it again calls nothing and changes nothing.
bool can_be_read_again(std::string_view target) {
    const std::vector<std::string_view> tokens = c_tokens(target);
    for (std::size_t i = 1; i < tokens.size(); ++i)
        if (tokens[i] == "(" && (std::isalnum(static_cast<unsigned char>(tokens[i - 1].back())) != 0 ||
                                 is_one_of(tokens[i - 1], {")", "]", ">"}) || tokens[i - 1].ends_with('_')))
            return false;
    return std::ranges::none_of(std::array{"++", "--", "=", "\n", ","},
                                [&](const char* mark) { return target.find(mark) != target.npos; });
}

std::string value_obstacle(const Location& location) {
    if (location.kind == LocationKind::predicate || location.kind == LocationKind::switch_condition)
        return "a condition stores no value to assert on";
    if (location.kind == LocationKind::call)
        return "a call stores no value to assert on";
    if (location.kind == LocationKind::return_value)
        return "nothing can follow a return";
    if (!location.result || location.result->text.empty() || location.result->kind == Scalar::Kind::pointer)
        return "it stores no number to assert on";
    return can_be_read_again(location.result->text) ? "" : "reading the value again could have a side effect";
}

AssertionSite site_of(const StatementTokens& code, const Location& location, const SourceSpan& function) {
    AssertionSite site{location.span.file, location.span.begin};
    site.obstacle = location.skipped.empty() ? value_obstacle(location) : location.skipped;
    if (!site.obstacle.empty())
        return site;
    const std::size_t first = code.at(location.span.begin);
    const std::size_t after = code.at(location.span.end);
    const std::size_t block = code.opener(first);
    const auto semicolon = code.semicolon(after);
    // The last statement of ({ ... }) is its value.
    bool alone = semicolon && block > 0 && code.tokens[block] == "{" && code.tokens[block - 1] != "(" &&
                 code.offset(block) > function.begin;
    if (alone && location.kind == LocationKind::assignment) {
        if (code.opens_body(first - 1))
            site.open_brace = code.offset(first - 1) + code.tokens[first - 1].size();
        alone = *semicolon == after && (site.open_brace || code.ends_label(first - 1) ||
                                        is_one_of(code.tokens[first - 1], {";", "{", "}"}));
    }
    if (alone)
        site.end = code.offset(*semicolon) + 1;
    else
        site.obstacle = "it is only a part of a statement, so no assertion can follow it";
    return site;
}

std::size_t line_start(std::string_view source, std::size_t offset) {
    const std::size_t feed = source.substr(0, offset).rfind('\n');
    return feed == source.npos ? source.size() - without_bom(source).size() : feed + 1;
}

std::string indentation_at(std::string_view source, std::size_t offset) {
    const std::size_t start = line_start(source, offset);
    return std::string(source.substr(start, source.find_first_not_of(" \t", start) - start));
}

std::string line_ending_of(std::string_view source) {
    return source.find("\r\n") == source.npos ? "\n" : "\r\n";
}

// As git writes it, which GNU patch reads too.
std::string patch_file_name(const std::string& name) {
    if (name.find_first_of("\"\\\t\n") == name.npos)
        return name.find(' ') == name.npos ? name : name + '\t';
    return json_string(name);
}

} // namespace

std::vector<AssertionSite> assertion_sites(const Metamutant& metamutant) {
    std::vector<StatementTokens> files;
    files.reserve(metamutant.sources.size());
    for (const SourceFile& source : metamutant.sources)
        files.push_back({source.text});
    std::vector<AssertionSite> sites;
    sites.reserve(metamutant.locations.size());
    for (const Location& location : metamutant.locations)
        sites.push_back(
            site_of(files[location.span.file], location, metamutant.functions[location.function].span));
    return sites;
}

std::vector<Insertion> assertion_insertions(std::string_view source, const Assertion& assertion) {
    const AssertionSite& site = assertion.site;
    const std::string statement = fmt::format("assert({});", assertion.predicate);
    const std::size_t line_end = std::min(source.find_first_of("\r\n", site.end), source.size());
    const std::string_view rest = trim(source.substr(site.end, line_end - site.end));
    const bool ends_line = rest.empty() || (rest.starts_with("//") && !rest.ends_with('\\'));
    const std::string newline = line_ending_of(source);
    const std::string own_line = newline + indentation_at(source, site.begin) + statement;
    if (!site.open_brace)
        return {ends_line ? Insertion{line_end, own_line} : Insertion{site.end, " " + statement}};
    if (ends_line && *site.open_brace < line_start(source, site.begin))
        return {{*site.open_brace, " {"},
                {line_end, own_line + newline + indentation_at(source, *site.open_brace) + "}"}};
    return {{site.begin, "{ "}, {site.end, " " + statement + " }"}};
}

// After the last unconditional #include above the code, since feature macros must come before any header.
std::optional<Insertion> assert_header_insertion(const SourceFile& file) {
    const StatementTokens code{file.text};
    const std::string_view source = file.text;
    std::optional<std::size_t> after_includes;
    std::size_t after_directives = line_start(source, 0);
    int depth = 0;
    for (std::size_t token = 0; token + 2 < code.tokens.size() && code.tokens[token] == "#";) {
        const std::string_view directive = code.tokens[token + 1];
        depth += directive.starts_with("if") ? 1 : directive == "endif" ? -1 : 0;
        if (depth == 0 && is_one_of(code.tokens[token + 2], {"<assert.h>", "<cassert>"}))
            return std::nullopt;
        std::size_t end = source.find('\n', code.offset(token));
        while (end != source.npos && trim(source.substr(0, end), "\r").ends_with('\\'))
            end = source.find('\n', end + 1);
        if (end == source.npos)
            break;
        const std::string_view line = source.substr(code.offset(token), end - code.offset(token));
        const std::size_t comment = line.rfind("/*");
        if (depth == 0 && (comment == line.npos || line.find("*/", comment) != line.npos)) {
            after_directives = end + 1;
            if (directive == "include")
                after_includes = end + 1;
        }
        token = code.at(end);
    }
    const bool c = is_c(file) || file.path.extension() == ".h";
    return Insertion{after_includes.value_or(after_directives),
                     (c ? "#include <assert.h>" : "#include <cassert>") + line_ending_of(source)};
}

std::string with_insertions(std::string_view source, const std::vector<Insertion>& insertions) {
    std::map<std::size_t, std::string> added;
    for (const Insertion& insertion : insertions)
        added[insertion.at] += insertion.text;
    std::string text;
    std::size_t copied = 0;
    for (const auto& [at, more] : added) {
        text.append(source.substr(copied, at - copied)).append(more);
        copied = at;
    }
    return text.append(source.substr(copied));
}

SourceFile& file_of(Program& program, const SourceFile& source) {
    for (std::vector<SourceFile>* files : {&program.files, &program.headers})
        if (const auto found = std::ranges::find(*files, source.path, &SourceFile::path);
            found != files->end())
            return *found;
    return program.headers.emplace_back(source);
}

Program asserted_program(const Metamutant& metamutant, const std::vector<Assertion>& assertions) {
    Program program = metamutant.program;
    for (std::size_t file = 0; file < metamutant.sources.size(); ++file) {
        const SourceFile& source = metamutant.sources[file];
        std::vector<Insertion> insertions;
        for (const Assertion& assertion : assertions)
            if (assertion.site.file == file)
                std::ranges::move(assertion_insertions(source.text, assertion),
                                  std::back_inserter(insertions));
        if (insertions.empty())
            continue;
        if (const auto header = assert_header_insertion(source))
            insertions.push_back(*header);
        file_of(program, source).text = with_insertions(source.text, insertions);
    }
    return program;
}

fs::path source_root(const Metamutant& metamutant) {
    std::vector<fs::path> files;
    std::ranges::transform(metamutant.sources, std::back_inserter(files), &SourceFile::path);
    const fs::path nearest = common_folder(files);
    return *nearest.lexically_relative(fs::current_path()).begin() == ".." ? nearest : fs::current_path();
}

std::string assertion_patch(const Metamutant& metamutant, const std::vector<Assertion>& assertions,
                            const fs::path& root) {
    Program patched = asserted_program(metamutant, assertions);
    std::string diff;
    for (const SourceFile& source : metamutant.sources) {
        const std::string name = source.path.lexically_relative(root);
        diff += unified_diff(source.text, file_of(patched, source).text, patch_file_name("a/" + name),
                             patch_file_name("b/" + name));
    }
    return diff;
}

} // namespace pest
