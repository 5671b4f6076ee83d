#include "compiler/hvx.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "common/protocol.hpp"
#include "compiler/ir.hpp"

namespace cu2cl::dsp {
namespace {

using llvm::Instruction;

/// Of the elements of an array of structs, or of a decimated signal.
constexpr int64_t largest_stride = 4;
constexpr unsigned fewest_rounds = 12;

bool is_lane(const llvm::Type& type) {
    return type.isIntegerTy(1) || type.isIntegerTy(8) || type.isIntegerTy(16) || type.isIntegerTy(32);
}

bool has_vector_form(const Instruction& instruction) {
    if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
        namespace id = llvm::Intrinsic;
        return intrinsic->isAssumeLikeIntrinsic() ||
               llvm::is_contained({id::smin, id::smax, id::umin, id::umax, id::abs, id::uadd_sat, id::usub_sat,
                                   id::sadd_sat, id::ssub_sat, id::ctpop, id::fshl, id::fshr},
                                  intrinsic->getIntrinsicID());
    }
    if (instruction.isIntDivRem()) return llvm::isa<llvm::ConstantInt>(instruction.getOperand(1));
    return llvm::isa<llvm::BinaryOperator, llvm::ICmpInst, llvm::SelectInst, llvm::PHINode, llvm::BranchInst,
                     llvm::TruncInst, llvm::ZExtInst, llvm::SExtInst, llvm::FreezeInst, llvm::GetElementPtrInst,
                     llvm::LoadInst, llvm::StoreInst>(instruction);
}

/// What a loop's instructions allow.
class Survey {
public:
    Survey(llvm::Loop& loop, llvm::ScalarEvolution& evolution, const llvm::DominatorTree& dominators, bool is_tail)
        : loop_(loop), evolution_(evolution), dominators_(dominators), is_tail_(is_tail) {}

    bool suits() {
        if (!loop_.isInnermost() || loop_.getLoopLatch() == nullptr || loop_.getExitingBlock() == nullptr) return false;
        for (llvm::BasicBlock* block : loop_.blocks()) {
            if (!llvm::all_of(*block, [&](Instruction& instruction) { return allows(instruction); })) return false;
        }
        const unsigned most = evolution_.getSmallConstantMaxTripCount(&loop_);
        return narrowest_bytes_ != 0 && (most == 0 || most >= (is_tail_ ? fewest_rounds : lanes()));
    }

    /// The narrowest elements fill a vector.
    unsigned lanes() const { return vector_bytes / narrowest_bytes_; }

private:
    bool allows(Instruction& instruction) {
        if (!has_vector_form(instruction)) return false;
        if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) return allows_access(instruction);
        const llvm::Type& type = *instruction.getType();
        // A wide counter stays scalar.
        return type.isVoidTy() || is_lane(type) || llvm::isa<llvm::GetElementPtrInst>(instruction) ||
               (evolution_.isSCEVable(instruction.getType()) &&
                llvm::isa<llvm::SCEVAddRecExpr>(evolution_.getSCEV(&instruction)));
    }

    bool allows_access(Instruction& access) {
        llvm::Type* type = llvm::getLoadStoreType(&access);
        const bool is_load = llvm::isa<llvm::LoadInst>(access);
        if (!is_lane(*type) || access.isVolatile() || access.isAtomic()) return false;
        // A load takes all its lanes, whatever the mask, so the first must be one that the program reads.
        const bool is_certain = dominators_.dominates(access.getParent(), loop_.getLoopLatch());
        if (is_load && !is_certain) return false;
        const llvm::SCEV* address = evolution_.getSCEV(llvm::getLoadStorePointerOperand(&access));
        if (evolution_.isLoopInvariant(address, &loop_)) return is_load;
        const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(address);
        const auto* step = walk ? llvm::dyn_cast<llvm::SCEVConstant>(walk->getStepRecurrence(evolution_)) : nullptr;
        if (step == nullptr) return false;
        const auto bytes = static_cast<unsigned>(access.getDataLayout().getTypeStoreSize(type));
        const int64_t distance = step->getAPInt().getSExtValue();
        if (distance % bytes != 0 || distance < -int64_t{bytes} || distance > largest_stride * bytes) return false;
        const bool is_masked = is_tail_ || !is_certain;
        if (is_masked && (is_load ? distance < 0 : distance != bytes)) return false;
        narrowest_bytes_ = narrowest_bytes_ == 0 ? bytes : std::min(narrowest_bytes_, bytes);
        return true;
    }

    llvm::Loop& loop_;
    llvm::ScalarEvolution& evolution_;
    const llvm::DominatorTree& dominators_;
    bool is_tail_;
    unsigned narrowest_bytes_ = 0;
};

class HvxForVectoriser final : public llvm::TargetTransformInfoImplCRTPBase<HvxForVectoriser> {
    using Info = llvm::TargetTransformInfo;

public:
    explicit HvxForVectoriser(const llvm::DataLayout& layout) : TargetTransformInfoImplCRTPBase(layout) {}

    llvm::TypeSize getRegisterBitWidth(Info::RegisterKind kind) const override {
        return llvm::TypeSize::getFixed(kind == Info::RGK_FixedWidthVector ? 8 * vector_bytes : 32);
    }
    bool isLegalMaskedLoad(llvm::Type* /*type*/, llvm::Align /*alignment*/, unsigned /*space*/,
                           Info::MaskKind /*kind*/) const override {
        return true;
    }
    bool isLegalMaskedStore(llvm::Type* /*type*/, llvm::Align /*alignment*/, unsigned /*space*/,
                            Info::MaskKind /*kind*/) const override {
        return true;
    }
    bool enableInterleavedAccessVectorization() const override { return true; }
    bool enableMaskedInterleavedAccessVectorization() const override { return true; }
    bool preferEpilogueVectorization() const override { return false; }
    llvm::TailFoldingStyle getPreferredTailFoldingStyle(bool /*may_overflow*/) const override {
        return llvm::TailFoldingStyle::Data;
    }
};

/// A mask is cheap only if it comes from elements as wide as those that it selects, so each use gets its own.
void lower_lane_mask(llvm::IntrinsicInst& mask) {
    const unsigned lanes = llvm::cast<llvm::FixedVectorType>(mask.getType())->getNumElements();
    llvm::IRBuilder<> builder(&mask);
    llvm::Value* left =
        builder.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, mask.getArgOperand(1), mask.getArgOperand(0));
    left = builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, left, llvm::ConstantInt::get(left->getType(), lanes));
    for (llvm::Use& use : llvm::make_early_inc_range(mask.uses())) {
        const llvm::User& user = *use.getUser();
        const llvm::Type& selected = *(user.getType()->isVoidTy() ? user.getOperand(0)->getType() : user.getType());
        llvm::Type* element = builder.getIntNTy(std::max(selected.getScalarSizeInBits(), 8 * vector_bytes / lanes));
        use.set(builder.CreateICmpULT(builder.CreateStepVector(llvm::FixedVectorType::get(element, lanes)),
                                      builder.CreateVectorSplat(lanes, builder.CreateZExtOrTrunc(left, element))));
    }
    mask.eraseFromParent();
}

bool is_mask(const llvm::Type& type) { return type.isVectorTy() && type.getScalarType()->isIntegerTy(1); }

/// A whole vector with 1 in the mask's lanes.
llvm::Value* as_numbers(llvm::IRBuilder<>& builder, llvm::Value* mask) {
    const unsigned lanes = llvm::cast<llvm::FixedVectorType>(mask->getType())->getNumElements();
    const unsigned bits = std::clamp<unsigned>(llvm::PowerOf2Ceil(8 * vector_bytes / lanes), 8, 32);
    return builder.CreateZExt(mask, llvm::FixedVectorType::get(builder.getIntNTy(bits), lanes));
}

void avoid_packing(llvm::Function& function) {
    for (llvm::IntrinsicInst* call : find_all<llvm::IntrinsicInst>(function)) {
        const llvm::Intrinsic::ID id = call->getIntrinsicID();
        namespace ids = llvm::Intrinsic;
        if (!llvm::is_contained({ids::vector_reduce_or, ids::vector_reduce_and, ids::vector_reduce_xor}, id) ||
            !is_mask(*call->getArgOperand(0)->getType())) {
            continue;
        }
        llvm::IRBuilder<> builder(call);
        llvm::Value* reduced = builder.CreateUnaryIntrinsic(id, as_numbers(builder, call->getArgOperand(0)));
        call->replaceAllUsesWith(builder.CreateTrunc(reduced, call->getType()));
        call->eraseFromParent();
    }
    for (llvm::BitCastInst* cast : find_all<llvm::BitCastInst>(function)) {
        if (!is_mask(*cast->getSrcTy()) || !cast->getType()->isIntegerTy()) continue;
        llvm::IRBuilder<> builder(cast);
        llvm::Value* numbers = as_numbers(builder, cast->getOperand(0));
        llvm::Value* packed = llvm::ConstantInt::get(cast->getType(), 0);
        for (unsigned lane = 0; lane < cast->getType()->getIntegerBitWidth(); ++lane) {
            llvm::Value* bit = builder.CreateZExtOrTrunc(builder.CreateExtractElement(numbers, lane), cast->getType());
            packed = builder.CreateOr(packed, builder.CreateShl(bit, lane));
        }
        // Most are only counted, and then nothing uses the packed bits.
        for (llvm::User* user : llvm::make_early_inc_range(cast->users())) {
            auto* count = llvm::dyn_cast<llvm::IntrinsicInst>(user);
            if (count == nullptr || count->getIntrinsicID() != llvm::Intrinsic::ctpop) continue;
            count->replaceAllUsesWith(builder.CreateZExtOrTrunc(builder.CreateAddReduce(numbers), count->getType()));
            count->eraseFromParent();
        }
        cast->replaceAllUsesWith(packed);
        cast->eraseFromParent();
    }
}

}  // namespace

llvm::TargetIRAnalysis hvx_for_vectoriser() {
    return {[](const llvm::Function& function) {
        return llvm::TargetTransformInfo(std::make_unique<HvxForVectoriser>(function.getDataLayout()));
    }};
}

void lower_masks(llvm::Module& module) {
    for (llvm::Function& function : module) {
        for (llvm::IntrinsicInst* call : find_all<llvm::IntrinsicInst>(function)) {
            if (call->getIntrinsicID() != llvm::Intrinsic::masked_load) continue;
            call->replaceAllUsesWith(llvm::IRBuilder<>(call).CreateAlignedLoad(call->getType(), call->getArgOperand(0),
                                                                               call->getParamAlign(0).valueOrOne()));
            call->eraseFromParent();
        }
        for (llvm::IntrinsicInst* call : find_all<llvm::IntrinsicInst>(function)) {
            if (call->getIntrinsicID() == llvm::Intrinsic::get_active_lane_mask) lower_lane_mask(*call);
        }
    }
}

void avoid_packed_masks(llvm::Module& module) {
    for (llvm::Function& function : module) avoid_packing(function);
}

llvm::PreservedAnalyses ChooseVectorLoops::run(llvm::Function& function,
                                               llvm::FunctionAnalysisManager& analyses) const {
    auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
    const auto& dominators = analyses.getResult<llvm::DominatorTreeAnalysis>(function);
    for (llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
        if (llvm::MDNode* hints = loop->getLoopID()) {
            loop->setLoopID(llvm::makePostTransformationMetadata(
                function.getContext(), hints,
                {"llvm.loop.vectorize.", "llvm.loop.interleave.", "llvm.loop.isvectorized"}, {}));
        }
        Survey survey(*loop, evolution, dominators, takes_tails);
        if (!survey.suits()) continue;
        llvm::addStringMetadataToLoop(loop, "llvm.loop.vectorize.enable", 1);
        llvm::addStringMetadataToLoop(loop, "llvm.loop.vectorize.width", survey.lanes());
        if (takes_tails) llvm::addStringMetadataToLoop(loop, "llvm.loop.vectorize.predicate.enable", 1);
        function.addFnAttr("target-features", "-small-data,+hvxv67,+hvx-length128b");
    }
    // What the target can do has changed.
    return llvm::PreservedAnalyses::none();
}

}  // namespace cu2cl::dsp
