// cu2cl-dsp-cc [OpenCL build options] < kernels.cl > program
//
// Compiles OpenCL C to a program binary for the DSP driver. It is a program of its own because LLVM cannot share a
// process with the other OpenCL drivers, which bring their own versions of it.
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/stages.hpp"

namespace cu2cl::dsp {
namespace {

Binary compile(const std::vector<std::string>& options) {
    llvm::LLVMContext context;
    const auto machine = make_target_machine();
    const auto module = parse_source(context, options);
    link_builtins(*module);
    retarget(*module, *machine);
    lower_calls(*module);
    Binary binary;
    binary.kernels = make_entries(*module);
    run_passes(*module, *machine, "default<O2>");
    // After inlining, when most accesses can be proved aligned; before vectors are split into their lanes.
    insert_checks(*module);
    llvm::StripDebugInfo(*module);
    // Without HVX, the back end is far better tested on scalars than on OpenCL's vectors.
    run_passes(*module, *machine,
               "function(scalarizer<load-store>,early-cse,correlated-propagation,simplifycfg,"
               "loop-mssa(licm,simple-loop-unswitch),adce),verify");
    const ObjectCode code = generate_code(*module, *machine);
    measure_stacks(*module, code, binary.kernels);
    binary.executable = link_executable(code.bytes);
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
