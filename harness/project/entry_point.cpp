#include "project/entry_point.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "corpus/c_tokens.hpp"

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

// A test framework's header or library may have it.
bool may_get_main_elsewhere(const Program& program) {
    const auto asks_for_it = [](const SourceFile& file) {
        return std::ranges::any_of(c_tokens(file.text),
                                   [](std::string_view token) { return token.ends_with("_MAIN"); });
    };
    const auto defines_it = [](const SourceFile& header) { return defines_function(header.text, "main"); };
    const auto may_link_it = [](const std::string& flag) {
        return flag == "-Xlinker" ||
               ((flag.starts_with("-l") || flag.starts_with("-D")) && lower_case(flag).ends_with("main"));
    };
    return std::ranges::any_of(program.files, asks_for_it) ||
           std::ranges::any_of(included_headers(program), defines_it) ||
           std::ranges::any_of(program.flags, may_link_it);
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
    if (!asked && !may_get_main_elsewhere(program))
        fail("{} has no main() and is no libFuzzer target; say which function to test with --function NAME",
             program.files.front().path.filename().string());
    program.function = asked.value_or("main"); // a macro or a header may define it
}

} // namespace

void choose_entry_point(Program& program, const std::optional<std::string>& asked) {
    choose_function(program, asked);
    const auto initialises = [](const SourceFile& file) {
        return defines_function(file.text, "LLVMFuzzerInitialize");
    };
    if (program.function == fuzzer_entry && std::ranges::any_of(program.files, initialises))
        program.files.push_back(fuzzer_start_file());
}

} // namespace pest
