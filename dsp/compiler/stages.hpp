// The stages that turn OpenCL C into a Hexagon program, in the order in which main.cpp runs them.
//
// Clang has no OpenCL target for Hexagon that libclc matches, so the source is parsed as for 32-bit NVPTX, whose name
// mangling and data layout fit libclc's generic NVPTX library, and the IR is retargeted before any pass has seen it.
// A stage that refuses the program throws BuildError.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/binary.hpp"

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
}  // namespace llvm

namespace cu2cl::dsp {

struct BuildError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Runs Clang on the source on standard input. Its diagnostics go to standard error.
std::unique_ptr<llvm::Module> parse_source(llvm::LLVMContext& context, const std::vector<std::string>& options);

/// Links in the built-in functions that the module calls.
void link_builtins(llvm::Module& module);

std::unique_ptr<llvm::TargetMachine> make_target_machine();

/// Gives the module Hexagon's triple, layout and calling convention, and makes all its definitions private.
void retarget(llvm::Module& module, const llvm::TargetMachine& machine);

/// Turns printf and barrier into calls of the scheduler, and refuses calls of functions that nothing defines.
void lower_calls(llvm::Module& module);

/// Describes the kernels, places their static local memory, and adds the table of entry points that the scheduler
/// calls.
std::vector<KernelInfo> make_entries(llvm::Module& module);

enum class Costs { of_target, for_vectoriser };

/// Runs a pipeline in the syntax of LLVM's `opt -passes`, which may name `choose-loops` and `choose-tails` of hvx.hpp.
void run_passes(llvm::Module& module, llvm::TargetMachine& machine, const char* pipeline,
                Costs costs = Costs::of_target);

/// Makes misaligned accesses and traps, which QEMU would let pass, report a fault.
void insert_checks(llvm::Module& module);

struct ObjectCode {
    std::string bytes;
    std::map<std::string, uint64_t, std::less<>> frame_bytes;  // by function
};

ObjectCode generate_code(llvm::Module& module, llvm::TargetMachine& machine);

/// Sets each kernel's `stack_bytes` from its deepest chain of calls.
void measure_stacks(const llvm::Module& module, const ObjectCode& code, std::vector<KernelInfo>& kernels);

/// Runs lld to join the code with the scheduler, and returns the executable.
std::string link_executable(const std::string& object);

}  // namespace cu2cl::dsp
