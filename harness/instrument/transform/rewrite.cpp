#include "instrument/transform/rewrite.hpp"

#include <stdexcept>

namespace pest::transform {
namespace {

// At one place, what ends there is closed from the inside out, and then what begins is opened.
std::int64_t closing_order(const Node& node) { return INT64_MIN / 2 - static_cast<std::int64_t>(node.begin); }
std::int64_t opening_order(const Node& node) { return -static_cast<std::int64_t>(node.end); }
constexpr std::int64_t statement_order = INT64_MIN / 4;

bool stands_in_block(const Node& statement) {
    return statement.parent->kind == Kind::block ||
           (statement.parent->kind == Kind::label && stands_in_block(*statement.parent));
}

} // namespace

void Rewrite::changed(const Node& node, std::string what) {
    notes.push_back({transformation, true, {node.line, node.column, std::move(what)}});
}

void Rewrite::left(const Node& node, std::string why) {
    notes.push_back({transformation, false, {node.line, node.column, std::move(why)}});
}

std::string Rewrite::fresh_name(const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; tree.source.find(name) != std::string_view::npos || !names_.insert(name).second;
         ++number)
        name = wanted + '_' + std::to_string(number);
    return name;
}

void Rewrite::insert_before(const Node& statement, const std::string& code) {
    if (!stands_in_block(statement) && braced_.insert(&statement).second) {
        edits_.push_back({statement.begin, statement.begin, "{\n", statement_order});
        edits_.push_back({statement.end, statement.end, "\n}", closing_order(statement)});
        // The formatter indents only what counts as changed.
        for (std::size_t at = statement.begin; at < statement.end; ++at)
            if (tree.source[at] == '\n')
                edits_.push_back({at + 1, at + 1, "", 0});
    }
    edits_.push_back({statement.begin, statement.begin, code + '\n', statement_order});
}

void Rewrite::insert_at_start(const Function& function, const std::string& code) {
    const std::size_t at = function.body->begin + 1;
    edits_.push_back({at, at, '\n' + code, statement_order - 1});
}

void Rewrite::declare_globally(const std::string& code) { globals_ += code + '\n'; }

void Rewrite::surround(const Node& expression, std::string before, std::string after) {
    edits_.push_back({expression.begin, expression.begin, std::move(before), opening_order(expression)});
    edits_.push_back({expression.end, expression.end, std::move(after), closing_order(expression) - 1});
}

void Rewrite::replace(const Node& node, std::string code) {
    edits_.push_back({node.begin, node.end, std::move(code), 0});
}

void Rewrite::remove(const Node& statement) {
    replace(statement, statement.parent->kind == Kind::block ? "" : ";");
}

EditedText Rewrite::apply(bool keep_lines) const {
    const std::string_view source = tree.source;
    std::multiset<Edit> edits(edits_.begin(), edits_.end()); // equal ones stay in the order of their making
    std::string added = globals_;
    for (const Edit& edit : edits)
        added += edit.text;
    if (const std::string helpers = helpers_for(added); !helpers.empty()) {
        if (source.find(helpers.substr(0, helpers.find('\n'))) != std::string_view::npos)
            throw std::runtime_error(
                "pest transform wrote this file; transform the original with --apply A+B");
        const std::size_t top = source.starts_with("\xEF\xBB\xBF") ? 3 : 0;
        edits.insert({top, top, helpers + globals_ + '\n', INT64_MIN});
    }

    EditedText edited;
    std::string& text = edited.text;
    std::size_t copied = 0;
    for (const Edit& edit : edits) {
        text += source.substr(copied, edit.begin - copied);
        copied = edit.end;
        if (keep_lines) {
            text += edit.text;
            for (std::size_t at = edit.begin + edit.text.size(); at < edit.end; ++at)
                text += source[at] == '\n' ? '\n' : ' ';
            continue;
        }
        const std::size_t line_begin = text.find_last_not_of(" \t");
        const std::size_t line_end = source.find_first_not_of(" \t\r", copied);
        if (edit.text.empty() && edit.begin != edit.end && text[line_begin] == '\n' &&
            source[line_end] == '\n') {
            text.resize(line_begin + 1);
            copied = line_end + 1;
        } else {
            edited.changes.emplace_back(text.size(), edit.text.size());
            text += edit.text;
        }
    }
    text += source.substr(copied);
    return edited;
}

} // namespace pest::transform
