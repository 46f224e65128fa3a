// Tells what the user wrote from what Clang and the steps pass add, in code that is not optimised yet.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Path.h>
#include <set>

namespace pest::instrument {

// Line tables do not say which headers are the system's, but Clang finds all of those in these folders.
// A module's control.cpp is left out because its verify knows the right answers.
inline bool is_users(const llvm::Function& function) {
    const llvm::DISubprogram* source = function.getSubprogram();
    if (source == nullptr || source->isArtificial() || function.getName().contains("__pest_"))
        return false;
    llvm::SmallString<128> path = source->getFilename();
    if (llvm::sys::path::is_relative(path))
        path = (source->getDirectory() + "/" + source->getFilename()).str();
    llvm::sys::path::remove_dots(path, true);
    return !path.starts_with("/usr/include/") && !path.starts_with("/usr/lib/") &&
           !path.starts_with("/include/") && !path.str().contains("/include/pest/") &&
           !path.ends_with("/control.cpp");
}

// The compiler's own checks and clean-ups are not decisions of the program.
inline bool is_written(const llvm::Instruction& instruction) {
    return instruction.getDebugLoc() && !instruction.hasMetadata(llvm::LLVMContext::MD_nosanitize);
}

// What the steps pass has added: an unlikely branch to a dead end, its condition, and the count itself.
inline std::set<const llvm::Value*> step_checks(const llvm::Function& function) {
    std::set<const llvm::Value*> added;
    for (const llvm::BasicBlock& block : function) {
        const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
        if (branch == nullptr || !branch->hasMetadata(llvm::LLVMContext::MD_prof) ||
            !llvm::isa<llvm::UnreachableInst>(branch->getSuccessor(0)->getTerminator()))
            continue;
        added.insert({branch, branch->getCondition()});
        if (const auto* condition = llvm::dyn_cast<llvm::Instruction>(branch->getCondition()))
            added.insert(condition->value_op_begin(), condition->value_op_end());
    }
    return added;
}

// What the steps pass fills a local with until it is set.
inline bool is_unset_pattern(const llvm::Value* value) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
    return load != nullptr && load->getPointerOperand()->getName() == "__pest_unset";
}

// The hidden local in which Clang notes where a jump goes on to, once it has left the scopes on its way.
inline bool is_jump_slot(const llvm::Value* value) {
    using namespace llvm;
    const auto notes_or_follows_jump = [&](const User* user) {
        if (const auto* store = dyn_cast<StoreInst>(user))
            return isa<ConstantInt>(store->getValueOperand()) || is_unset_pattern(store->getValueOperand());
        return isa<LoadInst>(user) && all_of(user->users(), IsaPred<SwitchInst>);
    };
    const auto* local = dyn_cast_or_null<AllocaInst>(value);
    return local != nullptr && local->getAllocatedType()->isIntegerTy(32) &&
           all_of(local->users(), notes_or_follows_jump);
}

} // namespace pest::instrument
