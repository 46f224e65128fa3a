// Which of a variant's functions and variables stand for which of the oracle's.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <map>

namespace pest::instrument {

// Functions pair by name, whatever their bodies. Variables pair only if they start with the same bytes and
// alignment; any other is private to its side, and a pointer to it equals nothing on the other.
class GlobalPairs {
  public:
    GlobalPairs(llvm::Module& oracle, llvm::Module& variant);

    // False if they differ in something that is used from outside the file, out of sight.
    bool comparable() const { return comparable_; }

    llvm::GlobalValue* in_oracle(const llvm::GlobalValue& of_variant) const;
    llvm::GlobalValue* in_variant(const llvm::GlobalValue& of_oracle) const;
    bool same(const llvm::Constant& of_oracle, const llvm::Constant& of_variant) const;

  private:
    bool same_start(const llvm::GlobalValue& of_oracle, const llvm::GlobalValue& of_variant) const;

    const llvm::DataLayout& layout_;
    std::multimap<std::uint64_t, llvm::GlobalVariable*> literals_; // the oracle's, by size
    llvm::DenseMap<const llvm::GlobalValue*, llvm::GlobalValue*> in_oracle_;
    llvm::DenseMap<const llvm::GlobalValue*, llvm::GlobalValue*> in_variant_;
    mutable llvm::DenseMap<const llvm::GlobalValue*, llvm::GlobalValue*> literal_in_oracle_;
    bool comparable_ = true;
};

} // namespace pest::instrument
