// The memories and the operators of a kernel.
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "frontend/hardware/compiled_image.hpp"
#include "frontend/hardware/datapath.hpp"

namespace cu2cl::frontend {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

/// As SPIR numbers them.
enum Space : unsigned { private_space, global_space, constant_space, local_space };

Operator on_memory(const llvm::Value& pointer, const std::string& name) {
    static const std::map<unsigned, const char*> memories{{private_space, "private memory"},
                                                          {constant_space, "constant memory"},
                                                          {local_space, "local memory"},
                                                          {channel_space, "channels"}};
    const auto found = memories.find(pointer.getType()->getPointerAddressSpace());
    return {found != memories.end() ? found->second : "global memory", name};
}

Operator on_values(const llvm::Type& type, const std::string& name) {
    const llvm::Type& lane = *type.getScalarType();
    const auto* vector = dyn_cast<llvm::FixedVectorType>(&type);
    return {lane.isFloatTy()      ? "float"
            : lane.isDoubleTy()   ? "double"
            : lane.isHalfTy()     ? "half"
            : lane.isPointerTy()  ? "address"
            : lane.isIntegerTy(1) ? "bool"
            : lane.isIntegerTy()  ? "int" + std::to_string(lane.getIntegerBitWidth())
                                  : "other",
            name, vector ? vector->getNumElements() : 1};
}

/// Empty for wiring.
std::string arithmetic_in(const Instruction& instruction) {
    const auto has_constant = [&](unsigned i) { return isa<llvm::Constant>(instruction.getOperand(i)); };
    const auto has_power = [&](unsigned i) {
        return llvm::PatternMatch::match(instruction.getOperand(i), llvm::PatternMatch::m_Power2());
    };
    switch (instruction.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::FAdd:
    case Instruction::FSub: return "add";
    case Instruction::FMul: return "multiply";
    case Instruction::Mul:
        if (has_power(0) || has_power(1)) return {};
        return has_constant(0) || has_constant(1) ? "multiply by a constant" : "multiply";
    case Instruction::UDiv:
    case Instruction::URem: return has_power(1) ? "" : has_constant(1) ? "divide by a constant" : "divide";
    case Instruction::SDiv:
    case Instruction::SRem: return has_constant(1) ? "divide by a constant" : "divide";
    case Instruction::FDiv: return "divide";
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr: return has_constant(1) ? "" : "shift";
    case Instruction::And:
    case Instruction::Or: return has_constant(0) || has_constant(1) ? "" : "logic";
    case Instruction::Xor: return "logic";
    case Instruction::Select: return "select";
    case Instruction::GetElementPtr:
        return llvm::cast<llvm::GetElementPtrInst>(instruction).hasAllConstantIndices() ? "" : "index";
    default: return {};
    }
}

std::vector<Operator> operators_in_call(const llvm::CallBase& call) {
    if (const auto* fill = dyn_cast<llvm::MemIntrinsic>(&call)) {
        const auto* copy = dyn_cast<llvm::MemTransferInst>(fill);
        if (!copy) return {on_memory(*fill->getDest(), "store")};
        return {on_memory(*copy->getSource(), "load"), on_memory(*copy->getDest(), "store")};
    }
    if (call.getIntrinsicID() == llvm::Intrinsic::fmuladd) return {on_values(*call.getType(), "multiply-add")};
    const std::string name = callee_name_of(call);
    const bool is_bookkeeping =
        isa<llvm::IntrinsicInst>(call) && llvm::cast<llvm::IntrinsicInst>(call).isAssumeLikeIntrinsic();
    if (is_bookkeeping || call.arg_empty() || name.starts_with("get_")) return {};
    if (name.starts_with("vload")) return {on_memory(*call.getArgOperand(1), "load")};
    if (name.starts_with("vstore")) return {on_memory(*call.getArgOperand(2), "store")};
    if (name.starts_with("atom")) return {on_memory(*call.getArgOperand(0), name)};
    return {on_values(*(call.getType()->isVoidTy() ? call.getType() : call.getArgOperand(0)->getType()), name)};
}

/// What the pragmas of the loops around it ask for, where they are still loops.
std::uint64_t unrolled_copies(Datapath& datapath, const llvm::BasicBlock& block) {
    std::uint64_t copies = 1;
    for (const llvm::Loop* loop = datapath.loops.getLoopFor(&block); loop; loop = loop->getParentLoop()) {
        copies *= llvm::getOptionalIntLoopAttribute(loop, "llvm.loop.unroll.count").value_or(1);
        const bool is_full = llvm::getBooleanLoopAttribute(loop, "llvm.loop.unroll.enable") ||
                             llvm::getBooleanLoopAttribute(loop, "llvm.loop.unroll.full");
        if (is_full) copies *= datapath.last_round(*loop, block).value_or(0) + 1;
    }
    return copies;
}

void add_globals_in(llvm::Value& value, std::vector<llvm::GlobalVariable*>& globals) {
    if (auto* global = dyn_cast<llvm::GlobalVariable>(&value)) {
        if (global->hasInitializer() && !llvm::is_contained(globals, global)) globals.push_back(global);
    } else if (auto* address = dyn_cast<llvm::ConstantExpr>(&value)) {
        for (llvm::Value* part : address->operands()) add_globals_in(*part, globals);
    }
}

}  // namespace

std::vector<Operator> operators_in(const Instruction& instruction) {
    if (const auto* call = dyn_cast<llvm::CallBase>(&instruction)) return operators_in_call(*call);
    if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) {
        const auto* variable = dyn_cast<llvm::AllocaInst>(pointer);
        if (variable && !variable->getAllocatedType()->isAggregateType()) return {};
        return {on_memory(*pointer, isa<llvm::LoadInst>(instruction) ? "load" : "store")};
    }
    if (isa<llvm::CmpInst>(instruction)) return {on_values(*instruction.getOperand(0)->getType(), "compare")};
    if (isa<llvm::FPToSIInst, llvm::FPToUIInst, llvm::FPTruncInst>(instruction))
        return {on_values(*instruction.getOperand(0)->getType(), "convert")};
    if (isa<llvm::SIToFPInst, llvm::UIToFPInst, llvm::FPExtInst>(instruction))
        return {on_values(*instruction.getType(), "convert")};
    const std::string name = arithmetic_in(instruction);
    return name.empty() ? std::vector<Operator>() : std::vector{on_values(*instruction.getType(), name)};
}

void count_operators(Datapath& datapath, KernelHardware& hardware) {
    for (const llvm::BasicBlock& block : datapath.kernel) {
        const std::uint64_t copies = unrolled_copies(datapath, block) * hardware.vector_width * hardware.compute_units;
        for (const Instruction& instruction : block) {
            for (const Operator& one : operators_in(instruction))
                hardware.operators[one.type][one.name] += one.lanes * copies;
        }
    }
}

void find_memories(Datapath& datapath, KernelHardware& hardware) {
    using enum OnChipMemory::Kind;
    const llvm::DataLayout& layout = datapath.kernel.getDataLayout();
    std::vector<llvm::GlobalVariable*> globals;
    for (Instruction& instruction : llvm::instructions(datapath.kernel)) {
        for (llvm::Value* operand : instruction.operands()) add_globals_in(*operand, globals);
        auto* array = dyn_cast<llvm::AllocaInst>(&instruction);
        if (!array) continue;
        // A number whose address a built-in function takes is a register.
        const llvm::Type& type = *array->getAllocatedType();
        if (!type.isAggregateType()) continue;
        const auto declarations = llvm::findDVRDeclares(array);
        hardware.memories.push_back({Private, variable_name_of(*array),
                                     declarations.empty() ? 0 : declarations.front()->getVariable()->getLine(),
                                     layout.getTypeAllocSizeInBits(array->getAllocatedType()) * hardware.vector_width});
    }
    for (llvm::GlobalVariable* global : globals) {
        llvm::SmallVector<llvm::DIGlobalVariableExpression*> declarations;
        global->getDebugInfo(declarations);
        const llvm::DIGlobalVariable* declared = declarations.empty() ? nullptr : declarations.front()->getVariable();
        const bool is_named = declared && !declared->getName().empty();
        hardware.memories.push_back({global->getAddressSpace() == local_space ? Local : Table,
                                     is_named ? declared->getName().str() : "(literal)",
                                     declared ? declared->getLine() : 0,
                                     layout.getTypeAllocSizeInBits(global->getValueType())});
    }
    for (OnChipMemory& memory : hardware.memories) memory.bits *= hardware.compute_units;
    llvm::stable_sort(hardware.memories, [](const auto& a, const auto& b) { return a.line < b.line; });
}

}  // namespace cu2cl::frontend
