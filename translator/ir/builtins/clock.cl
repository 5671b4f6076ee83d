//@ cu2cl_clock
// Cycles. A device that shows none counts its readings instead, at fewer cycles than one takes: no wait is cut short.
ulong cu2cl_clock(__global uint* log_words) {
#ifdef __x86_64__
    return __builtin_readcyclecounter();
#else
    return 16 * (ulong)atomic_inc(log_words + 3);
#endif
}

//@ cu2cl_ptx_$M M=clock64,globaltimer
ulong cu2cl_ptx_$M(__global uint* log_words) {
    ulong now;
    asm volatile("mov.u64 %0, %%$M;" : "=l"(now) : : "memory");
    return now;
}

//@ cu2cl_ptx_sleep
void cu2cl_ptx_sleep(uint nanoseconds) { asm volatile("nanosleep.u32 %0;" : : "r"(nanoseconds)); }
