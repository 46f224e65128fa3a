#include "lab/paired_sheet.hpp"

#include "base/text.hpp"
#include "suites/paired_files.hpp"

namespace pest {
namespace {

constexpr std::size_t most_paired_bytes = std::size_t{64} << 10U; // of each file

} // namespace

std::optional<Sheet> read_paired_sheet(const Pile& pile, const std::vector<fs::path>& names,
                                       const TestForm& form) {
    std::vector<FilePair> pairs = paired_files(names);
    if (pairs.empty())
        return std::nullopt;
    const fs::path& first = pairs[0].input.empty() ? pairs[0].answer : pairs[0].input;
    Sheet sheet{.file = printable(first.filename().string()) + " and the other pairs",
                .rows = pairs.size(),
                .exact = true};
    if (pairs.size() > form.cap) {
        sheet.past_cap = pairs.size() - form.cap;
        sheet.first_past_cap = form.cap + 1;
        pairs.resize(form.cap);
    }
    std::set<fs::path> wanted;
    for (const FilePair& pair : pairs)
        wanted.insert({pair.input, pair.answer});
    wanted.erase("");
    const std::map<fs::path, NamedFile> files = pile.read(wanted, most_paired_bytes);
    const auto bytes_of = [&](const fs::path& name) {
        const NamedFile& file = files.at(name);
        if (!file.problem.empty())
            fail("{} {}; hand in plain files of at most {} KiB", name.string(), file.problem,
                 most_paired_bytes >> 10U);
        return file.bytes;
    };
    const SuiteSource next = pair_source(pairs, bytes_of, form.whole_program());
    for (std::size_t row = 1; row <= pairs.size(); ++row) {
        try {
            if (const std::optional<SuiteEntry> entry = next())
                sheet.tests.add(entry->input, entry->expected, row);
        } catch (const Error& error) {
            sheet.malformed.push_back({row, abridged(printable(error.what()), 300)});
        }
    }
    return sheet;
}

} // namespace pest
