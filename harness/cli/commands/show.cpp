#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/views/output.hpp"
#include "corpus/module_files.hpp"
#include "corpus/program_files.hpp"
#include "corpus/taxonomy.hpp"

namespace pest {
namespace {

// Exact in a file or a pipe; harmless on a terminal.
std::string document_text(const std::string& text) {
    return output_screen().colour ? printable(text, "\n\r\t") : text;
}

std::string source_text(const Program& program) {
    std::vector<SourceFile> files = program.files;
    files.insert(files.end(), program.headers.begin(), program.headers.end());
    if (files.size() == 1)
        return document_text(files[0].text);
    std::string text;
    for (const SourceFile& file : files)
        text += paint(fmt::format("/* {} */", printable(file.path.filename().string())), Style::cyan) + '\n' +
                document_text(file.text) + '\n';
    return text;
}

std::string variant_notes(const Module& module, const Variant& variant) {
    std::string text;
    const auto add = [&](std::string_view label, std::string_view value) {
        text += paint(fmt::format("{:9}", printable(label)), Style::bold) + ' ' + printable(value) + '\n';
    };
    add("variant", variant.name);
    add("class", trim(variant.fault_class + ' ' + load_taxonomy().title_of(variant.fault_class)));
    for (const auto& [taxonomy, code] : variant.classes)
        add(taxonomy, code);
    if (!variant.description.empty())
        add("fault", variant.description);
    if (variant.witness)
        add("witness", '"' + test_text(*variant.witness, module.whole_program()) + '"');
    for (const std::string& hint : variant.hints)
        add("hint", hint);
    return text;
}

int run_show(const Arguments& arguments) {
    const Module module = load_module(arguments.operands[0]);
    const std::string name = arguments.operands.size() > 1 ? arguments.operands[1] : "";
    const bool of_variant = !name.empty() && name != "oracle";
    if (!of_variant && (arguments.has("diff") || arguments.has("about")))
        fail("--diff and --about need a VARIANT; pest list {} names them", shell_word(arguments.operands[0]));
    if (name.empty() && !fs::exists(module.folder / "spec.md"))
        fail("{} has no spec.md; to see its source: pest show {} oracle", module.name,
             shell_word(arguments.operands[0]));
    if (!of_variant) {
        print(name.empty() ? document_text(read_file(module.folder / "spec.md"))
                           : source_text(module.oracle));
        return 0;
    }
    const Variant& variant = find_variant(module, name);
    std::vector<std::string> parts;
    if (arguments.has("about"))
        parts.push_back(variant_notes(module, variant));
    if (arguments.has("diff"))
        parts.push_back(paint_diff(variant_diff(module, variant)));
    print(parts.empty() ? source_text(variant_program(module, variant)) : join(parts, "\n"));
    return 0;
}

const RegisterCommand show_command(
    {.name = "show",
     .summary = "Print a module's specification, its oracle, or a variant's source or diff",
     .operands = {"MODULE", "[VARIANT]"},
     .options = {{"diff", "", "what the variant changes in the oracle"},
                 {"about", "", "the variant's classes, fault, witness and hints"}},
     .examples = {{"pest show triangle", "the specification"},
                  {"pest show triangle oracle", "the correct implementation"},
                  {"pest show triangle 3141_v2", "the variant's whole bug() source"},
                  {"pest show triangle 3141_v2 --about --diff", "its fault, in words and in code"}},
     .run = run_show});

} // namespace
} // namespace pest
