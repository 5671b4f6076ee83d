// Small IR helpers that several stages share.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace cu2cl::dsp {

// NVPTX's number for __local. Hexagon has one memory, and its back end treats all address spaces alike.
constexpr unsigned local_address_space = 3;

// Symbols that the scheduler defines or uses.
constexpr llvm::StringLiteral barrier_symbol = "cu2cl_dsp_barrier";
constexpr llvm::StringLiteral print_symbol = "cu2cl_dsp_print";
constexpr llvm::StringLiteral fail_symbol = "cu2cl_dsp_fail";
constexpr llvm::StringLiteral kernel_table_symbol = "cu2cl_dsp_kernels";

/// Starts the name of each of the program's functions, so that one named `memcpy`, say, captures no call.
constexpr llvm::StringLiteral private_prefix = "cl.";

/// A snapshot, so that the caller can change the function while it goes through it.
template <class Kind = llvm::Instruction>
std::vector<Kind*> find_all(llvm::Function& function) {
    std::vector<Kind*> found;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
    }
    return found;
}

inline llvm::Value* source_line(llvm::IRBuilder<>& builder, const llvm::Instruction& instruction) {
    return builder.getInt32(instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0);
}

inline llvm::AllocaInst* add_variable(llvm::Function& function, llvm::Type* type) {
    return llvm::IRBuilder<>(&*function.getEntryBlock().begin()).CreateAlloca(type);
}

}  // namespace cu2cl::dsp
