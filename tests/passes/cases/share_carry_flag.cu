// form: shared
// before: cu2cl_carry_flag()
// after: next(x[1], &carry)
__device__ unsigned next(unsigned a) { asm volatile("addc.u32 %0, %0, 0;" : "+r"(a)); return a; }
__global__ void increment(unsigned* x) {
    asm volatile("add.cc.u32 %0, %0, 1;" : "+r"(x[0]));
    x[1] = next(x[1]);
}
