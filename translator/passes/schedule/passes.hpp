// The passes that keep CUDA's execution model: they find where threads wait for each other, and choose for each kernel
// between work-items that are its threads and a schedule of cu2cl's own.
#pragma once

#include <functional>

#include "ir/ir.hpp"
#include "passes/report.hpp"

namespace cu2cl::passes {

/// Turns functions that call themselves, or each other, into one that has a stack of its own.
void lower_recursion(ir::Module& module);

/// Makes a failed assert or a trap end its thread, from any depth of calls.
void end_failed_threads(ir::Module& module);

/// Tells the kernels that may wait for another block or for the host.
void find_polls(ir::Module& module);

/// Marks each round of the loops that wait for another thread.
void mark_polls(ir::Module& module);

/// What a form wants for a kernel.
enum class Scheduling {
    /// An NDRange where that is exact.
    IfNeeded,
    Always,
    /// A kernel for which an NDRange is not exact is refused.
    Never,
};

using WantedSchedule = std::function<Scheduling(const ir::Kernel&)>;

/// Makes the lanes of a warp meet where code counts on their moving in step.
void order_lock_step_code(ir::Module& module, const WantedSchedule& wanted);

/// Chooses the kernels that are scheduled, and in them the parts where threads are resumable.
void choose_schedules(ir::Module& module, const WantedSchedule& wanted, Report& report);

/// In the other kernels, makes the whole group reach every barrier: threads that return or branch away go on with their
/// work switched off.
void converge_barriers(ir::Module& module);

/// Tells those whose barriers any driver gets right from those that old PoCL may miscompile.
void classify_barriers(ir::Module& module);

}  // namespace cu2cl::passes
