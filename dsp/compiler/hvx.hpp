// Loops over 8-, 16- and 32-bit integers as HVX code. LLVM's vectoriser does the work, but we choose the loops: its
// cost model for HVX is too coarse, and its back end is good only at whole vectors.
#pragma once

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/PassManager.h>

namespace cu2cl::dsp {

/// Asks for the vectorisation of the loops that suit, and gives their functions HVX. Withdraws any other request.
struct ChooseVectorLoops : llvm::PassInfoMixin<ChooseVectorLoops> {
    /// Whether to take the rounds that are left after the last whole vector, as one vector with a mask.
    bool takes_tails = false;

    llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) const;
};

/// What the vectoriser is told of the target. LLVM's own answer denies that HVX has masks.
llvm::TargetIRAnalysis hvx_for_vectoriser();

/// Makes masked loads plain ones, which read on past the last element, and spells out the masks of tails.
void lower_masks(llvm::Module& module);

/// A mask's bits come out wrong when the back end packs them into an integer, as it also does to reduce one. Call it
/// after the last optimisation, which would bring that back.
void avoid_packed_masks(llvm::Module& module);

}  // namespace cu2cl::dsp
