#include "instrument/memory_pass/memory.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace pest::instrument {
namespace {

constexpr std::uint64_t red_zone = 32;
constexpr StringRef records_section = "pest_globals";

bool can_be_guarded(const GlobalVariable& global) {
    return !global.isDeclarationForLinker() && !global.isThreadLocal() && !global.hasSection() &&
           !global.hasComdat() && !global.hasAppendingLinkage() && !is_pests_own(global) &&
           !global.getName().starts_with("___asan") && !global.getName().starts_with("_ZT") &&
           !global.getName().starts_with("switch.table") && global.getValueType()->isSized();
}

// The variable's name becomes an alias for the middle of a larger one. If the linker prefers another file's
// definition, these red zones are simply never near anything.
GlobalVariable* guard(GlobalVariable& global) {
    Module& module = *global.getParent();
    IRBuilder<> builder(module.getContext());
    const std::uint64_t size = module.getDataLayout().getTypeAllocSize(global.getValueType());
    const std::uint64_t lead = std::max(red_zone, module.getDataLayout().getPreferredAlign(&global).value());
    const std::uint64_t total =
        alignTo(lead + size + red_zone + std::min<std::uint64_t>(size / 4, 4096), red_zone);
    const auto zeros = [&](std::uint64_t count) {
        return Constant::getNullValue(ArrayType::get(builder.getInt8Ty(), count));
    };
    Constant* const contents =
        ConstantStruct::getAnon({zeros(lead), global.getInitializer(), zeros(total - lead - size)}, true);
    auto* const whole = new GlobalVariable(module, contents->getType(), global.isConstant(),
                                           GlobalValue::InternalLinkage, contents, "__pest_guarded");
    whole->setAlignment(Align(lead));
    Constant* const middle =
        ConstantExpr::getInBoundsGetElementPtr(builder.getInt8Ty(), whole, builder.getInt64(lead));
    if (global.hasLocalLinkage() && !global.isUsedByMetadata() &&
        none_of(global.users(), IsaPred<ConstantArray>)) {
        global.replaceAllUsesWith(middle);
    } else {
        // Of C's tentative definitions in several files, any one will do.
        const auto linkage = global.hasCommonLinkage() ? GlobalValue::WeakAnyLinkage : global.getLinkage();
        GlobalAlias* const alias =
            GlobalAlias::create(global.getValueType(), 0, linkage, "", middle, &module);
        alias->setVisibility(global.getVisibility());
        alias->setDSOLocal(global.isDSOLocal());
        alias->takeName(&global);
        global.replaceAllUsesWith(alias);
    }
    global.eraseFromParent();

    Constant* const fields = ConstantStruct::getAnon(
        {whole, builder.getInt64(lead), builder.getInt64(size), builder.getInt64(total)});
    auto* const record = new GlobalVariable(module, fields->getType(), true, GlobalValue::PrivateLinkage,
                                            fields, "__pest_record");
    record->setSection(records_section);
    record->setAlignment(Align(8));
    // The linker then drops the record with a variable that nothing uses.
    record->setMetadata(LLVMContext::MD_associated,
                        MDNode::get(module.getContext(), ValueAsMetadata::get(whole)));
    return record;
}

} // namespace

void guard_globals(Module& module) {
    SmallVector<GlobalVariable*> globals;
    for (GlobalVariable& global : module.globals())
        if (can_be_guarded(global))
            globals.push_back(&global);
    SmallVector<GlobalValue*> records;
    for (GlobalVariable* const global : globals)
        records.push_back(guard(*global));
    appendToCompilerUsed(module, records);

    const auto end_of_section = [&](const char* prefix) {
        auto* const end =
            new GlobalVariable(module, Type::getInt8Ty(module.getContext()), true,
                               GlobalValue::ExternalWeakLinkage, nullptr, prefix + records_section);
        end->setVisibility(GlobalValue::HiddenVisibility);
        return end;
    };
    Constant* const bounds = ConstantStruct::getAnon({end_of_section("__start_"), end_of_section("__stop_")});
    new GlobalVariable(module, bounds->getType(), true, GlobalValue::WeakAnyLinkage, bounds,
                       "__pest_guarded_globals");
}

} // namespace pest::instrument
