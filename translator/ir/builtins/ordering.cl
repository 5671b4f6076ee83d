//@ CU2CL_MAY_ALIAS
// CUDA lets pointers to different types overlap. OpenCL C does so only for types with this attribute.
#define CU2CL_MAY_ALIAS __attribute__((may_alias))

//@ CU2CL_FENCE
// Orders this thread's accesses as other groups see them. On processors and GPUs, mem_fence does so within a group only.
#if defined(__NV_CL_C_VERSION)
#define CU2CL_FENCE(scope) asm volatile("membar." #scope ";" ::: "memory")
#elif defined(__x86_64__) || defined(__aarch64__) || defined(__powerpc64__) || defined(__riscv) || \
    defined(__AMDGCN__) || (defined(__INTEL_LLVM_COMPILER) && !defined(INTELFPGA_CL))
#define CU2CL_FENCE(scope) __atomic_thread_fence(__ATOMIC_SEQ_CST)
#else
#define CU2CL_FENCE(scope) mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

//@ cu2cl_threadfence
void cu2cl_threadfence(void) { CU2CL_FENCE(gl); }

//@ cu2cl_threadfence_system
void cu2cl_threadfence_system(void) { CU2CL_FENCE(sys); }

//@ cu2cl_threadfence_block
void cu2cl_threadfence_block(void) { CU2CL_FENCE(cta); }
