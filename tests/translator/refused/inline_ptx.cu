__global__ void place(unsigned *p) {
    asm("mov.u32 %0, %smid;" : "=r"(*p));  // error: has no counterpart in portable OpenCL C
}
