// Runs Clang over OpenCL C as Intel's FPGA compiler has it: with channels, and with attributes of its own.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/Frontend/CompilerInstance.h>

#include <functional>

namespace cu2cl::frontend {

/// Without comments, and without the pragmas that only tune. OpenCL's own macros stay.
std::string preprocessed_opencl(const std::string& source, const std::vector<std::string>& flags);

/// Calls `work` once the source is parsed. Throws UsageError, with Clang's errors about the file `name`.
void read_opencl(const std::string& name, const std::string& source, const std::vector<std::string>& flags,
                 const std::function<void(clang::CompilerInstance&)>& work);

/// The product of the arguments of one of Intel's attributes, if the declaration has it. Each is kept as an
/// AnnotateAttr, and so is `channel`.
std::optional<std::uint64_t> intel_attribute(const clang::Decl& declaration, llvm::StringRef name);

}  // namespace cu2cl::frontend
