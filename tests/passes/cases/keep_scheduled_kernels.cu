// form: cpu --target nvidia
// before: void timed(
// stays: void plain(
// writes: "left_out"
__global__ void timed(unsigned* out) { asm("mov.u32 %0, %%pm0;" : "=r"(*out)); }
__global__ void plain(int* out) { *out = 1; }
