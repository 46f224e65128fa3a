#include "advice/assertion_checks.hpp"

#include "base/diff.hpp"
#include "base/text.hpp"
#include "corpus/c_tokens.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr std::size_t checked_bytes_in_one_run = std::size_t{16} << 20U;
constexpr std::string_view check_macro = "__PEST_CHECK(";

// Carries the ends of statements from a source to an edited copy.
class StatementMap {
  public:
    StatementMap(std::string_view before, std::string_view after) {
        const auto old_tokens = c_tokens(before);
        const auto new_tokens = c_tokens(after);
        for (const auto& [old_token, new_token] : common_items(old_tokens, new_tokens))
            kept_.emplace(old_tokens[old_token].data() - before.data(),
                          new_tokens[new_token].data() - after.data());
    }

    // A check after a brace-less body joins it with a comma, and so needs no braces in the copy.
    std::optional<Insertion> carry(const AssertionSite& site, const std::string& check) const {
        const auto next = kept_.lower_bound(site.sequel.at - 1);
        const bool survives = next != kept_.end() && next->first == site.sequel.at - 1;
        if (next == kept_.end() || (site.sequel.open_brace != 0 && !survives))
            return std::nullopt;
        if (site.sequel.open_brace != 0)
            return Insertion{next->second, ", " + check};
        return Insertion{next->second + (survives ? 1 : 0), " " + check + ";"};
    }

  private:
    std::map<std::size_t, std::size_t> kept_; // offsets of the tokens in both
};

SourceFile counterpart_in(const Program& program, const Metamutant& metamutant, const SourceFile& source) {
    if (source.path == metamutant.program.files.front().path)
        return program.files.front();
    for (const bool same_folder : {true, false})
        for (const std::vector<SourceFile>* files : {&program.files, &program.headers})
            for (const SourceFile& file : *files)
                if (same_folder ? file.path == source.path : file.path.filename() == source.path.filename())
                    return file;
    return source;
}

Program with_checks(const Metamutant& metamutant, const Program& program,
                    const std::vector<Assertion>& assertions, std::vector<bool>& present) {
    Program checked = program;
    for (std::size_t file = 0; file < metamutant.sources.size(); ++file) {
        const SourceFile target = counterpart_in(program, metamutant, metamutant.sources[file]);
        const StatementMap map(metamutant.sources[file].text, target.text);
        std::vector<Insertion> insertions;
        for (std::size_t number = 0; number < assertions.size(); ++number) {
            const Assertion& assertion = assertions[number];
            if (!present[number] || assertion.site.file != file)
                continue;
            const auto insertion = map.carry(
                assertion.site, fmt::format("{}{}, ({}))", check_macro, number, assertion.predicate));
            present[number] = insertion.has_value();
            if (insertion)
                insertions.push_back(*insertion);
        }
        if (!insertions.empty())
            file_of(checked, target).text = with_insertions(target.text, insertions);
    }
    return checked;
}

// The checks in which Clang places its errors. A predicate on a scoped enum is one such.
std::vector<std::size_t> blamed_checks(const Program& checked, std::string_view diagnostics) {
    std::vector<std::size_t> blamed;
    for (const std::vector<SourceFile>* files : {&checked.files, &checked.headers})
        for (const SourceFile& file : *files) {
            const std::vector<std::string_view> lines = split(file.text, '\n');
            for (const std::string_view message : split_lines(diagnostics)) {
                const auto parts = split(message.substr(0, message.find(": error: ")), ':');
                if (parts.size() < 3 || !parts[parts.size() - 3].ends_with(file.path.filename().string()))
                    continue;
                const auto line = parse_number<std::size_t>(parts[parts.size() - 2]);
                const auto column = parse_number<std::size_t>(parts.back());
                if (!line || !column || *line == 0 || *line > lines.size())
                    continue;
                const std::string_view code = lines[*line - 1];
                if (const std::size_t at = code.rfind(check_macro, *column); at != code.npos) {
                    const std::string_view rest = code.substr(at + check_macro.size());
                    blamed.push_back(parse_number<std::size_t>(rest.substr(0, rest.find(','))).value_or(0));
                }
            }
        }
    return blamed;
}

} // namespace

CheckedSubject build_checked(const Module& module, const Metamutant& metamutant, const Program& program,
                             const std::vector<Assertion>& assertions) {
    CheckedSubject checked{{}, assertions.size(), std::vector<bool>(assertions.size(), true)};
    // The probe area is none of the subject's objects. Memory checks pass over another address space.
    const BuildOptions options{
        .optimisation = 0,
        .flags = {
            "-w", "-Wno-everything", "-ferror-limit=0", "-fno-caret-diagnostics", include_flag(), "-include",
            "pest/probe.h",
            fmt::format("-D{}n,c)=(void)(((__attribute__((address_space(1))) unsigned char*)(unsigned long)"
                        "__PEST_PROBE_AREA)[__pest_cell.index*{}UL+n]|=c?{}:{})",
                        check_macro, assertions.size(), assertion_held, assertion_failed)}};
    while (true) {
        const Program text = with_checks(metamutant, program, assertions, checked.present);
        try {
            checked.subject = build_subject(module, text, options);
            return checked;
        } catch (const CompileError& error) {
            const std::vector<bool> before = checked.present;
            for (const std::size_t number : blamed_checks(text, error.what()))
                checked.present.at(number) = false;
            if (checked.present == before)
                throw;
        }
    }
}

void run_checked(const Batch& batch, const CheckedSubject& checked,
                 const std::function<void(std::size_t, Verdict, std::span<const unsigned char>)>& use) {
    Runner runner(batch, checked.subject, {.initialise_per_cell = true});
    const std::size_t row_bytes = checked.assertions;
    const std::size_t step = checked_bytes_in_one_run / (row_bytes + 1);
    for (std::size_t first = 0; first < batch.size(); first += step) {
        const std::size_t count = std::min(step, batch.size() - first);
        const std::span<unsigned char> rows = runner.probe_area(count * row_bytes);
        std::ranges::fill(rows, 0);
        const auto verdicts = runner.run(first, count);
        for (std::size_t row = 0; row < count; ++row)
            if (verdicts[row] != Verdict::invalid)
                use(first + row, verdicts[row], rows.subspan(row * row_bytes, row_bytes));
    }
}

} // namespace pest
