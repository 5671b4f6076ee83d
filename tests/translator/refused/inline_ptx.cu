__global__ void carry(unsigned *p) {
    asm("add.cc.u32 %0, %0, 1; addc.u32 %1, %1, 0;" : "+r"(p[0]), "+r"(p[1]));  // error: has no counterpart in portable OpenCL C
}
