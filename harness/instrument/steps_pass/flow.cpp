#include "instrument/steps_pass/flow.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace pest::instrument {
namespace {

template <class... Words> std::uint64_t mix(Words... words) {
    const std::uint64_t all[] = {static_cast<std::uint64_t>(words)...};
    return xxh3_64bits(StringRef(reinterpret_cast<const char*>(all), sizeof all));
}

// Equal hashes mean equal behaviour; whatever is not understood is `opaque`, and equals nothing.
class FlowSummary {
  public:
    explicit FlowSummary(const Module& module) {
        for (const Function& function : module)
            for (const BasicBlock& block : function)
                numbers_.try_emplace(&block, numbers_.size() * 2 + 1);
        words_.push_back(numbers_.size());
        for (const Function& function : module)
            for (const BasicBlock& block : function)
                add_block(block);
        for (const GlobalValue& global : module.global_values())
            if (!global.isDeclaration() && !is_literal(global))
                add_definition(global);
        words_.insert(words_.end(), {0, xxh3_64bits(module.getModuleInlineAsm()), 1, 0});
    }

    const std::vector<std::uint64_t>& words() const { return words_; }

  private:
    // Known by its content, since its name is a number that shifts when another is added.
    static bool is_literal(const GlobalValue& global) {
        const auto* variable = dyn_cast<GlobalVariable>(&global);
        return variable != nullptr && variable->isConstant() && variable->hasPrivateLinkage();
    }

    // A variant's bug is its oracle's oracle, also within the names of its statics and lambdas.
    static std::uint64_t name_hash(const GlobalValue& global) {
        std::string name = global.getName().str();
        if (name == "oracle" || name.starts_with("oracle."))
            name.replace(0, 6, "bug");
        for (std::size_t at = name.find("6oracle"); at != name.npos; at = name.find("6oracle"))
            name.replace(at, 7, "3bug");
        return xxh3_64bits(name) | 1U;
    }

    std::uint64_t type_hash(const Type* type) {
        if (const auto known = hashes_.find(type); known != hashes_.end())
            return known->second;
        const auto* record = dyn_cast<StructType>(type);
        const auto* vector = dyn_cast<FixedVectorType>(type);
        std::uint64_t hash =
            mix(type->getTypeID(), type->isIntegerTy() ? type->getIntegerBitWidth() : 0,
                type->isArrayTy() ? type->getArrayNumElements() : 0,
                vector != nullptr ? vector->getNumElements() : 0, record != nullptr && record->isPacked(),
                type->isFunctionTy() && type->isFunctionVarArg());
        for (const Type* part : type->subtypes())
            hash = mix(hash, type_hash(part));
        return hashes_[type] = hash;
    }

    static std::uint64_t bits_hash(const APInt& bits) {
        return xxh3_64bits(
            StringRef(reinterpret_cast<const char*>(bits.getRawData()), bits.getNumWords() * 8UL));
    }

    std::uint64_t constant_hash(const Constant& constant) {
        if (const auto* global = dyn_cast<GlobalValue>(&constant))
            return is_literal(*global) ? constant_hash(*cast<GlobalVariable>(global)->getInitializer())
                                       : name_hash(*global);
        std::uint64_t hash = mix(constant.getValueID(), type_hash(constant.getType()));
        if (const auto* integer = dyn_cast<ConstantInt>(&constant))
            return mix(hash, bits_hash(integer->getValue()));
        if (const auto* real = dyn_cast<ConstantFP>(&constant))
            return mix(hash, bits_hash(real->getValue().bitcastToAPInt()));
        if (const auto* data = dyn_cast<ConstantDataSequential>(&constant))
            return mix(hash, xxh3_64bits(data->getRawDataValues()));
        if (!isa<ConstantData, ConstantAggregate, ConstantExpr>(constant)) {
            opaque_ = true;
            return 0;
        }
        if (const auto* expression = dyn_cast<ConstantExpr>(&constant))
            hash = mix(hash, expression->getOpcode());
        if (const auto* address = dyn_cast<GEPOperator>(&constant))
            hash = mix(hash, type_hash(address->getSourceElementType()));
        for (const Use& part : constant.operands())
            hash = mix(hash, constant_hash(*cast<Constant>(part)));
        return hash;
    }

    // Of those that say how values are passed.
    std::uint64_t attributes_hash(const AttributeList& attributes) {
        std::uint64_t hash = 0;
        for (const unsigned index : attributes.indexes())
            for (const Attribute& attribute : attributes.getAttributes(index))
                if (!attribute.isStringAttribute())
                    hash = mix(hash, index, attribute.getKindAsEnum(),
                               attribute.isTypeAttribute() ? type_hash(attribute.getValueAsType()) : 0);
        return hash;
    }

    // What an instruction holds beside its operands.
    std::uint64_t detail_hash(const Instruction& instruction) {
        if (const auto* comparison = dyn_cast<CmpInst>(&instruction))
            return comparison->getPredicate();
        if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction))
            return type_hash(address->getSourceElementType());
        if (const auto* local = dyn_cast<AllocaInst>(&instruction))
            return mix(type_hash(local->getAllocatedType()), local->getAlign().value());
        if (const auto* call = dyn_cast<CallBase>(&instruction))
            return mix(type_hash(call->getFunctionType()), call->getCallingConv(),
                       attributes_hash(call->getAttributes()));
        if (const auto* pad = dyn_cast<LandingPadInst>(&instruction))
            return pad->isCleanup() ? 1 : 0;
        if (const auto* part = dyn_cast<ExtractValueInst>(&instruction);
            part != nullptr && part->getNumIndices() == 1)
            return *part->idx_begin();
        if (const auto* part = dyn_cast<InsertValueInst>(&instruction);
            part != nullptr && part->getNumIndices() == 1)
            return *part->idx_begin();
        opaque_ = opaque_ || !isa<UnaryOperator, BinaryOperator, CastInst, LoadInst, StoreInst, BranchInst,
                                  SwitchInst, ReturnInst, ResumeInst, UnreachableInst, PHINode, SelectInst,
                                  ExtractElementInst, InsertElementInst>(instruction);
        return 0;
    }

    void refer_to(const Value* value) {
        words_.push_back(numbers_.try_emplace(value, numbers_.size() * 2).first->second);
    }

    std::uint64_t operand_hash(const Value& operand) {
        if (const auto* constant = dyn_cast<Constant>(&operand))
            return constant_hash(*constant);
        if (const auto* argument = dyn_cast<Argument>(&operand))
            return argument->getArgNo() + 2;
        opaque_ = opaque_ || !isa<Instruction, BasicBlock>(operand);
        refer_to(&operand);
        // A fixed-size local counts where it is used, so that adding one changes no other block.
        const auto* local = dyn_cast<AllocaInst>(&operand);
        if (local == nullptr || !local->isStaticAlloca())
            return 0;
        return mix(detail_hash(*local), constant_hash(*cast<Constant>(local->getArraySize())));
    }

    void add_block(const BasicBlock& block) {
        const std::size_t start = words_.size();
        words_.resize(start + 2);
        const Function& function = *block.getParent();
        std::uint64_t hash = !block.isEntryBlock()
                                 ? 0
                                 : mix(type_hash(function.getFunctionType()), function.getCallingConv(),
                                       attributes_hash(function.getAttributes()));
        opaque_ = false;
        for (const Instruction& instruction : block) {
            if (const auto* local = dyn_cast<AllocaInst>(&instruction);
                local != nullptr && local->isStaticAlloca())
                continue;
            hash = mix(hash, instruction.getOpcode(), type_hash(instruction.getType()),
                       instruction.getRawSubclassOptionalData(), detail_hash(instruction));
            if (!instruction.use_empty())
                refer_to(&instruction);
            for (const Use& operand : instruction.operands())
                hash = mix(hash, operand_hash(*operand));
            if (const auto* join = dyn_cast<PHINode>(&instruction))
                for_each(join->blocks(), [&](const BasicBlock* from) { refer_to(from); });
        }
        words_[start] = opaque_ ? 0 : hash | 1U;
        words_[start + 1] = words_.size() - start - 2;
    }

    void add_definition(const GlobalValue& global) {
        const auto* function = dyn_cast<Function>(&global);
        const auto* variable = dyn_cast<GlobalVariable>(&global);
        opaque_ = false;
        std::uint64_t hash = mix(global.getValueID(), global.isThreadLocal());
        if (function == nullptr)
            hash = mix(hash, constant_hash(*cast<Constant>(global.getOperand(0))),
                       variable != nullptr && variable->isConstant(), xxh3_64bits(global.getSection()));
        // Clang discards these if unused, so no other file or library can be counting on them.
        const bool exported = !global.isDiscardableIfUnused();
        words_.insert(words_.end(), {name_hash(global), opaque_ ? 0 : hash | 1U, exported ? 1U : 0U,
                                     function != nullptr ? numbers_[&function->getEntryBlock()] : 0});
    }

    std::vector<std::uint64_t> words_;
    DenseMap<const Value*, std::uint64_t> numbers_;
    DenseMap<const Type*, std::uint64_t> hashes_;
    bool opaque_ = false;
};

} // namespace

void summarise_flow(Module& module) {
    Constant* const words = ConstantDataArray::get(module.getContext(), FlowSummary(module).words());
    auto* const summary = cast<GlobalVariable>(module.getOrInsertGlobal("__pest_flow", words->getType()));
    summary->setInitializer(words);
    summary->setConstant(true);
    summary->setLinkage(GlobalValue::WeakAnyLinkage);
    summary->setSection(".pest_flow");
}

void mark_blocks(Module& module) {
    GlobalVariable* const table = module.getNamedGlobal("__pest_marks");
    if (table == nullptr)
        return;
    std::vector<BasicBlock*> blocks;
    for (Function& function : module)
        for (BasicBlock& block : function)
            blocks.push_back(&block);
    const auto number_at = [&](unsigned index) {
        return cast<ConstantInt>(table->getInitializer()->getAggregateElement(index))->getZExtValue();
    };
    for (unsigned at = 0; at < table->getValueType()->getArrayNumElements(); at += 2) {
        IRBuilder<> builder(&*blocks.at(number_at(at))->getFirstNonPHIOrDbgOrAlloca());
        Value* const reached = module.getOrInsertGlobal("__pest_reached", builder.getInt8Ty());
        builder.CreateStore(builder.getInt8(1),
                            builder.CreateConstGEP1_64(builder.getInt8Ty(), reached, number_at(at + 1)));
    }
    table->setLinkage(GlobalValue::PrivateLinkage);
}

} // namespace pest::instrument
