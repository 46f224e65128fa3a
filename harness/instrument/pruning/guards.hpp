// The conditions that the marked oracle tests as it runs.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace pest::instrument {

llvm::Value* bits_differ(llvm::IRBuilder<>& builder, llvm::Value* left, llvm::Value* right);

// For an instruction that is about to write: false only if it stores what is there already.
llvm::Value* would_change_memory(llvm::IRBuilder<>& builder, llvm::Instruction& write);

// What the bytes that `store` is about to write would be if only `narrower` were stored there.
llvm::Value* after_narrower_store(llvm::IRBuilder<>& builder, llvm::StoreInst& store, llvm::Value* narrower);

llvm::Value* lies_within(llvm::IRBuilder<>& builder, llvm::Value* pointer, llvm::Value* bytes,
                         llvm::Value* start, std::uint64_t extent);

llvm::Value* is_aligned(llvm::IRBuilder<>& builder, llvm::Value* pointer, llvm::Align alignment);

// Whether the memory checks allow the access. Unless it is `known_inside` the object that the pointer derives
// from, it must also be in the heap or the test, which are laid out alike in every subject.
llvm::Value* may_touch(llvm::IRBuilder<>& builder, llvm::Value* pointer, llvm::Value* bytes,
                       llvm::Value* known_inside);

// For a follower's `copy` of one of the variant's instructions, which has been inserted: whether the
// variant's own executable is certain to give the same value.
llvm::Value* gives_same_in_any_build(llvm::IRBuilder<>& builder, const llvm::Instruction& original,
                                     llvm::Instruction& copy);

// Whether `base` is a local that may be out of scope at `use`.
bool may_have_ended(const llvm::Value& base, const llvm::Instruction& use);

// Leaves the optimiser nothing to conclude from a follower's instruction about the oracle's values.
void drop_promises(llvm::Instruction& instruction);

// Frames differ in size, so near the end of the stack a variant may overflow where the oracle does not. This
// makes the function trap long before.
void limit_stack(llvm::Function& function);

} // namespace pest::instrument
