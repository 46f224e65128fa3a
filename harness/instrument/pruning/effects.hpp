// What an instruction can do beside giving a value.
#pragma once

#include <llvm/IR/Instructions.h>

#include <optional>

namespace pest::instrument {

bool is_step(const llvm::Instruction& instruction);
bool is_access_check(const llvm::Instruction& instruction);
bool is_fixed_local(const llvm::Value& value);
bool is_pointer_difference(const llvm::User* user);

// Arithmetic, a branch or a step: it touches no memory, and gives the same in any executable.
bool only_computes(const llvm::Instruction& instruction);

// The one local, global or argument that a pointer derives from; null if there may be others.
llvm::Value* base_of(const llvm::Value* pointer);

// How many bytes from such a base are known to be one object's; 0 if none are.
std::uint64_t extent_of(const llvm::Value* base);

// Whether that is the size of the object itself, and not what a declaration or a reference claims.
bool has_certain_extent(const llvm::Value* base);

struct Access {
    llvm::Value* pointer;
    llvm::Value* bytes;
    bool writes;
    llvm::Align alignment; // 1 unless the processor may insist on more
};

// For a plain load or store, or a call like memcpy or memcmp, or a check; empty for anything else.
llvm::SmallVector<Access, 2> accesses_of(const llvm::Instruction& instruction);
llvm::SmallVector<Access, 2>
accesses_of_any_kind(const llvm::Instruction& instruction); // volatile and atomic too

// The pointers through which instructions write, their callees included.
class Writes {
  public:
    using Pointers = llvm::SmallVector<const llvm::Value*, 2>;

    // Nothing if it may do more and still return.
    std::optional<Pointers> of(const llvm::Instruction& instruction);

  private:
    std::optional<Pointers> arguments_written(const llvm::Function& function);

    llvm::DenseMap<const llvm::Function*, std::optional<Pointers>> known_;
};

} // namespace pest::instrument
