#include "instrument/pruning/alignment.hpp"

#include "instrument/pruning/effects.hpp"
#include "instrument/pruning/normal_form.hpp"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace pest::instrument {
namespace {

constexpr unsigned depths = 5;

// Hashes of the operation alone, then with more and more of what its operands were made from.
struct Likeness {
    std::size_t at_depth[depths];
    unsigned weight;
};

std::size_t operation_hash(const Value& value) {
    if (const auto* argument = dyn_cast<Argument>(&value))
        return hash_value(argument->getArgNo());
    if (isa<AllocaInst>(value))
        return is_fixed_local(value) ? hash_combine(extent_of(&value), 1) : hash_value(0);
    if (const auto* variable = dyn_cast<GlobalVariable>(&value); variable && variable->hasPrivateLinkage())
        return isa<ConstantData>(variable->getInitializer()) ? hash_value(variable->getInitializer())
                                                             : hash_value(0);
    if (const auto* global = dyn_cast<GlobalValue>(&value))
        return hash_value(common_name(*global));
    const auto* instruction = dyn_cast<Instruction>(&value);
    if (instruction == nullptr)
        return isa<ConstantData>(value) ? hash_value(&value) : hash_value(value.getValueID());
    const auto* call = dyn_cast<CallBase>(instruction);
    const auto* comparison = dyn_cast<CmpInst>(instruction);
    return hash_combine(instruction->getOpcode(), instruction->getType(), instruction->getNumOperands(),
                        call && call->getCalledFunction() ? operation_hash(*call->getCalledFunction()) : 0,
                        comparison != nullptr ? comparison->getPredicate() : 0);
}

std::vector<Likeness> likenesses(const Instructions& all, const Partners& partners) {
    std::vector<Likeness> found(all.size());
    DenseMap<const Value*, std::size_t> places;
    for (std::size_t at = 0; at < all.size(); ++at) {
        places[all[at]] = at;
        // An effect without a partner flags every test that reaches it.
        found[at] = {{operation_hash(*all[at])}, all[at]->mayWriteToMemory() && !is_step(*all[at]) ? 4U : 1U};
    }
    for (unsigned depth = 1; depth < depths; ++depth) {
        for (std::size_t at = 0; at < all.size(); ++at) {
            std::size_t& hash = found[at].at_depth[depth] = found[at].at_depth[0];
            for (const Value* operand : all[at]->operand_values()) {
                const auto place = places.find(operand);
                hash = hash_combine(hash, place != places.end() ? found[place->second].at_depth[depth - 1]
                                                                : operation_hash(*operand));
                if (const Value* partner = is_fixed_local(*operand) ? partners.lookup(operand) : nullptr)
                    hash = hash_combine(hash, std::min(operand, partner));
            }
        }
    }
    return found;
}

unsigned score_of(const Likeness& own, const Likeness& other) {
    unsigned depth = 0;
    while (depth < depths && own.at_depth[depth] == other.at_depth[depth])
        ++depth;
    return depth * own.weight;
}

} // namespace

std::vector<std::pair<Instruction*, Instruction*>> align(const Instructions& own, const Instructions& other,
                                                         const Partners& partners) {
    const std::vector<Likeness> left = likenesses(own, partners);
    const std::vector<Likeness> right = likenesses(other, partners);
    const auto alike = [&](std::size_t row, std::size_t column) {
        return left[row].at_depth[depths - 1] == right[column].at_depth[depths - 1];
    };
    std::vector<std::pair<Instruction*, Instruction*>> pairs;
    std::size_t start = 0;
    for (; start < std::min(own.size(), other.size()) && alike(start, start); ++start)
        pairs.emplace_back(own[start], other[start]);
    std::size_t rows = own.size() - start;
    std::size_t columns = other.size() - start;
    for (; rows > 0 && columns > 0 && alike(start + rows - 1, start + columns - 1); --rows, --columns)
        pairs.emplace_back(own[start + rows - 1], other[start + columns - 1]);

    // The best score of each two beginnings, within a band around the diagonal.
    const std::size_t band = std::max(rows, columns) - std::min(rows, columns) + 256;
    const std::size_t width = 2 * band + 3;
    if (constexpr std::size_t most_scores = 1U << 24U; rows * width > most_scores)
        return pairs;
    std::vector<unsigned> scores((rows + 1) * width);
    const auto best = [&, table = scores.data()](std::size_t row, std::size_t column) -> unsigned& {
        return table[row * width + column + band + 1 - row];
    };
    for (std::size_t row = 1; row <= rows; ++row)
        for (std::size_t column = row > band ? row - band : 1; column <= std::min(columns, row + band);
             ++column)
            best(row, column) = std::max(std::max(best(row - 1, column), best(row, column - 1)),
                                         best(row - 1, column - 1) +
                                             score_of(left[start + row - 1], right[start + column - 1]));
    while (rows > 0 && columns > 0 && best(rows, columns) > 0) {
        if (best(rows, columns) == best(rows - 1, columns))
            --rows;
        else if (best(rows, columns) == best(rows, columns - 1))
            --columns;
        else
            pairs.emplace_back(own[start + --rows], other[start + --columns]);
    }
    return pairs;
}

} // namespace pest::instrument
