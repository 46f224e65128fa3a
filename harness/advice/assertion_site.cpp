#include "advice/assertion_site.hpp"

#include "base/diff.hpp"
#include "base/text.hpp"
#include "compile/compiler.hpp"
#include "corpus/c_tokens.hpp"
#include "corpus/version.hpp"

#include <algorithm>

namespace pest {
namespace {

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

std::string assertion_obstacle(const Location& location) {
    if (!location.skipped.empty())
        return location.skipped;
    if (location.kind == LocationKind::predicate || location.kind == LocationKind::switch_condition)
        return "a condition stores no value to assert on";
    if (location.kind == LocationKind::jump)
        return "nothing can follow a jump";
    if (location.kind == LocationKind::call || location.kind == LocationKind::overloaded_operator)
        return "a call stores no value to assert on";
    if (location.kind == LocationKind::return_value)
        return "nothing can follow a return";
    if (!location.result || location.result->text.empty() || location.result->kind == Scalar::Kind::pointer)
        return "it stores no number to assert on";
    // A comma would split the argument of assert.
    if (!location.sequel.can_reread || location.result->text.find_first_of(",\n") != std::string::npos)
        return "reading the value again could have a side effect";
    return location.sequel.at == 0 ? "it is only a part of a statement, so no assertion can follow it" : "";
}

std::vector<Insertion> assertion_insertions(std::string_view source, const Assertion& assertion) {
    const AssertionSite& site = assertion.site;
    const std::string statement = fmt::format("assert({});", assertion.predicate);
    const std::size_t line_end = std::min(source.find_first_of("\r\n", site.sequel.at), source.size());
    const std::string_view rest = trim(source.substr(site.sequel.at, line_end - site.sequel.at));
    const bool ends_line = rest.empty() || (rest.starts_with("//") && !rest.ends_with('\\'));
    const std::string newline = line_ending_of(source);
    const std::string own_line = newline + indentation_at(source, site.begin) + statement;
    if (site.sequel.open_brace == 0)
        return {ends_line ? Insertion{line_end, own_line} : Insertion{site.sequel.at, " " + statement}};
    if (ends_line && site.sequel.open_brace < line_start(source, site.begin))
        return {{site.sequel.open_brace, " {"},
                {line_end, own_line + newline + indentation_at(source, site.sequel.open_brace) + "}"}};
    return {{site.begin, "{ "}, {site.sequel.at, " " + statement + " }"}};
}

// After the last unconditional #include above the code, since feature macros must come before any header.
std::optional<Insertion> assert_header_insertion(const SourceFile& file) {
    const std::string_view source = file.text;
    const std::vector<std::string_view> tokens = c_tokens(source);
    std::optional<std::size_t> after_includes;
    std::size_t after_directives = line_start(source, 0);
    int depth = 0;
    for (std::size_t token = 0; token + 2 < tokens.size() && tokens[token] == "#";) {
        const std::string_view directive = tokens[token + 1];
        depth += directive.starts_with("if") ? 1 : directive == "endif" ? -1 : 0;
        if (depth == 0 && (tokens[token + 2] == "<assert.h>" || tokens[token + 2] == "<cassert>"))
            return std::nullopt;
        const std::size_t begin = tokens[token].data() - source.data();
        std::size_t end = source.find('\n', begin);
        while (end != source.npos && trim(source.substr(0, end), "\r").ends_with('\\'))
            end = source.find('\n', end + 1);
        if (end == source.npos)
            break;
        const std::string_view line = source.substr(begin, end - begin);
        const std::size_t comment = line.rfind("/*");
        if (depth == 0 && (comment == line.npos || line.find("*/", comment) != line.npos)) {
            after_directives = end + 1;
            if (directive == "include")
                after_includes = end + 1;
        }
        while (token < tokens.size() && tokens[token].data() < source.data() + end)
            ++token;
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
