// Each compile instruments a header for the instantiations that it sees. A mutant is one edit to the header,
// so it is kept only if every unit has it, and is then switched on in all of them.
#include "mutation/project_metamutant.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "mutation/metamutant_text.hpp"
#include "mutation/unit.hpp"
#include "runtime/project_probe/area.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>
#include <span>

namespace pest {
namespace {

struct BuiltUnit : UnitRecord {
    std::uint64_t key = 0;
    std::vector<project_area::Site> sites;            // by its own locations
    std::vector<std::uint32_t> joined_mutants;        // by its own mutants; no_mutant if one is not kept
    std::vector<std::vector<std::size_t>> islands_at; // by its own locations
};

// The keys of the units in everything that the build compiled, and whether each is in a program or library.
std::map<std::uint64_t, bool> built_keys(const Workspace& workspace) {
    const std::string_view marker(reinterpret_cast<const char*>(&project_area::unit_marker),
                                  sizeof(std::uint64_t));
    std::map<std::uint64_t, bool> keys;
    for (const fs::path& file : workspace.built_files()) {
        constexpr std::size_t elf_type = 16;
        std::string start(elf_type + 1, '\0');
        std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
        if (!start.starts_with("\177ELF") && !start.starts_with("!<arch>"))
            continue;
        const bool linked = start[0] != '!' && start[elf_type] != 1;
        const std::string bytes = read_file(file);
        for (std::size_t at = 0;
             (at = bytes.find(marker, at)) != bytes.npos && at + 2 * marker.size() <= bytes.size();) {
            std::uint64_t key = 0;
            std::memcpy(&key, &bytes[at += marker.size()], sizeof key);
            keys[key] |= linked;
        }
    }
    return keys;
}

using UnitsByFile = std::map<std::string, std::vector<BuiltUnit>>;

// Empty if a program holds code that has been edited since, as when a Makefile does not know of a header.
std::optional<UnitsByFile> current_units(const Workspace& workspace) {
    UnitsByFile units;
    std::map<std::string, std::string> hashes;
    std::set<fs::path> used;
    for (const auto& [key, linked] : built_keys(workspace)) {
        const fs::path file = workspace.folder() / units_folder / unit_file_name(key);
        if (!fs::exists(file))
            continue;
        used.insert(file);
        BuiltUnit unit{read_unit(file), key};
        if (!hashes.contains(unit.path))
            hashes[unit.path] = fs::exists(unit.path) ? Hash().add(read_file(unit.path)).hex() : "";
        if (hashes[unit.path] == unit.text_hash)
            units[unit.path].push_back(std::move(unit));
        else if (linked)
            return std::nullopt;
    }
    for (const auto& file : fs::directory_iterator(workspace.folder() / units_folder))
        if (!used.contains(file))
            fs::remove(file);
    return units;
}

// A location in one unit.
struct Sighting {
    BuiltUnit* unit;
    std::size_t index;

    const Location& location() const { return unit->listing.locations[index]; }
    std::span<const Mutant> mutants() const {
        return std::span(unit->listing.mutants).subspan(location().first_mutant, location().mutant_count);
    }
    std::optional<std::size_t> find(const Mutant& wanted) const {
        for (const Mutant& own : mutants())
            if (own.span.begin == wanted.span.begin && own.span.end == wanted.span.end &&
                own.replacement == wanted.replacement)
                return &own - unit->listing.mutants.data();
        return std::nullopt;
    }
};

// The kept mutants of one of a unit's islands, as a joined number and the place of its patch.
std::map<std::uint32_t, std::size_t> kept_patches(const BuiltUnit& unit, const tables::Island& island) {
    std::map<std::uint32_t, std::size_t> patches;
    for (std::size_t own = 0; own < island.mutants; ++own)
        if (const std::uint32_t joined = unit.joined_mutants[island.first_mutant + own];
            joined != tables::no_mutant)
            patches[joined] = island.first_patch + own;
    return patches;
}

class FileJoiner {
  public:
    FileJoiner(ProjectMetamutant& joined, std::vector<BuiltUnit>& units, std::string refusal)
        : joined_(joined), units_(units), refusal_(std::move(refusal)), file_(joined.sources.size()) {}

    void run();

  private:
    std::size_t function_number(const SourceFunction& function);
    void join_mutants(const std::vector<Sighting>& seen, const Sighting& model);
    void join_location(std::vector<Sighting> seen);
    void find_unnoted_functions(const BuiltUnit& unit);

    ProjectMetamutant& joined_;
    std::vector<BuiltUnit>& units_;
    std::string refusal_; // if not empty, why some object holds this file without probes
    std::size_t file_;
    std::map<std::size_t, std::size_t> functions_; // by their ends
};

std::size_t FileJoiner::function_number(const SourceFunction& function) {
    const auto [entry, added] = functions_.try_emplace(function.span.end, joined_.functions.size());
    if (added) {
        joined_.functions.push_back(function);
        joined_.functions.back().span.file = file_;
        joined_.notes_visits.push_back(function.body != 0 && refusal_.empty());
    }
    return entry->second;
}

void FileJoiner::join_mutants(const std::vector<Sighting>& seen, const Sighting& model) {
    for (Mutant mutant : model.mutants()) {
        if (model.unit->joined_mutants[model.find(mutant).value_or(0)] !=
            tables::no_mutant) // the same edit again
            continue;
        if (!std::ranges::all_of(seen, [&](const Sighting& each) { return each.find(mutant).has_value(); }))
            continue;
        for (const Sighting& each : seen) {
            const std::size_t own = each.find(mutant).value_or(0);
            each.unit->joined_mutants[own] = joined_.mutants.size();
            if (each.unit->listing.mutants[own].proof.empty())
                mutant.proof.clear();
        }
        mutant.location = joined_.locations.size();
        mutant.span.file = file_;
        joined_.mutants.push_back(std::move(mutant));
    }
}

void FileJoiner::join_location(std::vector<Sighting> seen) {
    const auto unused = [](const Sighting& each) { return each.location().skipped == unused_reason; };
    const bool used = !std::ranges::all_of(seen, unused);
    if (used)
        std::erase_if(seen, unused);
    // In the order of the unit with the most islands, the mutants of any unit's island stand together.
    const Sighting& model = *std::ranges::max_element(
        seen, {}, [](const Sighting& each) { return each.unit->islands_at[each.index].size(); });
    Location location = model.location();
    location.span.file = file_;
    location.function = function_number(model.unit->listing.functions[location.function]);
    location.first_mutant = joined_.mutants.size();
    location.skipped = refusal_;
    join_mutants(seen, model);
    location.mutant_count = joined_.mutants.size() - location.first_mutant;
    for (const Sighting& each : used ? seen : std::vector<Sighting>()) {
        if (!each.location().skipped.empty())
            location.skipped = each.location().skipped;
        if (each.location().forcing != location.forcing)
            location.forcing = Forcing::none;
        for (const std::size_t island : each.unit->islands_at[each.index])
            if (const auto patches = kept_patches(*each.unit, each.unit->listing.islands[island]);
                !patches.empty() && patches.rbegin()->first - patches.begin()->first >= patches.size())
                location.skipped = differing_shapes_reason;
    }
    for (const Sighting& each : used&& location.skipped.empty() ? seen : std::vector<Sighting>()) {
        const std::uint32_t deletion = each.unit->listing.deletions[each.index];
        each.unit->sites[each.index] = {static_cast<std::uint32_t>(joined_.locations.size()),
                                        deletion == tables::no_mutant ? deletion
                                                                      : each.unit->joined_mutants[deletion]};
    }
    joined_.locations.push_back(std::move(location));
}

// A function notes its visits only if it has a hook, and it runs unseen if one unit has it without any.
void FileJoiner::find_unnoted_functions(const BuiltUnit& unit) {
    std::set<std::size_t> seen_or_idle;
    for (const Location& location : unit.listing.locations)
        if (location.skipped.empty() || location.skipped == unused_reason ||
            location.skipped == uninstantiated_reason)
            seen_or_idle.insert(location.function);
    for (std::size_t function = 0; function < unit.listing.functions.size(); ++function)
        if (const std::size_t number = function_number(unit.listing.functions[function]);
            !seen_or_idle.contains(function))
            joined_.notes_visits[number] = false;
}

void FileJoiner::run() {
    joined_.sources.push_back({units_.front().path, read_file(units_.front().path)});
    std::set<std::size_t> instantiated; // the ends of functions
    for (const BuiltUnit& unit : units_) {
        std::set<std::size_t> ends;
        for (const SourceFunction& function : unit.listing.functions)
            ends.insert(function.span.end);
        for (const Location& location : unit.listing.locations)
            if (location.skipped == uninstantiated_reason)
                ends.erase(unit.listing.functions[location.function].span.end);
        instantiated.merge(ends);
        find_unnoted_functions(unit);
    }
    std::map<std::tuple<std::size_t, std::size_t, LocationKind>, std::vector<Sighting>>
        places; // outer ones first
    for (BuiltUnit& unit : units_) {
        const Listing& listing = unit.listing;
        unit.sites.assign(listing.locations.size(), {project_area::no_location, tables::no_mutant});
        unit.joined_mutants.assign(listing.mutants.size(), tables::no_mutant);
        unit.islands_at.resize(listing.locations.size());
        for (std::size_t island = 0; island < listing.islands.size(); ++island)
            unit.islands_at[listing.islands[island].location].push_back(island);
        for (std::size_t index = 0; index < listing.locations.size(); ++index)
            if (const Location& location = listing.locations[index];
                location.skipped != uninstantiated_reason ||
                !instantiated.contains(listing.functions[location.function].span.end))
                places[{location.span.begin, ~location.span.end, location.kind}].push_back({&unit, index});
    }
    for (auto& [place, seen] : places)
        join_location(std::move(seen));
    if (units_.size() == 1 && units_.front().is_main_file)
        joined_.program.files.push_back(
            {units_.front().path, joined_.sources.back().text, units_.front().flags});
}

struct JoinedTables {
    project_area::TablesHeader header;
    std::vector<project_area::Unit> units;
    std::vector<project_area::Site> sites;
    std::vector<tables::Node> nodes;
    std::vector<tables::Patch> patches;

    void add(const BuiltUnit& unit, ProjectMetamutant& joined);
    std::string bytes(const ProjectMetamutant& joined);
};

template <class Table> std::uint32_t count_of(const Table& table) {
    return static_cast<std::uint32_t>(table.size());
}

void JoinedTables::add(const BuiltUnit& unit, ProjectMetamutant& joined) {
    header.checks_containers |= unit.checks_containers ? 1U : 0U;
    header.traps_undefined |= unit.traps_undefined ? 1U : 0U;
    units.push_back({unit.key, count_of(joined.islands), count_of(sites), count_of(unit.sites),
                     count_of(joined.sources) - 1});
    sites.insert(sites.end(), unit.sites.begin(), unit.sites.end());
    for (const tables::Island& own : unit.listing.islands) {
        tables::Island& island = joined.islands.emplace_back(own);
        island.location = unit.sites[own.location].location;
        island.first_node = count_of(nodes);
        island.first_patch = count_of(patches);
        island.mutants = 0;
        if (island.location == project_area::no_location)
            continue;
        std::copy_n(&unit.listing.nodes[own.first_node], own.nodes, std::back_inserter(nodes));
        for (const auto& [mutant, patch] : kept_patches(unit, own)) {
            island.first_mutant = mutant - island.mutants++;
            patches.push_back(unit.listing.patches[patch]);
        }
    }
}

std::string JoinedTables::bytes(const ProjectMetamutant& joined) {
    std::ranges::sort(units, {}, &project_area::Unit::key);
    header.units = count_of(units);
    header.sites = count_of(sites);
    header.islands = count_of(joined.islands);
    header.nodes = count_of(nodes);
    header.patches = count_of(patches);
    header.mutants = count_of(joined.mutants);
    std::vector<std::uint32_t> homes;
    homes.reserve(joined.mutants.size() + joined.locations.size());
    for (const Mutant& mutant : joined.mutants)
        homes.push_back(mutant.location);
    for (const Location& location : joined.locations)
        homes.push_back(location.span.file);
    std::string all;
    const auto append = [&](const auto&... table) { (append_table(all, table), ...); };
    append(std::vector{header}, units, sites, joined.islands, nodes, patches, homes);
    return all;
}

// Returns why each own file that some object holds without probes cannot be analysed.
std::map<std::string, std::string> read_refusals(const Workspace& workspace, ProjectMetamutant& joined) {
    std::map<std::string, std::string> reasons;
    for (const auto& file : fs::directory_iterator(workspace.folder() / refusals_folder)) {
        const std::string text = read_file(file);
        const std::vector<std::string_view> lines = split_lines(text);
        if (lines.size() < 3 || !fs::exists(lines[0]))
            continue;
        const std::string name = fs::proximate(lines[0]);
        joined.refusals.push_back(
            fmt::format("{} has no mutants, since Clang cannot compile it: {}", name, lines[1]));
        for (const std::string_view path : std::span(lines).subspan(2))
            reasons[std::string(path)] = fmt::format("Clang cannot compile {}, which includes it", name);
    }
    std::ranges::sort(joined.refusals);
    return reasons;
}

} // namespace

ProjectMetamutant build_project_metamutant(Workspace& workspace, unsigned jobs) {
    workspace.build(jobs);
    std::optional<UnitsByFile> units = current_units(workspace);
    if (!units) {
        workspace.build(jobs, true);
        units = current_units(workspace);
    }
    if (!units)
        fail("the sources changed while they were being built; run the command again");
    ProjectMetamutant joined;
    std::map<std::string, std::string> refused = read_refusals(workspace, joined);
    JoinedTables tables;
    for (auto& [path, own] : *units) {
        FileJoiner(joined, own, refused[path]).run();
        for (const BuiltUnit& unit : own)
            tables.add(unit, joined);
        own.clear();
    }
    if (joined.mutants.size() >= project_area::max_mutants ||
        joined.locations.size() >= project_area::max_locations ||
        joined.islands.size() >= project_area::max_islands)
        fail("the project has {} mutants, which is more than one analysis holds; name some of its folders",
             joined.mutants.size());
    name_mutants(joined);
    write_file(workspace.folder() / "tables", tables.bytes(joined));
    return joined;
}

} // namespace pest
