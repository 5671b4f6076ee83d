// Operations in which the threads of a block or a warp take part together.
#include <fmt/core.h>

#include "ir/builtins/atomic_operations.hpp"
#include "ir/builtins/table.hpp"

namespace cu2cl::builtins {

void add_group_rows(Rows& rows) {
    rows.topic("Synchronisation");
    // CUDA's barrier orders global memory too.
    rows.add("__syncthreads", "", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)", Effect::Barrier);
    rows.add("__syncthreads_count", "", "cu2cl_group_count($0, $1, $2)", Effect::BlockVote);
    rows.add("__syncthreads_or", "", "cu2cl_group_count($0, $1, $2) != 0", Effect::BlockVote);
    rows.add("__syncthreads_and", "", "cu2cl_group_count(!$0, $1, $2) == 0", Effect::BlockVote);

    rows.topic("Warps");
    rows.add("__syncwarp", "", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)", Effect::WarpBarrier);
    const auto add_exchange = [&](const std::string& names, const std::string& pattern) {
        rows.add(names, "", pattern, Effect::WarpExchange);
    };
    for (const std::string mode : {"", "_up", "_down", "_xor"}) {
        add_exchange("__shfl" + mode + "_sync", "cu2cl_shuffle_$T($1, cu2cl_lane" + mode + "($2, $3), $5)");
        add_exchange("__shfl" + mode, "cu2cl_shuffle_$T($0, cu2cl_lane" + mode + "($1, $2), $4)");
    }
    add_exchange("__activemask", "cu2cl_ballot(1, $0, $1)");
    add_exchange("__ballot", "cu2cl_ballot($0, $1, $2)");
    add_exchange("__any", "cu2cl_ballot($0, $1, $2) != 0");
    add_exchange("__all", "cu2cl_ballot(!$0, $1, $2) == 0");
    add_exchange("__ballot_sync", "cu2cl_ballot($1, $2, $3) & $0");
    add_exchange("__any_sync", "(cu2cl_ballot($1, $2, $3) & $0) != 0");
    add_exchange("__all_sync", "(cu2cl_ballot(!$1, $2, $3) & $0) == 0");
    add_exchange("__uni_sync", "cu2cl_is_unanimous($0, $1, $2, $3)");
    add_exchange("__match_any_sync", "cu2cl_match_$V($1, $2, $3) & $0");
    add_exchange("__match_all_sync", "cu2cl_match_all_$V_$S($0, $1, $2, $3, $4)");
    for (const char* operation : {"add", "min", "max", "and", "or", "xor"}) {
        add_exchange(fmt::format("__reduce_{}_sync", operation),
                     fmt::format("cu2cl_warp_{}_$T($0, $1, $2, $3)", operation));
    }

    rows.topic("");
    rows.add("cu2cl_lock_step", "", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)", Effect::WarpBarrier);
    rows.add("cu2cl_racing_lock_step", "", "CU2CL_LOCK_STEP()", Effect::WarpBarrier);
    rows.add("cu2cl_has_warps", "", "false");
    rows.add("cu2cl_group_any", "", "cu2cl_group_any($0, $1)", Effect::BlockVote);
    // Marks of the loops that wait for a thread of this block, or of any.
    rows.add("cu2cl_poll_block cu2cl_poll_grid", "", "$N()", Effect::WarpBarrier);
}

void add_schedule_rows(Rows& rows) {
    rows.topic("");
    rows.add("cu2cl_block_size", "", "CU2CL_BLOCK_SIZE($0, $1)");
    rows.add("cu2cl_threads_below cu2cl_warp_size cu2cl_warp_lanes cu2cl_is_one_vote", "", "$N($0, $1)");
    rows.add("cu2cl_steps_to", "", "$N($0, $1)");
    rows.add("cu2cl_within cu2cl_skip cu2cl_end_of_strip cu2cl_rest_of_row cu2cl_share", "", "$N($0, $1, $2)");
    rows.add("cu2cl_batch", "", "$N($0, $1, $2, $3)");
    rows.add("cu2cl_atomic_add_each", "", "$N_$T($0, $1, $2)", Effect::Atomic);
    add_plain_atomic_rows(rows);
    rows.add("cu2cl_column_of cu2cl_row_of", "", "$N($0, $1, $2)");
    rows.add("cu2cl_zero_absent", "", "$N_$T($0, $1)", Effect::Stores);
    rows.add("cu2cl_from_below cu2cl_from_above cu2cl_from_lane cu2cl_from_across", "", "$N_$T($0, $1, $2, $3)");
    rows.add("cu2cl_lanes_like", "", "$N_$T($0, $1, $2)");
    rows.add("cu2cl_lanes_if_alike", "", "$N_$T_$R($0, $1, $2, $3)", Effect::Stores);
    rows.add("cu2cl_lanes_add cu2cl_lanes_min cu2cl_lanes_max cu2cl_lanes_and cu2cl_lanes_or cu2cl_lanes_xor", "",
             "$N_$T($0, $1)");

    rows.add(
        "cu2cl_running_thread cu2cl_resume_point cu2cl_met_lanes cu2cl_met_votes cu2cl_met_values "
        "cu2cl_has_stalled cu2cl_dynamic_bytes cu2cl_running_block",
        "", "$N($0)");
    rows.add("cu2cl_next_thread cu2cl_next_turn cu2cl_next_swap cu2cl_take_stall", "", "$N($0)", Effect::Stores);
    rows.add("cu2cl_stall", "", "$N($0, $1)", Effect::Stores);
    rows.add("cu2cl_start_threads cu2cl_report_deadlock cu2cl_begin_turns", "", "$N($0, $1, $2)", Effect::Stores);
    rows.add("cu2cl_swap", "", "$N_$R($0, $1, $2)", Effect::Stores);
    rows.add("cu2cl_wait", "", "$N($0, $1, $2, $3, $4)", Effect::Stores);
}

}  // namespace cu2cl::builtins
