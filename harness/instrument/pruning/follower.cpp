#include "instrument/pruning/follower.hpp"

#include "instrument/pruning/explicit_checks.hpp"
#include "instrument/pruning/guards.hpp"
#include "instrument/pruning/protocol.hpp"
#include "instrument/pruning/screening.hpp"
#include "instrument/steps_pass/steps.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace pest::instrument {
namespace {

// Past any of these a variant is flagged instead. The sizes are in instructions.
constexpr std::size_t most_inlined = 1500;
constexpr std::size_t most_for_one_variant = 3000;
constexpr std::uint64_t most_local_bytes = 32768;
constexpr std::uint32_t most_steps_alone = 4096;

constexpr StringRef unset_pattern = "__pest_unset"; // see steps_pass/unset.hpp

Instruction* first_work(BasicBlock& block) {
    return &*find_if_not(block, [](const Instruction& instruction) {
        return isa<PHINode, LandingPadInst>(instruction) || is_fixed_local(instruction);
    });
}

// A literal stays one, so that the linker merges it with its equals as it would in the variant.
GlobalVariable* private_copy(const GlobalVariable& variable, Constant* start, Module& module) {
    auto* const copy = new GlobalVariable(module, variable.getValueType(), variable.isConstant(),
                                          GlobalValue::PrivateLinkage, start);
    copy->setUnnamedAddr(variable.getUnnamedAddr());
    copy->setAlignment(variable.getAlign());
    return copy;
}

class Merger {
  public:
    Merger(Follower& follower, Function& oracle, Function& variant, const Pairing& pairing)
        : follower_(follower), merged_(follower.merged), oracle_(oracle), variant_(variant),
          pairing_(pairing), copy_(*merged_.copy_of(&oracle)), builder_(oracle.getContext()) {}

    void merge() {
        inline_unpaired_calls();
        rewritten_ = has_own_store(oracle_) && has_own_store(variant_);
        if (!reserve_locals())
            return follower_.flag_on_entry(oracle_);
        for (Instruction& instruction : instructions(variant_))
            for (const Access& access : accesses_of(instruction))
                bases_[&instruction].push_back(base_of(access.pointer));
        for (BasicBlock& block : variant_)
            for (PHINode& phi : make_early_inc_range(block.phis()))
                if (pairing_.partner(&phi) == nullptr)
                    DemotePHIToStack(&phi);
        for (BasicBlock& block : oracle_)
            merge_block(block);
        for (const auto& [value, copy] : computed_)
            if (AllocaInst* slot = slots_.lookup(value))
                IRBuilder<>(copy->getNextNode()).CreateStore(copy, slot);
    }

  private:
    AllocaInst* new_slot(Type* type) { return IRBuilder<>(&copy_.front().front()).CreateAlloca(type); }

    // `certain` says that the two states differ, and not only that they may.
    void raise_flag(Value* certain = nullptr) {
        Value* cause = builder_.getInt8(pruning::may_differ);
        if (certain != nullptr && merged_.literal && !rewritten_)
            cause = builder_.CreateSelect(certain, builder_.getInt8(pruning::differs), cause);
        follower_.raise_flag(builder_, cause);
    }

    bool has_own_store(Function& side) const {
        return any_of(instructions(side), [&](const Instruction& one) {
            return isa<StoreInst>(one) && pairing_.partner(&one) == nullptr &&
                   !pairing_.is_private(base_of(one.getOperand(1)));
        });
    }

    void inline_unpaired_calls() {
        SmallVector<CallBase*> calls;
        for (Instruction& instruction : instructions(variant_))
            if (isa<CallBase>(instruction) && pairing_.partner(&instruction) == nullptr)
                calls.push_back(cast<CallBase>(&instruction));
        for (std::size_t next = 0, size = 0; next < calls.size(); ++next) {
            Function* const callee = calls[next]->getCalledFunction();
            if (callee == nullptr || callee->isDeclaration() || callee->isInterposable() ||
                callee == &variant_ || callee->isVarArg() || is_opaque(*callee) ||
                size + callee->getInstructionCount() > most_inlined)
                continue;
            size += callee->getInstructionCount();
            // Whatever throws is an effect, so no follower gets that far.
            auto* const invoke = dyn_cast<InvokeInst>(calls[next]);
            InlineFunctionInfo inlined;
            InlineFunction(invoke != nullptr ? *changeToCall(invoke) : *calls[next], inlined);
            append_range(calls, inlined.InlinedCallSites);
        }
    }

    // The variant's locals take room on its stack whether or not a follower uses them.
    bool reserve_locals() {
        std::uint64_t bytes = 0;
        for (const Instruction& local : variant_.front())
            bytes += is_fixed_local(local) ? extent_of(&local) : 0;
        if (bytes > most_local_bytes)
            return false;
        if (bytes > 64) {
            FunctionType* const type = FunctionType::get(builder_.getVoidTy(), builder_.getPtrTy(), false);
            IRBuilder<>(merged_.copy_of(first_work(oracle_.front())))
                .CreateCall(InlineAsm::get(type, "", "r", true),
                            new_slot(ArrayType::get(builder_.getInt8Ty(), bytes)));
        }
        return true;
    }

    // The variant's value where the builder stands; null if it cannot be had.
    Value* value_of(Value* value) {
        if (auto* constant = dyn_cast<Constant>(value))
            return follower_.copy_of(constant);
        if (Value* known = at_hand_.lookup(value))
            return known;
        const Value* const counterpart = pairing_.partner(value);
        if (counterpart != nullptr && (isa<Argument>(counterpart) || is_fixed_local(*counterpart)))
            return merged_.copy_of(counterpart);
        if (!isa<Instruction>(value) || !value->getType()->isSized())
            return nullptr;
        AllocaInst*& slot = counterpart != nullptr ? merged_.latest[counterpart] : slots_[value];
        if (is_fixed_local(*value)) {
            if (slot == nullptr)
                slot = cast<AllocaInst>(
                    IRBuilder<>(&copy_.front().front()).Insert(cast<AllocaInst>(value)->clone()));
            return slot;
        }
        if (slot == nullptr) {
            slot = new_slot(value->getType());
            if (auto* made =
                    counterpart != nullptr ? cast<Instruction>(merged_.copy_of(counterpart)) : nullptr)
                IRBuilder<>(&**made->getInsertionPointAfterDef()).CreateStore(made, slot);
        }
        return at_hand_[value] = builder_.CreateLoad(value->getType(), slot);
    }

    // The oracle's side.

    void merge_block(BasicBlock& block) {
        BasicBlock* const other_block = pairing_.partner(&block);
        Instruction* variant_next = other_block != nullptr ? first_work(*other_block) : nullptr;
        for (Instruction* own = first_work(block); own != nullptr; own = own->getNextNode()) {
            Instruction* const place = merged_.copy_of(own);
            Instruction* const counterpart = pairing_.partner(own);
            builder_.SetInsertPoint(place);
            if (block.isLandingPad() && other_block == nullptr && own == first_work(block))
                raise_flag();
            if (variant_next != nullptr && variant_next != counterpart)
                go_alone(variant_next, place);
            if (counterpart != nullptr)
                meet(*own, *counterpart, variant_next == counterpart);
            else
                require_unseen(*own);
            variant_next = counterpart != nullptr ? counterpart->getNextNode() : nullptr;
        }
    }

    void flag_if(Value* condition, Value* certain) {
        if (const auto* known = dyn_cast<ConstantInt>(condition))
            return known->isOne() ? raise_flag(certain) : void();
        Instruction* const place = &*builder_.GetInsertPoint();
        builder_.SetInsertPoint(SplitBlockAndInsertIfThen(condition, place, false));
        raise_flag(certain);
        builder_.SetInsertPoint(place);
    }

    ConstantInt* number_of(const Instruction* meeting) {
        return builder_.getInt32(meetings_.try_emplace(meeting, meetings_.size() + 1).first->second);
    }

    void meet(Instruction& own, Instruction& counterpart, bool together) {
        at_hand_.clear();
        Value* differs = builder_.getFalse();
        if (!together)
            differs = bits_differ(builder_, builder_.CreateLoad(builder_.getInt32Ty(), awaited_),
                                  number_of(&counterpart));
        if (merged_.literal)
            flag_if(std::exchange(differs, builder_.getFalse()), builder_.getTrue());
        Value* certain = builder_.getInt1(isa<StoreInst, CallBase, ReturnInst>(own));
        for (const Use& operand : own.operands()) {
            Value* const other = counterpart.getOperand(operand.getOperandNo());
            if (isa<BasicBlock>(operand) || pairing_.same(operand, other))
                continue;
            Value* value = value_of(other);
            if (value == nullptr)
                return raise_flag();
            if (value->getType() != operand->getType())
                value = after_narrower_store(builder_, *cast<StoreInst>(merged_.copy_of(&own)), value);
            Value* const unequal =
                bits_differ(builder_, merged_.copy_of(&own)->getOperand(operand.getOperandNo()), value);
            differs = builder_.CreateOr(unequal, differs);
            if (merged_.literal && operand->getType()->isPointerTy())
                certain = builder_.CreateSelect(unequal, other_address_matters(operand, *other), certain);
        }
        flag_if(differs, certain);
    }

    // Two objects may hold the same, and two stores may both store what is there already.
    Value* other_address_matters(const Use& own, const Value& other) {
        auto* const user = cast<Instruction>(own.getUser());
        if (isa<StoreInst>(user) && own.getOperandNo() == StoreInst::getPointerOperandIndex())
            return would_change_memory(builder_, *merged_.copy_of(user));
        return builder_.getInt1(!isa<CallBase>(user) && !pairing_.is_private(base_of(own)) &&
                                !pairing_.is_private(base_of(&other)));
    }

    // For what the oracle does and the variant does not.
    void require_unseen(Instruction& own) {
        Instruction* const copy = merged_.copy_of(&own);
        const auto written = merged_.writes.of(own);
        const auto is_private = [&](const Value* pointer) { return pairing_.is_private(base_of(pointer)); };
        if (!written || isa<ReturnInst, ResumeInst, AllocaInst>(own))
            return raise_flag();
        if (!all_of(*written, is_private))
            return flag_if(would_change_memory(builder_, *copy), builder_.getInt1(isa<StoreInst>(own)));
        const auto* call = dyn_cast<CallBase>(&own);
        if (call == nullptr || call->getCalledFunction()->isDeclaration())
            return;
        // The flag stays if the call does not return, and keeps the callee's followers still.
        Value* const before = builder_.CreateLoad(builder_.getInt8Ty(), follower_.flag);
        raise_flag();
        IRBuilder<>(isa<InvokeInst>(copy) ? &cast<InvokeInst>(copy)->getNormalDest()->front()
                                          : copy->getNextNode())
            .CreateStore(before, follower_.flag);
    }

    // The variant's side.

    BasicBlock* new_block() { return BasicBlock::Create(copy_.getContext(), "", &copy_, rejoined_); }

    BasicBlock* block_from(Instruction* start) {
        BasicBlock*& block = stretches_[start];
        return block != nullptr ? block : block = new_block();
    }

    bool has_room() const { return size_ < most_for_one_variant; }

    void go_alone(Instruction* start, Instruction* place) {
        if (!has_room())
            return raise_flag();
        BasicBlock* const before = place->getParent();
        rejoined_ = before->splitBasicBlock(place);
        before->getTerminator()->eraseFromParent();
        builder_.SetInsertPoint(lost_ = new_block());
        raise_flag();
        builder_.CreateBr(rejoined_);

        stretches_.clear();
        builder_.SetInsertPoint(before);
        builder_.CreateStore(builder_.getInt32(most_steps_alone), steps_left_);
        Value* const stopped =
            builder_.CreateIsNotNull(builder_.CreateLoad(builder_.getInt8Ty(), follower_.flag));
        builder_.CreateCondBr(stopped, rejoined_, block_from(start));
        for (std::size_t next = 0; next < stretches_.size(); ++next) {
            auto [instruction, block] = stretches_.begin()[next];
            builder_.SetInsertPoint(block);
            at_hand_.clear();
            while (instruction != nullptr && run_alone(*instruction))
                instruction = instruction->getNextNode();
            if (builder_.GetInsertBlock()->getTerminator() == nullptr)
                builder_.CreateBr(lost_);
        }
        builder_.SetInsertPoint(place);
    }

    void require(Value* condition) {
        if (condition == builder_.getTrue())
            return;
        BasicBlock* const next = new_block();
        builder_.CreateCondBr(condition, next, lost_);
        builder_.SetInsertPoint(next);
    }

    // Whether the follower goes on to the next instruction.
    bool run_alone(Instruction& instruction) {
        if (pairing_.partner(&instruction) != nullptr) {
            builder_.CreateStore(number_of(&instruction), awaited_);
            builder_.CreateBr(rejoined_);
            return false;
        }
        if (instruction.isLifetimeStartOrEnd())
            return pairing_.is_private(base_of(instruction.getOperand(1)));
        const auto accesses = accesses_of(instruction);
        if (!has_room() || (accesses.empty() && !only_computes(instruction)))
            return false;
        ++size_;
        if (is_step(instruction)) {
            Value* const left = builder_.CreateSub(builder_.CreateLoad(builder_.getInt32Ty(), steps_left_),
                                                   builder_.getInt32(1));
            builder_.CreateStore(left, steps_left_);
            require(builder_.CreateIsNotNull(left));
        }
        SmallVector<Value*> operands;
        for (Value* operand : instruction.operand_values()) {
            auto* const block = dyn_cast<BasicBlock>(operand);
            if (operands.emplace_back(block ? block_from(&block->front()) : value_of(operand)) == nullptr)
                return false;
        }
        Instruction* const copy = instruction.clone();
        for (Use& operand : copy->operands())
            operand = operands[operand.getOperandNo()];
        drop_promises(*copy);
        for (std::size_t at = 0; at < accesses.size(); ++at)
            require_harmless(instruction, accesses[at], at, *copy);
        if (is_access_check(instruction)) {
            copy->deleteValue();
            return true;
        }
        computed_.emplace_back(&instruction, builder_.Insert(copy));
        require(gives_same_in_any_build(builder_, instruction, *copy));
        at_hand_[&instruction] = copy;
        return true;
    }

    // Outside the heap and the test, what lies beyond an object differs from one executable to the next.
    void require_harmless(Instruction& instruction, const Access& access, std::size_t number,
                          Instruction& copy) {
        const auto known = bases_.find(&instruction);
        Value* const base = known != bases_.end() ? known->second[number] : base_of(access.pointer);
        Value* const start =
            base != nullptr && !may_have_ended(*base, instruction) ? value_of(base) : nullptr;
        Value* const pointer = value_of(access.pointer);
        Value* const bytes = value_of(access.bytes);
        Value* inside = builder_.getFalse();
        if (start != nullptr && base->getPointerAlignment(copy_.getDataLayout()) >= access.alignment)
            inside =
                lies_within(builder_, pointer, bytes, start, std::min(extent_of(base), extent_of(start)));
        require(has_certain_extent(base) ? inside : may_touch(builder_, pointer, bytes, inside));
        require(is_aligned(builder_, pointer, access.alignment));
        if (!access.writes)
            return;
        if (const auto* global = dyn_cast_or_null<GlobalVariable>(base); global && global->isConstant())
            return require(builder_.getFalse());
        if (pairing_.is_private(base))
            return;
        Value* const changes = would_change_memory(builder_, copy);
        if (merged_.literal && isa<StoreInst>(copy) && !rewritten_)
            follower_.raise_flag(builder_, builder_.CreateSelect(changes, builder_.getInt8(pruning::differs),
                                                                 builder_.getInt8(0)));
        require(builder_.CreateNot(changes));
        if (auto* store = dyn_cast<StoreInst>(&copy)) // it must still fail on memory that is read-only
            store->setVolatile(true);
    }

    Follower& follower_;
    MergedOracle& merged_;
    Function& oracle_;
    Function& variant_;
    const Pairing& pairing_;
    Function& copy_;
    IRBuilder<> builder_;
    AllocaInst* awaited_ =
        new_slot(builder_.getInt32Ty()); // the number of the meeting that the follower is at
    AllocaInst* steps_left_ = new_slot(builder_.getInt32Ty());
    std::size_t size_ = 0;
    bool rewritten_ = false; // each side has stores of its own, which may do the same in another order
    DenseMap<const Instruction*, unsigned> meetings_;
    DenseMap<const Instruction*, SmallVector<Value*, 2>>
        bases_;                                 // of its accesses, found while there were phis
    DenseMap<const Value*, AllocaInst*> slots_; // the variant's own values and locals
    std::vector<std::pair<const Value*, Instruction*>> computed_;
    DenseMap<const Value*, Value*> at_hand_; // since the start of the stretch

    // Of the present go_alone.
    MapVector<Instruction*, BasicBlock*> stretches_;
    BasicBlock* rejoined_ = nullptr;
    BasicBlock* lost_ = nullptr;
};

} // namespace

Constant* Follower::copy_of(Constant* constant) {
    if (isa<ConstantData>(constant))
        return constant;
    const auto* global = dyn_cast<GlobalValue>(constant);
    if (const GlobalValue* own = global != nullptr ? globals.in_oracle(*global) : nullptr)
        return merged.copy_of(own);
    if (const auto* function = dyn_cast<Function>(constant)) {
        const StringRef name = function->getName();
        const GlobalValue* const present = merged.module->getNamedValue(name);
        if (!function->isDeclaration() || (present != nullptr && !present->isDeclaration()) ||
            !(function->isIntrinsic() ||
              is_contained({"memcmp", "bcmp", "memchr", step_placeholder.data(), access_check.data()}, name)))
            return nullptr;
        return cast<Constant>(
            merged.module->getOrInsertFunction(name, function->getFunctionType()).getCallee());
    }
    if (global != nullptr && global->getName() == unset_pattern) {
        auto* const pattern =
            cast<GlobalVariable>(merged.module->getOrInsertGlobal(unset_pattern, global->getValueType()));
        pattern->copyAttributesFrom(cast<GlobalVariable>(global));
        pattern->setConstant(true);
        return pattern;
    }
    if (global != nullptr
            ? !isa<GlobalVariable>(global) || global->isDeclaration()
            : !isa<ConstantAggregate, ConstantExpr>(constant) || isa<PtrToIntOperator>(constant))
        return nullptr;
    if (const auto [known, added] = constants.try_emplace(constant); !added)
        return known->second;
    SmallVector<Constant*> parts;
    for (Value* part : constant->operand_values())
        if (parts.emplace_back(copy_of(cast<Constant>(part))) == nullptr)
            return nullptr;
    Constant* copy = nullptr;
    if (const auto* variable = dyn_cast<GlobalVariable>(constant))
        copy = private_copy(*variable, parts[0], *merged.module);
    else if (const auto* expression = dyn_cast<ConstantExpr>(constant))
        copy = expression->getWithOperands(parts);
    else if (auto* record = dyn_cast<StructType>(constant->getType()))
        copy = ConstantStruct::get(record, parts);
    else if (auto* array = dyn_cast<ArrayType>(constant->getType()))
        copy = ConstantArray::get(array, parts);
    return constants[constant] = copy;
}

void Follower::flag_on_entry(const Function& oracle) {
    IRBuilder<> builder(merged.copy_of(first_work(const_cast<BasicBlock&>(oracle.front()))));
    raise_flag(builder, builder.getInt8(pruning::may_differ));
}

void Follower::raise_flag(IRBuilder<>& builder, Value* cause) const {
    if (merged.literal) {
        Value* const earlier = builder.CreateLoad(builder.getInt8Ty(), flag);
        cause = builder.CreateSelect(builder.CreateIsNull(earlier), cause, earlier);
    }
    builder.CreateStore(cause, flag);
}

void Follower::mark_reached(const Function& oracle, const std::optional<std::vector<Instruction*>>& places) {
    for (const Instruction* place :
         places.value_or(std::vector{first_work(const_cast<BasicBlock&>(oracle.front()))})) {
        IRBuilder<> builder(merged.copy_of(place));
        builder.CreateStore(builder.getInt8(1), reached);
    }
}

void follow(Follower& follower, Function& oracle, Function& variant, const Pairing& pairing) {
    if (is_opaque(oracle) || is_opaque(variant))
        follower.flag_on_entry(oracle);
    else
        Merger(follower, oracle, variant, pairing).merge();
}

} // namespace pest::instrument
