#include "cli/project_target.hpp"

#include "base/text.hpp"
#include "cli/test_options.hpp"
#include "cli/views/output.hpp"
#include "corpus/c_tokens.hpp"

#include <algorithm>
#include <unistd.h>

namespace pest {
namespace {

constexpr std::size_t default_forced_cases = 10;

// The first that is given of the options for tests of PEST's own kind.
std::optional<std::string> own_test_option(const Arguments& arguments) {
    for (const Option& option : test_options() + std::vector<Option>{{"limit"}})
        if (arguments.has(option.name))
            return option.name;
    return std::nullopt;
}

fs::path existing(const std::string& path) {
    if (!fs::exists(path))
        fail("{}: no such file or folder", path);
    return fs::canonical(path);
}

void read_cmake_build(const std::string& given, Project& project) {
    project.cmake_build = existing(given);
    if (!fs::exists(project.cmake_build / "CMakeCache.txt"))
        fail("{0} is no configured CMake build; run `cmake -B {0}` first, or give --build-command and "
             "--test-command",
             shell_word(given));
    const std::string home = cmake_setting(project.cmake_build, "CMAKE_HOME_DIRECTORY");
    const std::string configured = cmake_setting(project.cmake_build, "CMAKE_CACHEFILE_DIR");
    std::error_code missing;
    if (!fs::is_directory(home) || !fs::equivalent(configured, project.cmake_build, missing))
        fail("{0} was configured somewhere else, in {1}; run `cmake --fresh -B {0}`", shell_word(given),
             configured);
    project.code.root = fs::canonical(home);
    if (!is_within(project.code.root, project.cmake_build))
        project.code.generated = project.cmake_build;
}

Project read_project(const Arguments& arguments) {
    if (const auto option = own_test_option(arguments))
        fail("--{} is for a module or a function; a project is judged by its own tests", *option);
    if (!arguments.after_dashes.empty())
        fail("a project takes nothing after --; its build has the flags");
    Project project{{fs::current_path()},
                    {},
                    fs::current_path(),
                    arguments.text("build-command").value_or(""),
                    arguments.all("test-command"),
                    arguments.text("tests")};
    if (const auto build = arguments.text("build"))
        read_cmake_build(*build, project);
    else if (project.build_command.empty() || project.test_commands.empty())
        fail("--build-command and --test-command go together, unless --build names a CMake build folder");
    for (const std::string& operand : arguments.operands) {
        project.code.chosen.push_back(existing(operand));
        if (!fs::is_directory(operand) && fs::path(operand).has_extension() && !is_source_or_header(operand))
            fail("{} is not a C or C++ file, or a folder of them", operand);
    }
    for (const std::string& path : arguments.all("exclude"))
        project.code.excluded.push_back(existing(path));
    std::error_code ignored;
    for (const char* option : {"sarif", "stryker", "matrix", "html", "accept", "export"})
        if (const auto path = arguments.text(option))
            project.outputs.push_back(fs::weakly_canonical(fs::absolute(*path), ignored));
    for (const char* stream : {"/proc/self/fd/1", "/proc/self/fd/2"})
        project.outputs.push_back(fs::read_symlink(stream, ignored));
    if (const auto seconds = arguments.real("timeout"); seconds && !(*seconds > 0))
        fail("--timeout takes a number of seconds above 0");
    if (isatty(STDERR_FILENO) != 0)
        note("building the project with its mutants");
    return project;
}

MutationOperator operator_named(const std::string& name) {
    std::vector<std::string> known;
    for (int kind = 0; kind <= static_cast<int>(MutationOperator::deletion); ++kind)
        if (known.emplace_back(name_of(MutationOperator{kind})) == name)
            return MutationOperator{kind};
    fail("no operator \"{}\"{}", name, did_you_mean(name, known));
}

} // namespace

const char* const project_description =
    "\nWith --build DIR, or --build-command and --test-command, it uses a project's own build and tests. "
    "FILEs and "
    "folders then say what to analyse; by default, all but tests and third parties' code.";

std::vector<Option> project_options() {
    return {{"build-command", "CMD", "builds the project and its tests, such as make"},
            {"test-command", "CMD", "a test, which passes if it exits with 0", true},
            {"tests", "REGEX", "only the CTest tests whose names match"},
            {"exclude", "PATH", "leave this file or folder of a project alone", true},
            {"only", "FUNCTION", "only this function; * stands for any text", true},
            {"since", "REF", "only lines that have changed since this git revision"},
            {"with-helpers", "", "also a project's logging and assertions"},
            {"timeout", "SECONDS", "the least time before a project's test counts as hung"}};
}

Option forced_cases_option() {
    return {"cases", "N",
            fmt::format("force each change on at most N of a project's test cases (default: {})",
                        default_forced_cases)};
}

std::size_t most_forced_cases(const Arguments& arguments) {
    return arguments.count("cases").value_or(default_forced_cases);
}

bool names_project(const Arguments& arguments) {
    if (arguments.has("build-command") || arguments.has("test-command"))
        return true;
    const auto build = arguments.text("build");
    if (!build && arguments.operands.empty())
        fail("name a module or a file to analyse, or a project with --build DIR or --build-command and "
             "--test-command");
    const auto is_fuzz_target = [](const std::string& operand) {
        return fs::is_regular_file(operand) && defines_function(read_file(operand), "LLVMFuzzerTestOneInput");
    };
    const bool project =
        build && (arguments.operands.empty() ||
                  (fs::exists(fs::path(*build) / "CMakeCache.txt") && !arguments.has("function") &&
                   !own_test_option(arguments) && arguments.after_dashes.empty() &&
                   std::ranges::none_of(arguments.operands, is_fuzz_target)));
    for (const char* option : {"tests", "exclude", "timeout", "cases"})
        if (!project && arguments.has(option))
            fail("--{} is for a project: --build DIR, or --build-command and --test-command", option);
    return project;
}

Selection read_selection(const Arguments& arguments, bool of_project) {
    Selection selection{.functions = arguments.all("only"),
                        .with_helpers = !of_project || arguments.has("with-helpers"),
                        .sample = arguments.count("sample"),
                        .seed = arguments.seed()};
    if (const auto function = arguments.text("function"); function && of_project)
        selection.functions.push_back(*function);
    for (const std::string& list : arguments.all("operator"))
        for (const std::string_view name : split_words(list, ", "))
            selection.operators.insert(operator_named(std::string(name)));
    if (const auto file = arguments.text("accept"))
        selection.accepted = read_accepted(*file);
    if (const auto revision = arguments.text("since")) {
        const auto build = arguments.text("build");
        const bool configured = of_project && build && fs::exists(fs::path(*build) / "CMakeCache.txt");
        selection.since.emplace(configured ? fs::path(cmake_setting(*build, "CMAKE_HOME_DIRECTORY"))
                                           : fs::current_path(),
                                *revision);
    }
    return selection;
}

ProjectTarget::ProjectTarget(const Arguments& arguments)
    : ProjectRun(read_project(arguments), arguments.jobs()) {
    for (CaseRunner& runner : runners)
        runner.least_seconds = arguments.real("timeout");
    for (const std::string& refusal : metamutant.refusals)
        note(refusal);
    for (const fs::path& chosen : workspace.project().code.chosen)
        if (std::ranges::none_of(metamutant.sources,
                                 [&](const SourceFile& source) { return is_within(source.path, chosen); }))
            note(fmt::format("the build compiles no function of {}", fs::proximate(chosen).string()));
    if (metamutant.sources.empty())
        fail("the build compiles none of the project's own code. Tests, examples and third parties' code are "
             "left out by "
             "their names; name the files to analyse");
}

void ProjectTarget::run_baseline(ProjectWatch watch) {
    ProjectRun::run_baseline(std::move(watch), ProgressLine("baseline").callback());
    for (const std::string& text : suite.notes)
        note(text);
}

CodeView ProjectTarget::view() const {
    CodeView view{
        .metamutant = metamutant, .title = workspace.project().code.root.filename(), .project = true};
    for (const SourceFile& source : metamutant.sources)
        view.file_names.push_back(source.path.lexically_proximate(fs::current_path()));
    return view;
}

} // namespace pest
