#include "instrument/transform/fitness.hpp"

#include <fmt/core.h>

namespace pest::transform {
namespace {

// The innermost node with the same meaning that has text: a macro's own parentheses have none inside them.
const Node& spelled_core(const Node& node) {
    return node.kind == Kind::wrapper && node.children[0]->spelled ? spelled_core(*node.children[0]) : node;
}

// An operand as the comparison sees it, after the conversions that change a value.
std::string operand_text(const Node& operand) {
    const Node& written = bare(operand);
    if (operand.type == Type::scoped_enum)
        return fmt::format("(long long)({})", spelled_core(operand).text);
    if (operand.type == Type::unsigned_integer && written.type == Type::signed_integer &&
        !(written.value >= 0))
        return fmt::format("({})({})", operand.bits > 32 ? "unsigned long long" : "unsigned",
                           spelled_core(operand).text);
    return argument_text(operand);
}

std::string comparison_fitness(const Node& comparison) {
    std::string left = operand_text(*comparison.children[0]);
    std::string right = operand_text(*comparison.children[1]);
    const std::string& op = comparison.op;
    if (op.starts_with('>'))
        std::swap(left, right);
    const char* helper = op == "=="       ? "__pest_eq"
                         : op == "!="     ? "-__pest_eq"
                         : op.size() == 1 ? "__pest_lt"
                                          : "__pest_le";
    return fmt::format("{}({}, {})", helper, left, right);
}

void collect_operands(const Node& node, const std::string& op, std::vector<const Node*>& operands) {
    const Node& core = spelled_core(node);
    if (is_logical(core) && core.op == op && core.children[0]->spelled && core.children[1]->spelled) {
        collect_operands(*core.children[0], op, operands);
        collect_operands(*core.children[1], op, operands);
    } else {
        operands.push_back(&node);
    }
}

std::string logical_fitness(Rewrite& rewrite, const Node& chain) {
    std::vector<const Node*> operands;
    collect_operands(chain, chain.op, operands);
    const bool all = chain.op == "&&";
    std::vector<std::string> parts;
    std::string earlier;
    for (const Node* operand : operands) {
        std::string part = fitness_of(rewrite, *operand);
        if (!earlier.empty() && !rewrite.effects.of(*operand).harmless())
            part = all ? fmt::format("{} ? {} : -__pest_far", earlier, part)
                       : fmt::format("{} ? -__pest_far : {}", earlier, part);
        parts.push_back(part);
        earlier +=
            fmt::format("{}({})", earlier.empty() ? "" : ' ' + chain.op + ' ', spelled_core(*operand).text);
    }
    return combined(all ? "__pest_and" : "__pest_or", parts);
}

} // namespace

std::string argument_text(const Node& node) {
    const Node& core = spelled_core(node);
    return core.op == "," ? fmt::format("({})", core.text) : std::string(core.text);
}

const std::string* trail_of(const Rewrite& rewrite, const Node& node) {
    if (const auto found = rewrite.variable_trails.find(loaded_variable(node));
        found != rewrite.variable_trails.end())
        return &found->second;
    const auto found = rewrite.result_trails.find(bare(node).callee);
    return found != rewrite.result_trails.end() ? &found->second : nullptr;
}

std::string fitness_of(Rewrite& rewrite, const Node& condition) {
    const Node& node = spelled_core(condition);
    if (const std::string* trail = trail_of(rewrite, node))
        return fmt::format("__pest_flag({}, &{})", node.text, *trail);
    const bool open =
        !node.children.empty() && node.children.front()->spelled && node.children.back()->spelled;
    if (open && node.kind == Kind::unary && node.op == "!")
        return negated(fitness_of(rewrite, *node.children[0]));
    if (open && is_logical(node))
        return logical_fitness(rewrite, node);
    if (open && is_comparison(node) && node.children[0]->type != Type::other &&
        node.children[1]->type != Type::other)
        return comparison_fitness(node);
    if (node.type == Type::boolean && node.kind != Kind::call && node.kind != Kind::wrapper)
        return fmt::format("__pest_truth({})", argument_text(node));
    if (node.type == Type::other || node.type == Type::boolean)
        return fmt::format("__pest_truth(!!({}))", node.text);
    return fmt::format("-__pest_eq({}, 0)", argument_text(node));
}

std::string why_no_fitness(Rewrite& rewrite, const Node& condition) {
    if (!condition.spelled)
        return "a macro or a directive writes part of the condition";
    return rewrite.effects.of(condition).repeatable() ? "" : "the condition may have a side effect";
}

std::string why_no_guard(Rewrite& rewrite, const Node& branch) {
    if (!branch.editable || !is_statement(branch))
        return "a macro writes the statement";
    return branch.init != nullptr ? "the `if` declares a variable"
                                  : why_no_fitness(rewrite, *branch.condition);
}

std::string negated(const std::string& fitness) {
    return fitness.starts_with('-') ? fitness.substr(1) : '-' + fitness;
}

std::string combined(const char* helper, const std::vector<std::string>& fitnesses) {
    std::string text = fitnesses.back();
    for (std::size_t index = fitnesses.size() - 1; index-- > 0;)
        text = fmt::format("{}({}, {})", helper, fitnesses[index], text);
    return text;
}

std::string target(const std::string& fitness, const std::string& comment) {
    return fmt::format("if ({} > 0) {{ /* {} */ }}", fitness, comment);
}

} // namespace pest::transform
