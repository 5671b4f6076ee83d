#include "frontend/hardware/datapath.hpp"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include "base/text.hpp"
#include "frontend/hardware/compiled_image.hpp"
#include "support/diagnostic.hpp"

namespace cu2cl::frontend {
namespace {

/// Else a small variable that is declared in a loop, and set in parts, would seem to come from the last round.
void start_variables_afresh(llvm::Function& function) {
    constexpr std::uint64_t most_bytes = 256;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(&instruction);
        if (!marker || marker->getIntrinsicID() != llvm::Intrinsic::lifetime_start) continue;
        auto* variable = llvm::dyn_cast<llvm::AllocaInst>(marker->getArgOperand(0));
        if (!variable || function.getDataLayout().getTypeAllocSize(variable->getAllocatedType()) > most_bytes) continue;
        llvm::IRBuilder<>(marker->getNextNode())
            .CreateStore(llvm::UndefValue::get(variable->getAllocatedType()), variable);
    }
}

void drop_stores_of_nothing(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
        if (llvm::isa<llvm::StoreInst>(instruction) && llvm::isa<llvm::UndefValue>(instruction.getOperand(0)))
            instruction.eraseFromParent();
    }
}

/// Only what any compiler for hardware must do. Nothing here moves code, or puts one operator in place of another.
void flatten(llvm::Module& module) {
    for (llvm::Function& function : module) {
        if (function.isDeclaration()) continue;
        start_variables_afresh(function);
        function.removeFnAttr(llvm::Attribute::OptimizeNone);
        function.removeFnAttr(llvm::Attribute::NoInline);
        function.addFnAttr(llvm::Attribute::AlwaysInline);
        if (function.getCallingConv() != llvm::CallingConv::SPIR_KERNEL)
            function.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
    const std::string fold = "sroa,early-cse,instsimplify,simplifycfg,adce";
    const std::string unroll = "loop(loop-unroll-full)," + fold;
    // An inner loop's rounds may be known only once an outer one is gone. Gotos may lead into a loop.
    const std::string passes = "always-inline,globaldce,function(" +
                               join({fold, unroll, unroll, "lower-switch,fix-irreducible,loop-simplify"}, ",") + ")";
    const std::unique_ptr<LLVMOpaquePassBuilderOptions, void (*)(LLVMPassBuilderOptionsRef)> options(
        LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
    if (llvm::Error error = llvm::unwrap(LLVMRunPasses(llvm::wrap(&module), passes.c_str(), nullptr, options.get())))
        throw InternalError(llvm::toString(std::move(error)));
}

/// Intel's compiler takes any other kernel for a single work-item.
bool names_work_items(const llvm::Function& kernel) {
    return llvm::any_of(llvm::instructions(kernel), [](const llvm::Instruction& instruction) {
        const std::string name = callee_name_of(instruction);
        return name == "get_global_id" || name == "get_local_id" || name == "get_group_id" || name == "barrier";
    });
}

std::optional<std::uint64_t> small_count(const llvm::SCEV* count) {
    const auto* constant = llvm::dyn_cast<llvm::SCEVConstant>(count);
    constexpr unsigned most_bits = 24;
    if (!constant || constant->getAPInt().getActiveBits() > most_bits) return std::nullopt;
    return constant->getAPInt().getZExtValue();
}

}  // namespace

Datapath::Datapath(llvm::Function& kernel)
    : kernel(kernel),
      library(kernel.getParent()->getTargetTriple()),
      library_info(library),
      assumptions(kernel),
      dominators(kernel),
      loops(dominators),
      evolution(kernel, library_info, assumptions, dominators, loops) {}

std::optional<std::uint64_t> Datapath::last_round(const llvm::Loop& loop, const llvm::BasicBlock& block) {
    // The test at the head of a loop runs once more than its body.
    const llvm::BasicBlock* head = loop.getHeader();
    if (&block != head && loop.isLoopExiting(head)) {
        const auto tests = small_count(evolution.getExitCount(&loop, head, llvm::ScalarEvolution::ConstantMaximum));
        if (tests) return std::max<std::uint64_t>(*tests, 1) - 1;
    }
    return small_count(evolution.getConstantMaxBackedgeTakenCount(&loop));
}

CallTrace trace_of(const llvm::DebugLoc& where) {
    CallTrace trace;
    for (const llvm::DILocation* place = where.get(); place; place = place->getInlinedAt()) {
        if (place->getLine() != 0) trace.push_back({place->getLine(), place->getColumn()});
    }
    return trace;
}

std::string variable_name_of(const llvm::Value& value) {
    // A kernel's own variables are called `kernel.name`, and LLVM's copies of others `name.1` or `name17`.
    const std::vector<std::string> parts = split(value.getName().str(), '.');
    if (parts.empty()) return "(unnamed)";
    if (llvm::isa<llvm::GlobalVariable>(value)) return parts.back();
    llvm::SmallVector<llvm::DbgVariableRecord*> records;
    llvm::findDbgUsers(const_cast<llvm::Value*>(&value), records);
    std::string name;
    for (const llvm::DbgVariableRecord* record : records) {
        const std::string declared = record->getVariable()->getName().str();
        if (parts.front().starts_with(declared) && declared.size() > name.size()) name = declared;
    }
    return name.empty() ? parts.front() : name;
}

std::string callee_name_of(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (!call || !call->getCalledFunction()) return {};
    const std::string name = llvm::demangle(call->getCalledFunction()->getName());
    return name.substr(0, name.find('('));
}

void examine_kernels(llvm::Module& module, std::vector<KernelHardware>& kernels) {
    flatten(module);
    for (KernelHardware& hardware : kernels) {
        llvm::Function* kernel = module.getFunction(hardware.name);
        if (!kernel) throw InternalError("Clang made no code for the kernel " + hardware.name);
        hardware.is_single_work_item = !names_work_items(*kernel);
        drop_stores_of_nothing(*kernel);
        Datapath datapath(*kernel);
        find_memories(datapath, hardware);
        count_operators(datapath, hardware);
        find_dependences(datapath, hardware);
    }
}

}  // namespace cu2cl::frontend
