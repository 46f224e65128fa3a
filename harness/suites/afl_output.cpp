#include "suites/afl_output.hpp"

#include "base/text.hpp"
#include "corpus/module_files.hpp"

#include <algorithm>
#include <tuple>

namespace pest {
namespace {

struct AflFinding {
    std::uint64_t time = 0; // milliseconds into the run
    std::uint64_t executions = 0;
    std::size_t place = 0; // in the order of reading
    fs::path path;
};

// A name is like id:000007,src:000002,time:31,execs:502,op:havoc. After orig: comes a seed's own name.
std::optional<std::string_view> afl_name_field(std::string_view name, std::string_view key) {
    for (const std::string_view field : split(name.substr(0, name.find(",orig:")), ','))
        if (field.starts_with(key))
            return field.substr(key.size());
    return std::nullopt;
}

// Copying to Windows, or zipping, often turns the colons into underscores.
std::string afl_name(const fs::path& path) {
    std::string name = path.filename();
    if (name.starts_with("id_"))
        std::replace(name.begin(), name.end(), '_', ':');
    return name;
}

bool is_afl_input(const fs::path& path) {
    return afl_name(path).starts_with("id:") && fs::is_regular_file(path);
}

bool is_afl_instance(const fs::path& folder) { return fs::is_directory(folder / "queue"); }

// An input with no time in its name comes straight after the one before it, the first at `start`.
void add_afl_findings(const fs::path& folder, const std::vector<fs::path>& instances, AflFinding start,
                      std::vector<AflFinding>& findings) {
    for (const fs::path& path : natural_entries(folder)) {
        const std::string name = afl_name(path);
        const auto is_its_source = [&](const fs::path& instance) {
            return afl_name_field(name, "sync:") == instance.filename().string();
        };
        if (path.filename() == "README.txt" || !fs::is_regular_file(path) ||
            std::any_of(instances.begin(), instances.end(), is_its_source))
            continue;
        const auto number = [&](std::string_view key) {
            return parse_number<std::uint64_t>(afl_name_field(name, key).value_or(""));
        };
        start = {number("time:").value_or(start.time), number("execs:").value_or(start.executions),
                 findings.size(), path};
        findings.push_back(start);
    }
}

} // namespace

std::optional<std::vector<fs::path>> afl_findings(const fs::path& folder) {
    const std::vector<fs::path> entries = natural_entries(folder);
    std::vector<fs::path> instances{folder};
    if (!is_afl_instance(folder)) {
        instances = entries;
        std::erase_if(instances, [](const fs::path& path) { return !is_afl_instance(path); });
    }
    std::vector<AflFinding> findings;
    for (const fs::path& instance : instances) {
        add_afl_findings(instance / "queue", instances, {}, findings);
        // A resumed run keeps the earlier ones in crashes.DATE and hangs.DATE.
        for (const fs::path& part : natural_entries(instance))
            if ((part.stem() == "crashes" || part.stem() == "hangs") && fs::is_directory(part))
                add_afl_findings(part, instances, {.time = UINT64_MAX}, findings);
    }
    if (instances.empty()) {
        const auto is_afls = [](const fs::path& path) {
            return is_afl_input(path) || path.filename() == "README.txt";
        };
        const bool named_so = fs::canonical(folder).stem() == "crashes";
        if (!std::all_of(entries.begin(), entries.end(), is_afls) ||
            (!named_so && std::none_of(entries.begin(), entries.end(), is_afl_input)))
            return std::nullopt;
        add_afl_findings(folder, {}, {}, findings);
    } else {
        std::sort(findings.begin(), findings.end(), [](const AflFinding& left, const AflFinding& right) {
            return std::tie(left.time, left.executions, left.place) <
                   std::tie(right.time, right.executions, right.place);
        });
    }
    std::vector<fs::path> paths(findings.size());
    std::transform(findings.begin(), findings.end(), paths.begin(),
                   [](const AflFinding& one) { return one.path; });
    return paths;
}

} // namespace pest
