// Work-items run one at a time here, so while one waits for a word to change, nobody changes it. A wait that gives up
// after some rounds may as well read the word once, which on any device is one of the ways that it can go. The
// optimiser then drops the loop, which under QEMU can take minutes.
#include "compiler/bounded_waits.hpp"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Instructions.h>

namespace cu2cl::dsp {

llvm::PreservedAnalyses ShortenBoundedWaits::run(llvm::Loop& loop, llvm::LoopAnalysisManager& /*analyses*/,
                                                 llvm::LoopStandardAnalysisResults& results,
                                                 llvm::LPMUpdater& /*updater*/) {
    llvm::SmallVector<llvm::LoadInst*> polls;
    for (llvm::BasicBlock* block : loop.blocks()) {
        for (llvm::Instruction& instruction : *block) {
            auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
            if (load != nullptr && load->isVolatile() && loop.isLoopInvariant(load->getPointerOperand())) {
                polls.push_back(load);
            } else if (instruction.mayHaveSideEffects()) {
                return llvm::PreservedAnalyses::all();
            }
        }
    }
    if (polls.empty() || !loop.isInnermost() ||
        llvm::isa<llvm::SCEVCouldNotCompute>(results.SE.getSymbolicMaxBackedgeTakenCount(&loop))) {
        return llvm::PreservedAnalyses::all();
    }
    for (llvm::LoadInst* poll : polls) poll->setVolatile(false);
    return llvm::getLoopPassPreservedAnalyses();
}

}  // namespace cu2cl::dsp
