// Which instructions of a variant's function the oracle's can carry out for it.
#pragma once

#include "instrument/pruning/effects.hpp"
#include "instrument/pruning/globals.hpp"

namespace pest::instrument {

// Whether the two are called in the same way.
bool same_interface(const llvm::Function& oracle, const llvm::Function& variant);

// Partners are the same operation, so given equal operands they have the same effect and value. Partner phis
// are certain to be equal. For other partners, see same().
class Pairing {
  public:
    // In the order that they stand, which is enough to tell whether the two are identical.
    Pairing(llvm::Function& oracle, llvm::Function& variant, const GlobalPairs& globals, Writes& writes);

    bool identical() const;

    // Pairs two that are not, as well as it can. `literal` says that they are in that form.
    void realign(bool literal);

    // Either way. Two blocks are partners if every way into them is the same edge of partners.
    template <class Kind> Kind* partner(const Kind* value) const {
        return llvm::cast_or_null<Kind>(partners_.lookup(value));
    }

    // Whether two operands are equal for certain. Otherwise only a run can tell.
    bool same(const llvm::Value* of_oracle, const llvm::Value* of_variant) const;

    // Whether a base_of() is memory that only its own side has.
    bool is_private(const llvm::Value* base) const;

    bool same_operation(const llvm::Instruction& own, const llvm::Instruction& other) const;

  private:
    bool same_operands(const llvm::Instruction& own, const llvm::Instruction& other) const;
    bool touches_private(const llvm::Instruction& instruction) const;
    bool can_run_twice(const llvm::Instruction& own) const;
    bool come_in_step(const llvm::Instruction& own, const llvm::Instruction& other) const;
    bool must_part(const llvm::Instruction& own, const llvm::Instruction& other) const;

    void pair(llvm::Value* own, llvm::Value* other);
    bool part(const llvm::Value* either);
    void pair_all(llvm::ArrayRef<std::pair<llvm::Instruction*, llvm::Instruction*>> candidates);
    void pair_blocks();
    bool part_after_forks(llvm::Function& side);

    llvm::Function& oracle_;
    llvm::Function& variant_;
    const GlobalPairs& globals_;
    Writes& writes_;
    bool literal_ = false;
    llvm::DenseMap<const llvm::Value*, llvm::Value*> partners_;
};

} // namespace pest::instrument
