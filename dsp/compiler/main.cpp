// cu2cl-dsp-cc [OpenCL build options] < kernels.cl > program
//
// Compiles OpenCL C to a program binary for the DSP driver. It is a program of its own because LLVM cannot share a
// process with the other OpenCL drivers, which bring their own versions of it.
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/hvx.hpp"
#include "compiler/stages.hpp"

namespace cu2cl::dsp {
namespace {

ObjectCode finish(llvm::Module& module, llvm::TargetMachine& machine, bool uses_hvx, Binary& binary) {
    if (uses_hvx) {
        run_passes(
            module, machine,
            "function(choose-loops,loop-vectorize<interleave-forced-only;vectorize-forced-only>,instsimplify,"
            "simplifycfg,loop-simplify,choose-tails,loop-vectorize<interleave-forced-only;vectorize-forced-only>)",
            Costs::for_vectoriser);
        lower_masks(module);
    }
    // The second half of -O2.
    run_passes(module, machine,
               "function(infer-alignment,loop-load-elim,instcombine<no-verify-fixpoint>,simplifycfg,loop-unroll<O2>,"
               "sroa<preserve-cfg>,early-cse<memssa>,infer-alignment,instcombine<no-verify-fixpoint>,loop-mssa(licm),"
               "instsimplify,div-rem-pairs,simplifycfg,adce),globaldce,verify");
    if (uses_hvx) avoid_packed_masks(module);
    ObjectCode code = generate_code(module, machine);
    measure_stacks(module, code, binary.kernels);
    return code;
}

/// Nothing if the back end gives up: it cannot select every mixture of vectors.
std::optional<ObjectCode> try_with_hvx(const llvm::Module& module, llvm::TargetMachine& machine, Binary& binary) {
    const llvm::ScopedFatalErrorHandler quiet(
        [](void* /*data*/, const char* /*reason*/, bool /*reports*/) { std::abort(); });
    std::optional<ObjectCode> code;
    llvm::CrashRecoveryContext::Enable();
    llvm::CrashRecoveryContext().RunSafely([&] { code = finish(*llvm::CloneModule(module), machine, true, binary); });
    llvm::CrashRecoveryContext::Disable();
    if (!code) llvm::errs() << "warning: LLVM could not generate HVX code for this program, so it is scalar\n";
    return code;
}

Binary compile(const std::vector<std::string>& options) {
    llvm::LLVMContext context;
    const auto machine = make_target_machine();
    const auto module = parse_source(context, options);
    link_builtins(*module);
    retarget(*module, *machine);
    lower_calls(*module);
    Binary binary;
    binary.kernels = make_entries(*module);
    // The first half of -O2, which leaves loops in a state to be vectorised.
    run_passes(*module, *machine, "thinlto-pre-link<O2>");
    // After inlining, when most accesses can be proved aligned; before vectors are split into their lanes.
    insert_checks(*module);
    llvm::StripDebugInfo(*module);
    // The back end is far better tested on scalars than on OpenCL's vectors.
    run_passes(*module, *machine,
               "function(scalarizer<load-store>,early-cse,correlated-propagation,simplifycfg,"
               "loop-mssa(licm,loop-rotate,simple-loop-unswitch<nontrivial>),instcombine<no-verify-fixpoint>,"
               "simplifycfg,loop(loop-rotate,loop-deletion))");
    std::optional<ObjectCode> code = has_hvx() ? try_with_hvx(*module, *machine, binary) : std::nullopt;
    if (!code) code = finish(*module, *machine, false, binary);
    binary.executable = link_executable(code->bytes);
    return binary;
}

}  // namespace
}  // namespace cu2cl::dsp

int main(int argc, char** argv) {
    try {
        llvm::outs() << serialize(cu2cl::dsp::compile({argv + 1, argv + argc}));
        return 0;
    } catch (const std::exception& error) {
        llvm::errs() << "error: " << error.what() << '\n';
        return 1;
    }
}
