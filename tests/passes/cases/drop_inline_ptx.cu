// form: portable --target nvidia
// before: cu2cl_asm_
// after: only the nvidia form can run it
__global__ void which(unsigned* out) { asm("mov.u32 %0, %%smid;" : "=r"(*out)); }
