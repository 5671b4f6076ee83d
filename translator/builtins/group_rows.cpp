// Operations in which the threads of a block or a warp take part together.
#include <fmt/core.h>

#include "builtins/table.hpp"

namespace cu2cl::builtins {

void add_group_rows(Rows& rows) {
    rows.topic("Synchronisation");
    // CUDA's barrier orders global memory too.
    rows.add("__syncthreads", "", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)", Effect::Barrier);
    rows.add("__syncthreads_count", "", "cu2cl_group_count($0, $1, $2)", Effect::BlockVote);
    rows.add("__syncthreads_or", "", "cu2cl_group_count($0, $1, $2) != 0", Effect::BlockVote);
    rows.add("__syncthreads_and", "", "cu2cl_group_count(!$0, $1, $2) == 0", Effect::BlockVote);

    rows.topic("");
    rows.add("cu2cl_lock_step", "", "barrier(CLK_LOCAL_MEM_FENCE)", Effect::WarpBarrier);
    rows.add("cu2cl_group_any", "", "cu2cl_group_any($0, $1)", Effect::BlockVote);
}

}  // namespace cu2cl::builtins
