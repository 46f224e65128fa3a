#include "exchange/convert.hpp"

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/views/output.hpp"
#include "suites/suite.hpp"

namespace pest {
namespace {

int run_convert(const Arguments& arguments) {
    std::optional<Module> module;
    if (const std::optional<std::string> name = arguments.text("module"))
        module = load_module(*name);
    const SuiteDestination destination{arguments.operands[1], arguments.has("test-comp"),
                                       module ? module->whole_program() : arguments.has("program"),
                                       module ? &*module : nullptr};
    destination.check();
    const fs::path from = arguments.operands[0];
    const Tests tests = module ? read_suite_for(*module, from) : read_suite(from, destination.whole_program);
    destination.write(tests);

    std::size_t answers = 0;
    for (std::size_t test = 0; test < tests.size(); ++test)
        answers += tests.expected(test) != nullptr ? 1 : 0;
    note(fmt::format("wrote {} to {}", counted(tests.size(), "test"), destination.path.string()));
    if (answers > 0 && !destination.keeps_expected_answers())
        note(fmt::format("left out {}; .csv and .jsonl can hold them", counted(answers, "expected answer")));
    return 0;
}

const RegisterCommand convert_command(
    {.name = "convert",
     .summary = "Write a suite in another form",
     .description =
         "FROM is any suite: .txt, .csv, .tsv, .jsonl, .xlsx or .ods, a folder of .in and .out pairs, a "
         "libFuzzer corpus, an AFL++ output folder, or a Test-Comp suite as a folder or a .zip.\n"
         "TO's ending gives its form. A name that ends in / is a folder with a test in each file, which "
         "libFuzzer and AFL++ take as seeds, and a .zip is a Test-Comp suite. TO must not exist yet.",
     .operands = {"FROM", "TO"},
     .options = {{"module", "MODULE", "the module that the tests are for; Test-Comp output needs it"},
                 {"program", "", "without --module: the tests are a whole program's"},
                 {"test-comp", "", "write a Test-Comp suite as a folder"}},
     .examples = {{"pest convert afl-out found.jsonl", "what AFL++ saved, in the order of discovery"},
                  {"pest convert tests.csv seeds/", "a corpus for libFuzzer or AFL++"},
                  {"pest convert tests.txt suite.zip --module ./gcd", "a Test-Comp suite"}},
     .run = run_convert});

} // namespace
} // namespace pest
