// The stages that run other programs or read their libraries.
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include "base/system/descriptor.hpp"
#include "base/system/libraries.hpp"
#include "base/system/process.hpp"
#include "common/protocol.hpp"
#include "compiler/stages.hpp"

namespace cu2cl::dsp {
namespace {

/// Returns what the tool writes to its standard output.
std::string run_tool(std::vector<std::string> arguments, int input, const char* failure) {
    const system::MemoryFile output;
    system::Process tool(
        {std::move(arguments), {{system::standard_input, input}, {system::standard_output, output.number()}}});
    if (tool.wait().value_or(system::Outcome()).exit_status != 0) throw BuildError(failure);
    return output.contents();
}

void link_needed(llvm::Module& module, const std::string& path) {
    llvm::SMDiagnostic diagnostic;
    auto library = llvm::getLazyIRFileModule(path, diagnostic, module.getContext());
    if (!library) throw BuildError("cannot read " + path + ": " + diagnostic.getMessage().str());
    // libclc is built for 64-bit pointers, but stores none, so its code holds for 32-bit ones.
    library->setTargetTriple(module.getTargetTriple());
    library->setDataLayout(module.getDataLayout());
    if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded)) {
        throw BuildError("cannot link " + path);
    }
}

}  // namespace

std::unique_ptr<llvm::Module> parse_source(llvm::LLVMContext& context, const std::vector<std::string>& options) {
    std::vector<std::string> command = {CU2CL_DSP_FRONT_END};
    command.insert(command.end(), {"-cl-kernel-arg-info", "-debug-info-kind=line-tables-only", "-U__NVPTX__",
                                   "-U__PTX__", "-D__hexagon__", "-D__OPENCL_VERSION__=120", "-D__EMBEDDED_PROFILE__"});
    command.insert(command.end(), options.begin(), options.end());
    command.insert(command.end(), {"-o", "-", "-"});
    const std::string bitcode = run_tool(command, system::standard_input, "the program does not compile");
    auto module = llvm::parseBitcodeFile({bitcode, "program"}, context);
    if (!module) throw BuildError("cannot read Clang's output: " + llvm::toString(module.takeError()));
    return std::move(*module);
}

void link_builtins(llvm::Module& module) {
    link_needed(module, system::own_folder() / "builtins.bc");
    // A correction calls the function of libclc that it hides as "libclc.NAME".
    for (llvm::Function& function : module) {
        llvm::StringRef name = function.getName();
        if (!function.isDeclaration() || !name.consume_front("libclc.")) continue;
        const std::string original = name.str();
        if (llvm::Function* correction = module.getFunction(original)) correction->setName("corrected." + original);
        function.setName(original);
    }
    link_needed(module, CU2CL_DSP_LIBCLC);
}

std::string link_executable(const std::string& object) {
    const system::MemoryFile input(object);
    // Code follows the constants in their segment, so a vector's load past the end of a table is harmless.
    return run_tool({CU2CL_DSP_LLD, "--static", "--no-rosegment", "--gc-sections", "--threads=1",
                     "--image-base=" + std::to_string(program_address), "-o", "-",
                     system::descriptor_path(system::standard_input), system::own_folder() / "guest.o"},
                    input.number(), "the program does not link");
}

}  // namespace cu2cl::dsp
