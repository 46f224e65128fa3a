#include "mutation/unit.hpp"

#include "base/installation.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "compile/fork_server.hpp"
#include "corpus/c_tokens.hpp"
#include "instrument/metamutant/wire.hpp"
#include "mutation/metamutant_text.hpp"
#include "project/workspace.hpp"
#include "runtime/project_probe/area.hpp"
#include "runtime/sandbox/protocol.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

namespace pest {
namespace {

using Flags = std::vector<std::string>;

constexpr int most_searching_compiles = 30;

template <class Stream> void transfer_unit(Stream& stream, UnitRecord& unit) {
    const auto each = [&](auto&... fields) { (wire::transfer(stream, fields), ...); };
    each(unit.path, unit.text_hash, unit.flags, unit.is_main_file, unit.checks_containers,
         unit.traps_undefined, unit.listing);
}

// The first instrumented location of each function gets a hook that notes the visit.
Metamutant with_visit_hooks(Metamutant file) {
    std::set<std::size_t> noted;
    for (std::size_t location = 0; location < file.locations.size(); ++location) {
        const SourceFunction& function = file.functions[file.locations[location].function];
        if (!file.locations[location].skipped.empty() || function.body == 0 ||
            !noted.insert(function.body).second)
            continue;
        const std::string note =
            fmt::format("__pest_visits[{}]=__pest_key;", visit_slot(file.sources[0].path, function));
        const auto place = std::ranges::lower_bound(file.hooks, function.body, {}, &Hook::begin);
        file.hooks.insert(place, {location, function.body, function.body, {{HookPart::Kind::text, note}}});
    }
    return file;
}

// Moves each error in a template to the first line of the user's own that instantiated it.
std::string at_instantiations(std::string_view diagnostics) {
    std::string moved;
    std::string_view error;
    for (const std::string_view line : split_lines(diagnostics)) {
        const std::size_t note = line.find(": note: in instantiation of");
        if (const std::size_t at = line.find(": error: "); at != line.npos)
            error = line.substr(at);
        else if (note != line.npos && !error.empty() && !line.starts_with("/usr/") &&
                 !line.starts_with(sandbox::host_root))
            moved += fmt::format("{}{}\n", line.substr(0, note), std::exchange(error, ""));
    }
    return moved;
}

class UnitCompiler {
  public:
    UnitCompiler(const CompilerCall& call, const CompilerCall::Source& source, const OwnCode& own,
                 fs::path folder);

    std::vector<fs::path> run(); // returns the files that it read

  private:
    Finished clang(const Flags& more, Flags tool = {}) const;
    [[noreturn]] static void refuse(const Finished& failed);
    void list(const std::vector<fs::path>& paths);
    std::string unit_bytes(const Metamutant& file) const;
    Finished compile(const Flags& goal);
    bool skip_blamed(std::string_view diagnostics);
    void search(std::span<Location* const> suspects);

    const CompilerCall::Source& source_;
    const OwnCode& own_;
    fs::path folder_;
    TemporaryFolder work_;
    Flags own_flags_;
    Flags pest_flags_;
    std::vector<Metamutant> files_; // each of one source
    int searching_compiles_ = 0;
};

UnitCompiler::UnitCompiler(const CompilerCall& call, const CompilerCall::Source& source, const OwnCode& own,
                           fs::path folder)
    : source_(source), own_(own), folder_(std::move(folder)), work_(folder_), own_flags_(call.flags) {
    pest_flags_.insert(pest_flags_.begin(),
                       {"-fpass-plugin=" + tool_path("steps_pass.so").string(), "-Wno-everything",
                        "-Qunused-arguments", "-fno-crash-diagnostics", "-fno-finite-loops", "-Xclang",
                        "-no-enable-noundef-analysis", "-x", source.cplusplus ? "c++" : "c"});
}

Finished UnitCompiler::clang(const Flags& more, Flags tool) const {
    const fs::path program = on_host(clang_path());
    Launch launch{.words = {program}};
    if (!tool.empty()) {
        launch.words.insert(launch.words.end(), tool.begin(), tool.end());
        launch.words.insert(launch.words.end(), {"--", program});
    }
    for (const Flags* flags : {&own_flags_, &pest_flags_, &more})
        launch.words.insert(launch.words.end(), flags->begin(), flags->end());
    launch.words.push_back(source_.path);
    return run_preloaded(launch, tool.empty() ? "" : tool_path("metamutant.so"));
}

void UnitCompiler::refuse(const Finished& failed) {
    for (const std::string_view line : split_lines(failed.errors))
        if (line.find("error: ") != line.npos)
            throw CompileError(std::string(line));
    throw CompileError(fmt::format("it ends with status {}", failed.status));
}

void UnitCompiler::list(const std::vector<fs::path>& paths) {
    Flags arguments{"--errno", "--all-constructs", "--units"};
    arguments.insert(arguments.end(), paths.begin(), paths.end());
    const Finished listed = clang({}, arguments);
    if (listed.status != 0)
        refuse(listed);
    wire::Reader reader{listed.output};
    for (const fs::path& path : paths) {
        Metamutant file;
        wire::transfer(reader, static_cast<Listing&>(file));
        file.sources = {{path, read_file(path)}};
        if (!file.locations.empty())
            files_.push_back(std::move(file));
    }
}

std::string UnitCompiler::unit_bytes(const Metamutant& file) const {
    const SourceFile& source = file.sources[0];
    const auto has_flag = [&](std::string_view start, std::string_view part = "") {
        return std::ranges::any_of(
            own_flags_, [&](auto& flag) { return flag.starts_with(start) && flag.find(part) != flag.npos; });
    };
    UnitRecord unit{source.path,
                    Hash().add(source.text).hex(),
                    {},
                    fs::equivalent(source.path, source_.path),
                    has_flag("-D_GLIBCXX_ASSERTIONS"),
                    has_flag("-fsanitize=", "undefined") &&
                        (has_flag("-fno-sanitize-recover") || has_flag("-fsanitize-trap")),
                    file};
    if (unit.is_main_file)
        unit.flags = absolute_flags(own_flags_, fs::current_path());
    unit.listing.hooks.clear();
    wire::Writer writer;
    transfer_unit(writer, unit);
    return std::move(writer.bytes);
}

// Clang reads each instrumented text in place of its file, however an #include spells that file's path.
Finished UnitCompiler::compile(const Flags& goal) {
    Flags flags{"-ferror-limit=0", "-fno-caret-diagnostics", "-fconstexpr-backtrace-limit=0"};
    std::string prelude = shared_probe_declarations();
    for (const Metamutant& file : files_) {
        const std::string name = fmt::format("__pest_unit{}", &file - files_.data());
        prelude += fmt::format("static struct {{ unsigned long __marker, __key; unsigned __island, __site; "
                               "unsigned char __on[{1}]; }} {0} = {{{2}UL, {3}UL}};\n"
                               "static void* {0}_entry __attribute__((__used__, __retain__, "
                               "__section__(\"__pest_units\"))) = &{0};\n",
                               name, file.locations.size(), project_area::unit_marker,
                               Hash().add(unit_bytes(file)).number());
        const fs::path text = work_.path() / name;
        write_file(text, hooked_text(with_visit_hooks(file), 0,
                                     {name + ".__on", name + ".__island+", name + ".__site+"}));
        flags.insert(flags.end(), {"-Xclang", "-remap-file", "-Xclang",
                                   file.sources[0].path.string() + ';' + text.string()});
    }
    write_file(work_.path() / "prelude", prelude);
    if (!files_.empty()) // the driver's -include comes before the user's own, which are the front end's
        flags.insert(flags.end(), {"-include", work_.path() / "prelude"});
    flags.insert(flags.end(), goal.begin(), goal.end());
    return clang(flags);
}

bool UnitCompiler::skip_blamed(std::string_view diagnostics) {
    std::vector<std::pair<Location*, std::string>> blamed;
    for (Metamutant& file : files_)
        for (auto& [location, reason] : blamed_locations(file, diagnostics))
            blamed.emplace_back(&file.locations[location], std::move(reason));
    // What had to be a constant and was not causes other errors, in any file.
    const auto needed_constant = [](const auto& each) { return each.second == compile_time_reason; };
    if (std::ranges::any_of(blamed, needed_constant))
        std::erase_if(blamed, std::not_fn(needed_constant));
    for (const auto& [location, reason] : blamed)
        location->skipped = reason;
    return !blamed.empty();
}

// When the diagnostics name no location: switches halves back on until the faulty ones are left.
void UnitCompiler::search(std::span<Location* const> suspects) {
    const auto mark = [&](const char* reason) {
        for (Location* location : suspects)
            location->skipped = reason;
    };
    mark("");
    if (++searching_compiles_ <= most_searching_compiles && compile({"-fsyntax-only"}).status == 0)
        return;
    mark("its probes keep other code from compiling");
    if (suspects.size() > 1 && searching_compiles_ < most_searching_compiles) {
        search(suspects.first(suspects.size() / 2));
        search(suspects.subspan(suspects.size() / 2));
    }
}

std::vector<fs::path> UnitCompiler::run() {
    Finished scanned = clang({"-M", "-MT", "x"});
    while (scanned.status != 0 && drop_unknown_flags(own_flags_, scanned.errors))
        scanned = clang({"-M", "-MT", "x"});
    if (scanned.status != 0)
        refuse(scanned);
    const std::vector<fs::path> paths = own_files_in(scanned.output, own_);
    // Most C++ tests take far longer to compile than to run. GoogleTest itself runs in every cell, and C's
    // `inline` needs an optimiser.
    if (!source_.cplusplus || own_.contains(fs::weakly_canonical(source_.path)) ||
        source_.path.filename().native().find("gtest-all") != std::string::npos) {
        std::ranges::copy(light_build().flags, std::back_inserter(pest_flags_));
        pest_flags_.emplace_back("-O1");
    }
    if (!paths.empty())
        list(paths);
    const Flags to_object{"-c", "-o", folder_ / "object"};
    Finished compiled = compile(to_object);
    while (compiled.status != 0 &&
           (skip_blamed(compiled.errors) || skip_blamed(at_instantiations(compiled.errors))))
        compiled = compile(to_object);
    if (compiled.status != 0 && !files_.empty()) {
        std::vector<Location*> suspects;
        for (Metamutant& file : files_)
            for (Location& location : file.locations)
                if (location.skipped.empty())
                    suspects.push_back(&location);
        search(suspects);
        compiled = compile(to_object);
    }
    if (compiled.status != 0)
        refuse(compiled);
    for (const Metamutant& file : files_) {
        const std::string bytes = unit_bytes(file);
        write_file(folder_ / unit_file_name(Hash().add(bytes).number()), bytes);
    }
    write_file(folder_ / "rule", scanned.output);
    return prerequisites(scanned.output);
}

} // namespace

std::string unit_file_name(std::uint64_t key) { return fmt::format("{:016x}.unit", key); }

UnitRecord read_unit(const fs::path& file) {
    const std::string bytes = read_file(file);
    wire::Reader reader{bytes};
    UnitRecord unit;
    transfer_unit(reader, unit);
    return unit;
}

std::size_t visit_slot(const fs::path& file, const SourceFunction& function) {
    return Hash().add(file.native()).add(function.name).number() % project_area::visit_slots;
}

fs::path on_host(const fs::path& path) { return sandbox::host_root + fs::weakly_canonical(path).string(); }

std::vector<fs::path> own_files_in(std::string_view rule, const OwnCode& own) {
    std::set<fs::path> paths;
    for (const fs::path& read : prerequisites(rule))
        if (const fs::path path = fs::weakly_canonical(read);
            own.contains(path) && fs::exists(on_host(path)) && read_file(path) == read_file(on_host(path)))
            paths.insert(path);
    return {paths.begin(), paths.end()};
}

fs::path compile_with_units(const CompilerCall& call, const CompilerCall::Source& source,
                            const OwnCode& own) {
    const fs::path workspace = sandbox::workspace_link;
    Hash key = Hash().add(read_file(workspace / own_code_file)).add(read_file(workspace / tools_file));
    key.add(fs::current_path().native()).add(source.path.native()).add(source.cplusplus ? 1 : 0);
    for (const std::string& flag : call.flags)
        key.add(flag);
    for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
        key.add(std::getenv(variable) != nullptr ? std::getenv(variable) : "");
    return cached(key, [&](const fs::path& folder) { return UnitCompiler(call, source, own, folder).run(); });
}

} // namespace pest
