// The parts of running many threads in one work-item: cutting a body where threads meet, and looping over the pieces.
#pragma once

#include <map>
#include <set>

#include "analysis/ranges.hpp"
#include "analysis/variables.hpp"
#include "passes/loops/common_values.hpp"
#include "passes/loops/passes.hpp"

namespace cu2cl::passes {

constexpr unsigned warp_size = 32;
constexpr unsigned cuda_max_threads = 1024;

using analysis::Variables;
using Queries = std::set<std::pair<ir::Query, std::int64_t>>;

Queries queries_in(const ir::Block& body);

/// `local_id_x` and the like.
std::string name_of(ir::Query query, std::int64_t axis);

/// Takes the declarations of local memory out of a kernel's body.
ir::Block take_local_memory(ir::Block& body);

/// Makes every thread reach each barrier of a scheduled kernel, but for those that resumable threads pass.
void converge_block(ir::Module& module, ir::Kernel& kernel);

/// Gives each thread its own copy of the parameters that the kernel changes.
void copy_changed_parameters(ir::Module& module, ir::Kernel& kernel);

/// Makes a new variable of one that gets a new value after a barrier, so that neither need be carried across it.
void rename_after_barriers(ir::Module& module, ir::Block& body);

/// Gives each of the `carried` a declaration of its own. One that is only ever set to formulas, in the block that
/// declares it, becomes a new variable at each, which can then be computed again.
void rename_formulas(ir::Module& module, ir::Block& block, const Variables& carried);

/// Puts a barrier into the loops that all threads go round together, where the body could be vectorised.
void interleave_loops(ir::Function& kernel);

/// A variable of a struct that support code defines.
ir::Variable* add_support_struct(ir::Module& module, const std::string& name, const std::string& type,
                                 std::uint64_t most_bytes);

/// Whether the loop and all inside it are marked to be unrolled.
bool will_be_unrolled(const ir::Stmt& loop);

/// `for (counter = begin; counter < end; counter++)`
ir::Stmt counted_loop(ir::Variable* counter, ir::Expr begin, ir::Expr end, ir::Block body);

/// What is known of the loops that have been written.
struct LoopFacts {
    /// Of those that take each thread in turn.
    Variables counters;
    std::map<const ir::Variable*, analysis::Range> ranges;
};

/// A kernel's body as the whole block runs it. Its statements run once for the block, but for its regions.
struct BlockProgram {
    /// The arrays of a block have `slots` elements.
    BlockProgram(ir::Module& module, const ir::Kernel& kernel, unsigned slots);

    ir::Module& module;
    const ir::Kernel& kernel;
    unsigned slots;
    /// There an array is a RAM, and a further loop over threads may cost one.
    bool is_for_fpga = false;
    /// Of the innermost loops over threads and lanes, if the user has chosen.
    std::optional<std::int64_t> unroll;
    ir::Block body;
    CommonValues common;
    /// Arrays with an element for each thread, or for each lane, by the variable that each stands for.
    std::map<const ir::Variable*, ir::Variable*> carried;
    /// Variables that follow from the thread's index, in order; each region that uses one computes it again.
    std::vector<ir::Stmt> recomputed;
    /// These stand for what the loops will provide: the size of the block, a warp's first thread, and the lane.
    ir::Variable* threads;
    ir::Variable* first;
    ir::Variable* lane;
    /// For each loop over warps, the lanes that run.
    Variables masks;
    /// Labels must differ within a function.
    unsigned resume_labels = 0;
    LoopFacts facts;
};

/// For a work-item whose group is of one item. `prepare` sees the kernel once all its threads reach each barrier.
BlockProgram begin_block_program(ir::Module& module, ir::Kernel& kernel, void (*prepare)(ir::Function&));

/// Makes one work-item run each block.
void loop_over_threads(ir::Module& module, ir::Kernel& kernel);

/// Fills `program` from a body that changes no parameter, declares no local memory, and whose barriers converge.
void cut_at_barriers(BlockProgram& program, ir::Block body);

/// Turns a region with warp operations into one of warps, cut at each operation.
void cut_at_warp_operations(BlockProgram& program, ir::Stmt& region);

/// Turns a region into one of resumable threads. Returns it among the statements that the block needs for it.
ir::Block suspend_threads(BlockProgram& program, ir::Stmt region);

/// Limits the regions of lanes to those whose results are read. The `step` of such a region is how many they are.
void drop_unread_lanes(BlockProgram& program);

/// Moves the variables that outlive a thread's turn out of the regions.
void carry_variables(BlockProgram& program);

/// Loops over the blocks and threads of the first `kernel.form.loop_axes` axes, whose sizes become arguments. If
/// `is_flat`, the program is one region that knows only global ids, and gets one loop for each axis. `locals` are the
/// declarations of local memory.
ir::Block loop_over_grid(ir::Kernel& kernel, BlockProgram& program, const ir::Block& locals, bool is_flat);

/// Whether, in a kernel that knows only global ids, no thread touches an element that another of its row writes.
bool has_independent_rows(const ir::Kernel& kernel, const ir::Block& body);

/// Trims the loops over lanes in what loop_over_grid has made. `has_whole_warps` if each warp has 32 threads.
void fit_warps_to_fpga(ir::Module& module, ir::Block& body, bool has_whole_warps);

/// Loops over the threads of one block, which is the work-item's group.
ir::Block loop_over_block(ir::Kernel& kernel, BlockProgram& program);

/// Like loop_over_grid, but over the share of the last axis that falls to the work-item's group.
ir::Block loop_over_share(ir::Kernel& kernel, BlockProgram& program, bool is_flat);

/// Rewrites the loops over threads for a core that has long vectors of integers, and none of floats.
void tune_loops_for_dsp(ir::Module& module, ir::Function& kernel, const LoopFacts& facts);

/// The loop in which a work-item runs one block after another, and sets aside those that stall.
struct Turns {
    /// The declarations that go before it.
    ir::Block start;
    ir::Expr has_next;
    /// The number of the block in its grid.
    ir::Expr block;
    ir::Block body;
};

/// `body` runs one block of `threads` threads, and has marks where that may stall.
Turns take_turns(ir::Module& module, ir::Kernel& kernel, ir::Block body, const ir::Block& locals,
                 const ir::Expr& blocks, const ir::Expr& threads);

}  // namespace cu2cl::passes
