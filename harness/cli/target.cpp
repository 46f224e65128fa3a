#include "cli/target.hpp"

#include "base/text.hpp"
#include "compile/cache.hpp"
#include "corpus/c_tokens.hpp"
#include "corpus/module_files.hpp"
#include "project/compile_commands.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr const char* fuzzer_entry = "LLVMFuzzerTestOneInput";

constexpr const char* fuzzer_start = R"(int LLVMFuzzerInitialize(int*, char***);
__attribute__((constructor)) static void __pest_start_fuzzer(void) {
    static char name[] = "fuzzer", *words[] = {name, 0}, **argv = words;
    static int argc = 1;
    LLVMFuzzerInitialize(&argc, &argv);
}
)";

SourceFile fuzzer_start_file() {
    const auto write = [](const fs::path& folder) {
        write_file(folder / "start.c", fuzzer_start);
        return std::vector<fs::path>();
    };
    return {cached(Hash().add(fuzzer_start), write) / "start.c", fuzzer_start};
}

fs::path add_target_file(Target& target, const std::string& name) {
    if (!is_source_file(name) && !is_header_file(name))
        fail("{} is not a C or C++ file; name tests with --suite, and give flags after --", name);
    SourceFile file{fs::absolute(name).lexically_normal(), read_file(name)};
    if (target.names.emplace(file.path, name).second)
        (is_header_file(name) ? target.module.oracle.headers : target.module.oracle.files).push_back(file);
    return file.path;
}

// Moves the file that defines the function to the front.
void choose_function(Program& program, const std::optional<std::string>& asked) {
    const auto defining = [&](std::string_view name) {
        if (const std::size_t colons = name.rfind("::"); colons != name.npos)
            name.remove_prefix(colons + 2);
        return std::ranges::find_if(
            program.files, [&](const SourceFile& file) { return defines_function(file.text, name); });
    };
    for (const std::string& name :
         asked ? std::vector{*asked} : std::vector<std::string>{fuzzer_entry, "oracle", "main"})
        if (const auto file = defining(name); file != program.files.end()) {
            program.function = name;
            std::rotate(program.files.begin(), file, file + 1);
            return;
        }
    if (!asked)
        fail("{} has no main() and is no libFuzzer target; say which function to test with --function NAME",
             program.files.front().path.filename().string());
    program.function = *asked; // a macro or a header may define it
}

void read_own_files(Target& target, const Arguments& arguments) {
    Program& program = target.module.oracle;
    for (const std::string& operand : arguments.operands) {
        if (fs::is_directory(operand))
            target.tests.suites.push_back(operand);
        else
            target.analysed.push_back(add_target_file(target, operand));
    }
    if (program.files.empty())
        fail("{} is a header; name a source file that includes it as well", arguments.operands.front());
    std::vector<std::string> flags;
    for (const std::string& word : arguments.after_dashes) {
        if (!word.starts_with('-') && is_source_file(word) && (flags.empty() || flags.back() != "-include"))
            add_target_file(target, word);
        else
            flags.push_back(word);
    }
    program.flags = absolute_flags(std::move(flags), fs::current_path());
    if (const auto build = arguments.text("build"))
        read_compile_commands(*build, program.files);
    choose_function(program, arguments.text("function"));
    target.module.name = program.files.front().path.stem();
    const auto initialises = [](const SourceFile& file) {
        return defines_function(file.text, "LLVMFuzzerInitialize");
    };
    if (program.function == fuzzer_entry && std::ranges::any_of(program.files, initialises))
        program.files.push_back(fuzzer_start_file());
}

void read_module_target(Target& target, const Arguments& arguments) {
    if (arguments.operands.size() > 1)
        fail("{} is a module, which takes no more files; for tests use --suite {}", arguments.operands[0],
             shell_word(arguments.operands[1]));
    if (arguments.has("function") || arguments.has("build"))
        fail("--function and -p go with a C or C++ file, and {} is not one", arguments.operands[0]);
    target.module = load_module(arguments.operands[0]);
    Program& program = target.module.oracle;
    std::ranges::copy(absolute_flags(arguments.after_dashes, fs::current_path()),
                      std::back_inserter(program.flags));
    for (const SourceFile& file : program.files) {
        target.names.emplace(file.path, file.path.lexically_proximate(target.module.folder));
        target.analysed.push_back(file.path);
    }
}

} // namespace

const char* const target_description = "TARGET is a module, or a C or C++ FILE with --function NAME. A file "
                                       "with main() or a libFuzzer entry point "
                                       "needs no --function, and a folder after it is a corpus. Further "
                                       "FILEs, headers too, are analysed with it; "
                                       "sources after -- are only linked. No file is ever changed.";

std::vector<Option> target_options() {
    return std::vector<Option>{
               {"function", "NAME", "the function in FILE that takes the tests"},
               {"build", "DIR", "or -p DIR: take each file's flags from DIR/compile_commands.json"}} +
           test_options() + std::vector{jobs_option(), seed_option()};
}

Target read_target(const Arguments& arguments) {
    Target target{.tests = read_test_options(arguments)};
    const fs::path first = arguments.operands.front();
    if ((is_source_file(first) || is_header_file(first)) && !fs::is_directory(first))
        read_own_files(target, arguments);
    else
        read_module_target(target, arguments);
    target.module = with_domain(std::move(target.module), target.tests);
    return target;
}

std::string excerpt(std::string_view code, std::size_t width) {
    const std::vector<std::string_view> words = split_words(code);
    std::string text = printable(join({words.begin(), words.end()}, " "));
    if (display_width(text) <= width)
        return text;
    while (display_width(text) > width - 3 || !is_utf8(text))
        text.resize(std::min(text.size() - 1, 4 * width));
    return text + "...";
}

} // namespace pest
