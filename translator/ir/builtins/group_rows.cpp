// Operations in which the threads of a block or a warp take part together.
#include <fmt/core.h>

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
    rows.add("cu2cl_lock_step", "", "barrier(CLK_LOCAL_MEM_FENCE)", Effect::WarpBarrier);
    rows.add("cu2cl_has_warps", "", "false");
    rows.add("cu2cl_group_any", "", "cu2cl_group_any($0, $1)", Effect::BlockVote);

    // The parts of those, where one work-item runs a block. A barrier among them runs once for the block.
    rows.add("cu2cl_from_below cu2cl_from_above cu2cl_from_lane cu2cl_from_across", "", "$N_$T($0, $1, $2, $3)");
    rows.add("cu2cl_gather_ballots cu2cl_gather_count", "", "$N($0, $1)", Effect::Barrier);
    rows.add("cu2cl_threads_below", "", "$N($0, $1)");
    rows.add("cu2cl_whole_warps", "", "$N($0)");
    rows.add("cu2cl_block_size", "", "CU2CL_BLOCK_SIZE($0, $1)");
}

}  // namespace cu2cl::builtins
