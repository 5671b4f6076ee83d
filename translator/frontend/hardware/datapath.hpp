// One kernel as LLVM has it once nothing is left to inline or unroll.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

#include "frontend/hardware.hpp"

namespace cu2cl::frontend {

struct Datapath {
    explicit Datapath(llvm::Function& kernel);

    /// The last round, from 0, in which a block of the loop may run; unset if no constant bounds it.
    std::optional<std::uint64_t> last_round(const llvm::Loop& loop, const llvm::BasicBlock& block);

    llvm::Function& kernel;
    llvm::TargetLibraryInfoImpl library;
    llvm::TargetLibraryInfo library_info;
    llvm::AssumptionCache assumptions;
    llvm::DominatorTree dominators;
    llvm::LoopInfo loops;
    llvm::ScalarEvolution evolution;
};

/// Empty if it has no place in the text.
CallTrace trace_of(const llvm::DebugLoc& where);

/// The variable's, for an array, an argument or a register.
std::string variable_name_of(const llvm::Value& value);

/// `sqrt` for any of its overloads; empty unless it is a call.
std::string callee_name_of(const llvm::Instruction& instruction);

struct Operator {
    /// A type, or a memory.
    std::string type;
    std::string name;
    std::uint64_t lanes = 1;
};

/// None for what is only wiring; two for a copy in memory.
std::vector<Operator> operators_in(const llvm::Instruction& instruction);

void count_operators(Datapath& datapath, KernelHardware& hardware);
void find_memories(Datapath& datapath, KernelHardware& hardware);
void find_dependences(Datapath& datapath, KernelHardware& hardware);

}  // namespace cu2cl::frontend
