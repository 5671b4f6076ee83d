// LLVM's optimiser and its Hexagon code generator.
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/hvx.hpp"
#include "compiler/ir.hpp"
#include "compiler/stages.hpp"

namespace cu2cl::dsp {
namespace {

/// The code generator tells the size of a frame only by warning that it passes a limit, which we set to zero.
struct FrameRecorder : llvm::DiagnosticHandler {
    std::map<std::string, uint64_t, std::less<>> frame_bytes;

    bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
        const auto* frame = llvm::dyn_cast<llvm::DiagnosticInfoStackSize>(&diagnostic);
        if (frame != nullptr) frame_bytes[frame->getFunction().getName().str()] = frame->getStackSize();
        return frame != nullptr;
    }
};

void expand_funnel_shift(llvm::CallInst& call) {
    const bool is_left = call.getIntrinsicID() == llvm::Intrinsic::fshl;
    if (!is_left && call.getIntrinsicID() != llvm::Intrinsic::fshr) return;
    if (llvm::isa<llvm::Constant>(call.getArgOperand(2)) && !call.getType()->isVectorTy()) return;
    llvm::IRBuilder<> builder(&call);
    const unsigned last_bit = call.getType()->getScalarSizeInBits() - 1;
    llvm::Value* distance = builder.CreateAnd(call.getArgOperand(2), last_bit);
    llvm::Value* rest = builder.CreateXor(distance, last_bit);
    llvm::Value* high = is_left ? call.getArgOperand(0) : builder.CreateShl(call.getArgOperand(0), 1);
    llvm::Value* low = is_left ? builder.CreateLShr(call.getArgOperand(1), 1) : call.getArgOperand(1);
    high = builder.CreateShl(high, is_left ? distance : rest);
    low = builder.CreateLShr(low, is_left ? rest : distance);
    call.replaceAllUsesWith(builder.CreateOr(high, low));
    call.eraseFromParent();
}

void hide_distance(llvm::BinaryOperator& shift) {
    if (shift.getOpcode() != llvm::Instruction::Shl || llvm::isa<llvm::Constant>(shift.getOperand(1))) return;
    if (shift.getType()->isVectorTy()) return;
    llvm::IRBuilder<> builder(&shift);
    llvm::Type* word = builder.getInt32Ty();
    auto* identity = llvm::InlineAsm::get(llvm::FunctionType::get(word, {word}, false), "", "=r,0", false);
    llvm::CallInst* hidden = builder.CreateCall(identity, {builder.CreateZExtOrTrunc(shift.getOperand(1), word)});
    hidden->setDoesNotAccessMemory();
    shift.setOperand(1, builder.CreateZExtOrTrunc(hidden, shift.getType()));
}

// LLVM 22's Hexagon back end does not reduce the distance of a rotation modulo the width: rotate(1, -1) gives 0. So
// spell rotations out as shifts, and keep it from recognising any pair of shifts as one.
void avoid_variable_rotations(llvm::Function& function) {
    for (llvm::CallInst* call : find_all<llvm::CallInst>(function)) expand_funnel_shift(*call);
    for (llvm::BinaryOperator* shift : find_all<llvm::BinaryOperator>(function)) hide_distance(*shift);
}

// Hexagon converts every NaN to one with the sign bit set, which signbit and copysign would show.
void keep_sign(llvm::CastInst& conversion) {
    if (!llvm::isa<llvm::FPExtInst, llvm::FPTruncInst>(conversion)) return;
    llvm::IRBuilder<> builder(&conversion);
    llvm::Value* source = conversion.getOperand(0);
    llvm::Type* type = conversion.getType();
    const unsigned bits = type->getScalarSizeInBits();
    llvm::Value* source_bits =
        builder.CreateBitCast(source, builder.getIntNTy(source->getType()->getScalarSizeInBits()));
    llvm::Value* sign =
        builder.CreateShl(builder.CreateZExt(builder.CreateIsNeg(source_bits), builder.getIntNTy(bits)), bits - 1);
    llvm::Value* result = builder.CreateBitCast(builder.Insert(conversion.clone()), sign->getType());
    result = builder.CreateOr(builder.CreateAnd(result, llvm::APInt::getSignedMaxValue(bits)), sign);
    conversion.replaceAllUsesWith(builder.CreateBitCast(result, type));
    conversion.eraseFromParent();
}

}  // namespace

std::unique_ptr<llvm::TargetMachine> make_target_machine() {
    LLVMInitializeHexagonTargetInfo();
    LLVMInitializeHexagonTarget();
    LLVMInitializeHexagonTargetMC();
    LLVMInitializeHexagonAsmPrinter();
    const char* const settings[] = {
        "cu2cl-dsp-cc",
        // Nothing sets up the global pointer that small data is addressed by.
        "-hexagon-small-data-threshold=0",
        // A load should see a store in its own packet. In QEMU 7.2 it sees the old value if an earlier packet has
        // skipped a conditional instruction in the store's slot.
        "-slot1-store-slot0-load=false",
        // The lanes of a loop over bytes. Its own metadata cannot ask for over 64.
        "-force-vector-width=128",
        // Else the remainder of an unrolled loop over a warp costs more than is saved.
        "-unroll-max-upperbound=33",
        // It takes a product of 32 bits that is shifted right for one of 64.
        "-hvc-vi=false",
    };
    llvm::cl::ParseCommandLineOptions(std::size(settings), settings);

    const llvm::Triple triple("hexagon-unknown-linux-musl");
    std::string error;
    const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
    if (target == nullptr) throw BuildError(error);
    // V67 is the newest that QEMU 7.2 loads.
    return std::unique_ptr<llvm::TargetMachine>(
        target->createTargetMachine(triple, "hexagonv67", "-small-data", {}, llvm::Reloc::Static));
}

void run_passes(llvm::Module& module, llvm::TargetMachine& machine, const char* pipeline, Costs costs) {
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager call_graph;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(&machine);
    builder.registerPipelineParsingCallback(
        [](llvm::StringRef name, llvm::FunctionPassManager& passes, auto /*inner*/) {
            if (name != "choose-loops" && name != "choose-tails") return false;
            passes.addPass(ChooseVectorLoops{{}, name == "choose-tails"});
            return true;
        });
    if (costs == Costs::for_vectoriser) functions.registerPass(hvx_for_vectoriser);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(call_graph);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, call_graph, modules);
    llvm::ModulePassManager passes;
    if (llvm::Error error = builder.parsePassPipeline(passes, pipeline)) throw BuildError(toString(std::move(error)));
    passes.run(module, modules);
}

ObjectCode generate_code(llvm::Module& module, llvm::TargetMachine& machine) {
    for (llvm::Function& function : module) {
        if (!function.isDeclaration()) function.addFnAttr("warn-stack-size", "0");
        avoid_variable_rotations(function);
        for (llvm::CastInst* conversion : find_all<llvm::CastInst>(function)) keep_sign(*conversion);
    }
    auto owned_recorder = std::make_unique<FrameRecorder>();
    const FrameRecorder& recorder = *owned_recorder;
    module.getContext().setDiagnosticHandler(std::move(owned_recorder));

    llvm::SmallString<0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    llvm::legacy::PassManager passes;
    if (machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile)) {
        throw BuildError("this LLVM cannot write Hexagon object files");
    }
    passes.run(module);
    if (recorder.HasErrors) throw BuildError("no Hexagon code could be generated");
    return {std::string(bytes), recorder.frame_bytes};
}

}  // namespace cu2cl::dsp
