#pragma once

#include <llvm/Transforms/Scalar/LoopPassManager.h>

namespace cu2cl::dsp {

/// Takes `volatile` off the loads of a loop that does nothing but poll, a bounded number of times.
struct ShortenBoundedWaits : llvm::PassInfoMixin<ShortenBoundedWaits> {
    static llvm::PreservedAnalyses run(llvm::Loop& loop, llvm::LoopAnalysisManager& analyses,
                                       llvm::LoopStandardAnalysisResults& results, llvm::LPMUpdater& updater);
};

}  // namespace cu2cl::dsp
