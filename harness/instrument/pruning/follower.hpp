// Merges variants into a copy of the oracle, so that one run tells which of them could behave otherwise.
//
// The oracle carries out each paired instruction for both sides. Where the variant has instructions of its
// own, a follower runs them, on values of its own, as far as its next paired one. The oracle must arrive at
// that same instruction with equal operands, and on the way neither side may change memory that the other can
// see. If all of that holds throughout, the variant has the oracle's effects in the oracle's order. Anything
// else sets the variant's flag, which also stops its followers. Their steps count with the oracle's, so a run
// within the budget shows that each unflagged variant is within it too.
//
// That argument is about the code as written. screening.hpp and explicit_checks.hpp make it hold for what the
// optimiser makes of the variant too.
#pragma once

#include "instrument/pruning/pairing.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace pest::instrument {

struct MergedOracle {
    llvm::ValueToValueMapTy of; // the oracle's values
    std::unique_ptr<llvm::Module> module;
    llvm::DenseMap<const llvm::Value*, llvm::AllocaInst*> latest; // where followers find the oracle's values
    Writes writes;                                                // the oracle's
    bool literal = false; // in that form, and so each flag keeps its first cause

    template <class Kind> Kind* copy_of(const Kind* value) { return llvm::cast<Kind>(&*of[value]); }
};

// One variant, as the oracle's copy refers to it.
struct Follower {
    MergedOracle& merged;
    const GlobalPairs& globals;
    llvm::Constant* flag;                                                // a byte
    llvm::Constant* reached;                                             // another, in literal form
    llvm::DenseMap<const llvm::Constant*, llvm::Constant*> constants{0}; // the variant's, as copied so far

    // Null for one that the oracle's copy cannot have, such as a function that the oracle lacks.
    llvm::Constant* copy_of(llvm::Constant* constant);
    void flag_on_entry(const llvm::Function& oracle);
    void raise_flag(llvm::IRBuilder<>& builder, llvm::Value* cause) const;
    // Before each of these instructions, or on entry if there is no list.
    void mark_reached(const llvm::Function& oracle,
                      const std::optional<std::vector<llvm::Instruction*>>& places);
};

// Spoils `variant` for any further pairing.
void follow(Follower& follower, llvm::Function& oracle, llvm::Function& variant, const Pairing& pairing);

} // namespace pest::instrument
