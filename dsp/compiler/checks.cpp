// A real Hexagon faults on a misaligned access, and so does a GPU; QEMU does not. These checks do.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "common/protocol.hpp"
#include "compiler/ir.hpp"
#include "compiler/stages.hpp"

namespace cu2cl::dsp {
namespace {

void call_fail(llvm::IRBuilder<>& builder, FaultKind kind, const llvm::Instruction& cause, llvm::Value* address,
               uint32_t alignment) {
    llvm::Type* word = builder.getInt32Ty();
    const auto fail = builder.GetInsertBlock()->getModule()->getOrInsertFunction(fail_symbol, builder.getVoidTy(), word,
                                                                                 word, word, word);
    builder
        .CreateCall(fail, {builder.getInt32(static_cast<uint32_t>(kind)), source_line(builder, cause), address,
                           builder.getInt32(alignment)})
        ->setDoesNotReturn();
}

unsigned known_zero_bits(const llvm::Value* value, const llvm::DataLayout& layout) {
    return llvm::computeKnownBits(value, layout).countMinTrailingZeros();
}

/// The earliest pointer that is aligned exactly when `pointer` is. One check of it covers a whole array.
llvm::Value* strip_aligned_steps(llvm::Value* pointer, llvm::Align alignment, const llvm::DataLayout& layout) {
    const unsigned bits = llvm::Log2(alignment);
    while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
        llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> terms;
        llvm::APInt constant(32, 0);
        if (!step->collectOffset(layout, 32, terms, constant) || constant.countr_zero() < bits) break;
        const auto is_aligned = [&](const auto& term) {
            return known_zero_bits(term.first, layout) + term.second.countr_zero() >= bits;
        };
        if (!llvm::all_of(terms, is_aligned)) break;
        pointer = step->getPointerOperand();
    }
    return pointer;
}

void check_alignment(llvm::Instruction& access, llvm::Value* pointer, llvm::Align alignment) {
    const llvm::DataLayout& layout = access.getDataLayout();
    llvm::Value* base = strip_aligned_steps(pointer, alignment, layout);
    if (known_zero_bits(base, layout) >= llvm::Log2(alignment)) return;
    llvm::IRBuilder<> builder(&access);
    llvm::Value* excess = builder.CreateAnd(builder.CreatePtrToInt(base, builder.getInt32Ty()), alignment.value() - 1);
    llvm::Value* misaligned = builder.CreateIsNotNull(excess);
    if (auto* block_access = llvm::dyn_cast<llvm::MemIntrinsic>(&access)) {
        misaligned = builder.CreateAnd(misaligned, builder.CreateIsNotNull(block_access->getLength()));
    }
    builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
        misaligned, access.getIterator(), true, llvm::MDBuilder(access.getContext()).createUnlikelyBranchWeights()));
    call_fail(builder, FaultKind::misaligned, access, excess, alignment.value());
}

template <class Atomic>
void check_atomic(Atomic& atomic) {
    check_alignment(atomic, atomic.getPointerOperand(), atomic.getAlign());
    // Hexagon's locked loads and stores are declared for address space 0 alone.
    llvm::IRBuilder<> builder(&atomic);
    atomic.setOperand(Atomic::getPointerOperandIndex(),
                      builder.CreateAddrSpaceCast(atomic.getPointerOperand(), builder.getPtrTy()));
}

// The back end's own trap is a misaligned load, and unreachable code runs on into whatever follows.
bool is_trap(const llvm::Instruction& instruction) {
    if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
        return llvm::is_contained({llvm::Intrinsic::trap, llvm::Intrinsic::debugtrap}, intrinsic->getIntrinsicID());
    }
    return llvm::isa<llvm::UnreachableInst>(instruction);
}

void check(llvm::Instruction& instruction) {
    if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) {
        check_alignment(instruction, pointer, llvm::getLoadStoreAlignment(&instruction));
    } else if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
        check_atomic(*update);
    } else if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
        check_atomic(*exchange);
    } else if (auto* block_access = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
        check_alignment(instruction, block_access->getRawDest(), block_access->getDestAlign().valueOrOne());
        if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block_access)) {
            check_alignment(instruction, copy->getRawSource(), copy->getSourceAlign().valueOrOne());
        }
    } else if (is_trap(instruction)) {
        llvm::IRBuilder<> builder(&instruction);
        call_fail(builder, FaultKind::trap, instruction, builder.getInt32(0), 0);
    }
}

}  // namespace

void insert_checks(llvm::Module& module) {
    for (llvm::Function& function : module) {
        // What was inferred about a function's effects no longer holds once it can fail.
        if (!function.isDeclaration()) {
            function.removeFnAttr(llvm::Attribute::WillReturn);
            function.removeFnAttr(llvm::Attribute::Memory);
        }
        for (llvm::Instruction* instruction : find_all(function)) check(*instruction);
    }
}

}  // namespace cu2cl::dsp
