//@ cu2cl_thread_rank +thread
uint cu2cl_thread_rank(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

//@ cu2cl_group_count
// How many of the threads that take part have a nonzero value. The whole group calls it.
int cu2cl_group_count(int value, bool takes_part, __local uint* votes) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (cu2cl_thread_rank() == 0) *votes = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (takes_part && value) atomic_inc(votes);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return *votes;
}

//@ cu2cl_group_any
bool cu2cl_group_any(bool takes_part, __local uint* votes) { return cu2cl_group_count(1, takes_part, votes) != 0; }

//@ CU2CL_LOCK_STEP
// Here lanes race, and on a GPU win because they move in step. A device that looks for races must still see them.
#ifdef CU2CL_SHOW_RACES
#define CU2CL_LOCK_STEP() (void)0
#else
#define CU2CL_LOCK_STEP() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif
