#include "exchange/export.hpp"

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/views/output.hpp"
#include "corpus/module_files.hpp"

namespace pest {
namespace {

int run_export(const Arguments& arguments) {
    Module module = load_module(arguments.operands[0]);
    select_variants(module, arguments.all("variant"));
    const std::string out = arguments.text("out").value_or(module.name + "-export");
    export_module(module, out);
    note(fmt::format("wrote the oracle and {0} to {1}; next: cmake -S {2} -B {3} && cmake --build {3}",
                     counted(module.variants.size(), "variant"), out, shell_word(out),
                     shell_word((fs::path(out) / "build").string())));
    return 0;
}

const RegisterCommand export_command(
    {.name = "export",
     .summary = "Write a module as a CMake project that needs nothing of PEST",
     .description =
         "It has the oracle, a bug() file for each variant, and for each a control program that calls "
         "get_input, oracle, bug and verify, and a target for libFuzzer and AFL++.",
     .operands = {"MODULE"},
     .options = {{"out", "FOLDER", "a new folder; by default MODULE-export"},
                 {"variant", "NAME", "only this variant", true}},
     .examples = {{"pest export triangle --out plain", "then: cmake -S plain -B plain/build"}},
     .run = run_export});

} // namespace
} // namespace pest
