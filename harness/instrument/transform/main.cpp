// transform ENTRY WIDTH [shared] [called] [keep-lines] PASS... -- CLANG-COMMAND-LINE
// `shared` and `called` say that other files may use its globals, and its entry function.
// Prints a line "PASS changed|left LINE COLUMN TEXT" for each note, an empty line, and the new source.
#include "instrument/tool.hpp"
#include "instrument/transform/transformations.hpp"

#include <algorithm>
#include <clang/Format/Format.h>
#include <fmt/core.h>

namespace pest::transform {
namespace {

// Lays out the changed lines, and leaves the others as the user wrote them.
std::string formatted(const EditedText& edited) {
    clang::format::FormatStyle style = clang::format::getLLVMStyle();
    style.IndentWidth = 4;
    style.ColumnLimit = 110;
    style.PointerAlignment = clang::format::FormatStyle::PAS_Left;
    style.BreakStringLiterals = false;
    style.ReflowComments = false;
    style.AllowShortBlocksOnASingleLine = clang::format::FormatStyle::SBS_Always;
    std::vector<clang::tooling::Range> ranges;
    ranges.reserve(edited.changes.size());
    for (const auto& [offset, length] : edited.changes)
        ranges.emplace_back(offset, length);
    return llvm::cantFail(clang::tooling::applyAllReplacements(
        edited.text, clang::format::reformat(style, edited.text, ranges)));
}

void run_passes(const std::vector<std::string>& arguments, clang::ASTContext& context) {
    const auto given = [&](const char* word) {
        return std::count(arguments.begin() + 2, arguments.end(), word) != 0;
    };
    Tree tree = read_tree(context, arguments.at(0), given("shared"));
    if (!tree.defines_entry && arguments[0] != "-")
        throw std::runtime_error("defines no function " + arguments[0] + "; name one with --function");
    for (Function& function : tree.functions)
        function.referenced = function.referenced || (function.entry && given("called"));
    const ExceptionOptions exceptions{given("exceptions-cnf"),
                                      given("widen") ? std::stod(arguments.at(1)) : 0};
    Rewrite rewrite(tree);
    const auto run = [&](const char* pass, const char* name, const std::function<void()>& work) {
        rewrite.transformation = name;
        if (given(pass))
            work();
    };
    run("slice-output", "slice-output", [&] { slice(rewrite, Criterion::output); });
    run("slice-branches", "slice-branches", [&] { slice(rewrite, Criterion::branches); });
    run("slice-steps", "steps", [&] { slice(rewrite, Criterion::steps); });
    run("steps", "steps", [&] { add_step_targets(rewrite); });
    run("flags", "flags", [&] { remove_flags(rewrite); });
    run("nesting", "nesting", [&] { flatten_nesting(rewrite); });
    const char* raising = given("widen") ? "widen" : exceptions.conjunctive ? "exceptions-cnf" : "exceptions";
    run(raising, raising, [&] { target_exceptions(rewrite, exceptions); });
    run("state", "state", [&] { list_state(rewrite); });

    for (const Remark& remark : tree.closed)
        rewrite.notes.push_back({"any", false, remark});
    for (const auto& [name, changed, remark] : rewrite.notes)
        fmt::print("{} {} {} {} {}\n", name, changed ? "changed" : "left", remark.line, remark.column,
                   remark.text);
    const EditedText edited = rewrite.apply(given("keep-lines"));
    const std::string text = '\n' + (edited.changes.empty() ? edited.text : formatted(edited));
    std::fwrite(text.data(), 1, text.size(), stdout);
}

} // namespace
} // namespace pest::transform

int main(int argc, char** argv) {
    return pest::instrument::run_tool(argc, argv,
                                      [](const auto& arguments, clang::ASTContext& context, auto&) {
                                          pest::transform::run_passes(arguments, context);
                                      });
}
