#include "transform/transform.hpp"

#include "base/text.hpp"
#include "compile/compiler.hpp"
#include "corpus/c_tokens.hpp"

#include <algorithm>
#include <sstream>

namespace pest {
namespace {

using ToolPasses = std::vector<std::string>;

// What only adds code shares one parse. A slice needs its own first, or they would copy what it removes.
std::vector<ToolPasses> tool_runs(const TransformPlan& plan) {
    std::vector<ToolPasses> runs;
    ToolPasses additions;
    for (const std::string& name : plan.names) {
        if (name.starts_with("slice-"))
            runs.push_back({name});
        else if (name != "steps")
            additions.push_back(name);
    }
    if (plan.has("steps"))
        runs.push_back({"slice-steps"});
    if (!additions.empty())
        runs.push_back(additions);
    if (plan.has("steps"))
        runs.back().emplace_back("steps");
    for (std::size_t run = 0; run + 1 < runs.size(); ++run)
        runs[run].emplace_back("keep-lines");
    return runs;
}

// Takes the notes from the start of the tool's output, and returns the source that follows them.
std::string read_tool_notes(const std::string& output, const fs::path& file, std::set<std::string>& seen,
                            std::vector<TransformNote>& notes) {
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line) && !line.empty();) {
        if (!seen.insert(line).second)
            continue;
        TransformNote& note = notes.emplace_back(TransformNote{file});
        std::istringstream fields(line);
        std::string status;
        std::getline(fields >> note.transformation >> status >> note.line >> note.column >> std::ws,
                     note.text);
        note.changed = status == "changed";
    }
    return output.substr(lines.tellg());
}

} // namespace

const std::vector<Transformation>& transformations() {
    static const std::vector<Transformation> all{
        {"flags", "give each test of a flag a distance"},
        {"nesting", "evaluate the conditions of nested ifs all at once"},
        {"state", "drive the function with a sequence of calls"},
        {"exceptions", "make targets of assertions, throws and traps, split into DNF"},
        {"exceptions-cnf", "the same, split into CNF"},
        {"widen", "the same, and near neighbours fail too"},
        {"slice-branches", "remove what cannot affect a branch"},
        {"slice-output", "remove what cannot affect the answer"},
        {"steps", "make targets of the most steps and the fewest, and remove constant costs"}};
    return all;
}

std::string TransformPlan::text() const {
    return names.empty() ? "none" : join({names.begin(), names.end()}, "+");
}

TransformPlan parse_transform_plan(std::string_view text) {
    std::vector<std::string> known{"none"};
    for (const Transformation& transformation : transformations())
        known.emplace_back(transformation.name);
    TransformPlan plan;
    for (const std::string_view name : split_words(text, "+, ")) {
        if (std::count(known.begin(), known.end(), name) == 0)
            fail("no transformation \"{}\"{}", name,
                 name == "slice" ? "; choose slice-branches or slice-output" : did_you_mean(name, known));
        if (name != "none")
            plan.names.emplace(name);
    }
    if (plan.has("exceptions") && plan.has("exceptions-cnf"))
        fail("exceptions and exceptions-cnf split the same conditions; choose one");
    if (plan.has("slice-output") + plan.has("slice-branches") + plan.has("steps") > 1)
        fail("slice-output, slice-branches and steps each remove what the others need; choose one");
    return plan;
}

Transformed transform_program(const Module& module, const Program& program, const TransformPlan& plan) {
    const auto calls_entry = [&](const SourceFile& file) {
        return mentions_name(file.text, unqualified(program.function));
    };
    Transformed transformed{program};
    for (SourceFile& file : transformed.program.files) {
        if (std::ranges::count(plan.only_linked, file.path) > 0)
            continue;
        std::set<std::string> seen;
        for (const ToolPasses& passes : tool_runs(plan)) {
            const bool entry = &file == transformed.program.files.data();
            ToolPasses arguments{entry ? program.function : "-", fmt::format("{}", plan.width)};
            if (program.files.size() > 1 || module.control)
                arguments.emplace_back("shared");
            if (std::any_of(program.files.begin() + 1, program.files.end(), calls_entry))
                arguments.emplace_back("called");
            arguments.insert(arguments.end(), passes.begin(), passes.end());
            file.text = read_tool_notes(run_clang_tool("transform", arguments, program, file), file.path,
                                        seen, transformed.notes);
        }
    }
    std::sort(transformed.notes.begin(), transformed.notes.end(), [](const auto& a, const auto& b) {
        return std::tie(a.file, a.line, a.column, a.transformation, a.text) <
               std::tie(b.file, b.line, b.column, b.transformation, b.text);
    });
    return transformed;
}

} // namespace pest
