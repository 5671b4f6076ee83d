__global__ void carried(unsigned *p) {
    asm("add.cc.u32 %0, %0, 1;" : "+r"(p[0]));
    asm("{ .reg .u32 t; mov.u32 t, %smid; addc.u32 %0, t, 0; }" : "=r"(p[1]));  // error: shares a register or the carry flag
}

__global__ void named(unsigned *p) {
    asm(".reg .u32 place;");
    asm("mov.u32 place, %smid;");  // error: shares a register or the carry flag
}

__device__ const unsigned &lane() { return threadIdx.x; }  // error: has no address to return
__global__ void referred(unsigned *p) { *p = lane(); }
