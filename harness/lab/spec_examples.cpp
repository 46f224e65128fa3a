#include "lab/spec_examples.hpp"

#include "base/text.hpp"
#include "lab/grader.hpp"

#include <algorithm>
#include <set>

namespace pest {
namespace {

// A piece of Markdown that might be an input, with the text around it in which its answer would stand.
struct PossibleExample {
    std::string input;
    std::string context;
};

// A paragraph, a table's row or a code block.
struct SpecPart {
    std::string text;
    bool is_code = false;
};

std::vector<SpecPart> spec_parts(std::string_view markdown) {
    std::vector<SpecPart> parts(1);
    bool fenced = false;
    for (std::string_view line : split_lines(markdown)) {
        const bool fence = trim(line).starts_with("```") || trim(line).starts_with("~~~");
        const bool indented =
            !fenced && line.starts_with("    ") && (parts.back().text.empty() || parts.back().is_code);
        fenced = fenced != fence;
        if (fence || (!fenced && (trim(line).empty() || line.starts_with('|'))))
            parts.push_back({.is_code = fenced});
        if (fence || (!fenced && trim(line).empty()))
            continue;
        parts.back().is_code = fenced || indented;
        parts.back().text.append(line.substr(indented ? 4 : 0)).append("\n");
    }
    std::erase_if(parts, [](const SpecPart& part) { return part.text.empty(); });
    return parts;
}

std::vector<std::string> table_cells(std::string_view row) {
    std::vector<std::string> cells;
    for (std::size_t at = 0; at < row.size(); ++at)
        if (row[at] == '|')
            cells.emplace_back();
        else
            cells.back() += row.substr(at).starts_with("\\|") ? row[++at] : row[at];
    for (std::string& cell : cells)
        cell = std::string(trim(trim(cell), "`"));
    return cells;
}

// An input's values may stand in neighbouring cells, as its words or as its lines, with the answer after
// them.
void add_runs_of_cells(const std::vector<std::string>& cells, std::vector<PossibleExample>& examples) {
    constexpr std::size_t latest_start = 1; // after a column that numbers the rows
    for (std::size_t first = 0; first <= latest_start; ++first)
        for (std::size_t end = first + 1; end < cells.size(); ++end)
            for (const char* separator : {" ", "\n"})
                examples.push_back(
                    {join({cells.begin() + first, cells.begin() + end}, separator), cells[end]});
}

// Either the input and the answer stand side by side, or the answer follows the block.
void add_code_block(const std::string& block, const std::string& following,
                    std::vector<PossibleExample>& examples) {
    constexpr std::size_t deepest_indent = 8;
    PossibleExample columns;
    std::vector<PossibleExample> lines;
    for (const std::string_view line : split_lines(block)) {
        const std::size_t text = line.find_first_not_of(' ');
        const bool only_right = text > deepest_indent || (!lines.empty() && text > lines[0].input.size());
        const std::string_view left = only_right ? "" : line.substr(0, line.find("   ", text));
        lines.push_back({std::string(left), std::string(line.substr(left.size()))});
        columns.input.append(left).append(left.empty() ? "" : "\n");
        columns.context.append(lines.back().context).append("\n");
    }
    examples.insert(examples.end(), {{block, following}, columns});
    examples.insert(examples.end(), lines.begin(), lines.end());
}

void add_code_spans(const std::string& text, std::vector<PossibleExample>& examples) {
    const std::vector<std::string_view> pieces = split(text, '`');
    for (std::size_t span = 1; span < pieces.size(); span += 2) {
        const std::string input(pieces[span]);
        const std::string around = std::string(text).erase(pieces[span].data() - text.data(), input.size());
        examples.push_back({input, around});
        if (const std::size_t open = input.find('('), close = input.find(')');
            open < close && close != input.npos)
            examples.push_back(
                {input.substr(open + 1, close - open - 1), around + input.substr(close)}); // a call
    }
}

bool shows_answer(std::string_view context, std::string_view answer) {
    const std::string text = lower_case(context);
    const std::string lines = lower_case(answer);
    const auto is_word_byte = [&](std::size_t at) {
        return at < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    const auto is_shown = [&](std::string_view line) {
        for (std::size_t at = text.find(line); at != text.npos; at = text.find(line, at + 1))
            if (!is_word_byte(at - 1) && !is_word_byte(at + line.size()))
                return true;
        return false;
    };
    return !answer.empty() && std::ranges::all_of(split_words(lines, "\n"), is_shown);
}

std::vector<PossibleExample> possible_examples(std::string_view markdown) {
    const std::vector<SpecPart> parts = spec_parts(markdown);
    std::vector<PossibleExample> examples;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const SpecPart& part = parts[index];
        if (part.is_code) {
            constexpr std::size_t parts_to_the_answer = 2; // "gives", then another block
            std::string following;
            for (std::size_t next = index + 1; next <= index + parts_to_the_answer && next < parts.size();
                 ++next)
                following += parts[next].text;
            add_code_block(part.text, following, examples);
            continue;
        }
        add_code_spans(part.text, examples);
        if (part.text.starts_with('|'))
            add_runs_of_cells(table_cells(trim(part.text)), examples);
    }
    return examples;
}

} // namespace

Tests spec_examples(const Module& module) {
    const fs::path spec = module.folder / "spec.md";
    const std::vector<PossibleExample> possible = possible_examples(fs::exists(spec) ? read_file(spec) : "");
    Tests inputs;
    for (const PossibleExample& example : possible)
        inputs.add(example.input);
    Batch batch(module);
    batch.load(inputs);
    Tests examples;
    std::set<std::string> seen;
    for (std::size_t test = 0; test < inputs.size(); ++test) {
        const std::string written = std::string(trim(batch.oracle_answer(test).stated));
        const std::vector<std::string_view> words =
            split_words(inputs[test]); // one example, however it is laid out
        if (batch.valid(test) && shows_answer(possible[test].context, written) &&
            seen.insert(join({words.begin(), words.end()}, " ")).second)
            examples.add(inputs[test], written, examples.size() + 1);
    }
    return examples;
}

} // namespace pest
