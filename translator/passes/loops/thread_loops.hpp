// The parts of running many threads in one work-item: cutting a body at its barriers, and looping over the pieces.
#pragma once

#include <map>
#include <set>

#include "analysis/uniformity.hpp"
#include "passes/loops/passes.hpp"

namespace cu2cl::passes {

using Variables = std::set<const ir::Variable*>;
using Queries = std::set<std::pair<ir::Query, std::int64_t>>;

Queries queries_in(const ir::Block& body);

/// The axes up to the last along which the kernel tells its threads apart.
unsigned thread_axes_of(const ir::Kernel& kernel);

/// Support code is text, so its calls of work-item functions cannot be replaced. Says why the kernel has such a call,
/// as the end of a sentence; empty if it has none.
std::string support_obstacle(const ir::Kernel& kernel);

/// Takes the declarations of local memory out of a kernel's body.
ir::Block take_local_memory(ir::Block& body);

/// Gives each thread its own copy of the parameters that `body` changes, and returns those.
std::vector<ir::Variable*> copy_changed_parameters(ir::Module& module, const ir::Kernel& kernel, ir::Block& body);

/// Puts a barrier into the loops that all threads go round together, where the body could be vectorised.
void interleave_loops(ir::Block& body, const analysis::Uniformity& uniformity);

/// Those that are written after their declaration, or whose address is taken.
Variables changed_variables(const ir::Block& body);

/// A kernel's body as the whole block runs it. Its statements run once for the block, but for the regions among them,
/// which each thread runs in turn.
struct BlockProgram {
    ir::Block body;
    /// Arrays with an element for each thread, by the variable that each stands for.
    std::map<const ir::Variable*, ir::Variable*> carried;
    /// Variables that follow from the thread's index, in order; each region that uses one computes it again.
    std::vector<ir::Stmt> recomputed;

    std::uint64_t carried_bytes() const;
};

/// Why the body cannot be cut at its barriers, as the end of a sentence; empty if it can.
std::string obstacle_to_cutting(const ir::Block& body, const analysis::Uniformity& uniformity);

/// `body` changes no parameter and declares no local memory. A block has at most `max_threads` threads.
BlockProgram cut_at_barriers(ir::Module& module, const ir::Kernel& kernel, const ir::Block& body,
                             const analysis::Uniformity& uniformity, unsigned max_threads);

/// Loops over the blocks and threads of the first `kernel.form.loop_axes` axes, whose sizes become arguments. If
/// `is_flat`, the program is one region that knows only global ids, and gets one loop for each axis.
ir::Block loop_over_grid(ir::Module& module, ir::Kernel& kernel, BlockProgram program, bool is_flat);

/// Loops over the threads of the first `axes` axes of one block, which is the work-item's group.
ir::Block loop_over_block(ir::Module& module, ir::Kernel& kernel, BlockProgram program, unsigned axes);

/// `local_id_x` and the like.
std::string name_of(ir::Query query, std::int64_t axis);

}  // namespace cu2cl::passes
