// The parts of writing a kernel as a single work-item: cutting its body at the barriers, and looping over the pieces.
#pragma once

#include <map>
#include <set>

#include "ir/ir.hpp"
#include "passes/uniformity.hpp"

namespace cu2cl::targets {

using Variables = std::set<const ir::Variable*>;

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

bool is_region(const ir::Stmt& stmt);

/// Why the body cannot be cut at its barriers, as the end of a sentence; empty if it can.
std::string obstacle_to_cutting(const ir::Block& body, const passes::Uniformity& uniformity);

/// `body` changes no parameter and declares no local memory. A block has at most `max_threads` threads.
BlockProgram cut_at_barriers(ir::Module& module, const ir::Kernel& kernel, const ir::Block& body,
                             const passes::Uniformity& uniformity, unsigned max_threads);

/// Loops over the blocks and threads of the first `kernel.form.loop_axes` axes, whose sizes become arguments. If
/// `is_flat`, the program is one region that knows only global ids, and gets one loop for each axis.
ir::Block loop_over_grid(ir::Module& module, ir::Kernel& kernel, BlockProgram program, bool is_flat);

/// `local_id_x` and the like.
std::string name_of(ir::Query query, std::int64_t axis);

}  // namespace cu2cl::targets
