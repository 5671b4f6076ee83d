// What nvcc declares without an include, and Clang does not. It is only ever parsed.
#pragma clang system_header

#include <ctype.h>
#include <math.h>
#include <time.h>

#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 88

#define CU2CL_MIXED(Result, A, B) \
    __host__ Result min(A, B);    \
    __host__ Result max(A, B);
#define CU2CL_SIGNED_AND_UNSIGNED(T)                \
    CU2CL_MIXED(T, T, T)                            \
    CU2CL_MIXED(unsigned T, unsigned T, unsigned T) \
    CU2CL_MIXED(unsigned T, T, unsigned T)          \
    CU2CL_MIXED(unsigned T, unsigned T, T)
CU2CL_SIGNED_AND_UNSIGNED(int)
CU2CL_SIGNED_AND_UNSIGNED(long)
CU2CL_SIGNED_AND_UNSIGNED(long long)
CU2CL_MIXED(float, float, float)
CU2CL_MIXED(double, double, double)
CU2CL_MIXED(double, float, double)
CU2CL_MIXED(double, double, float)
#undef CU2CL_SIGNED_AND_UNSIGNED
#undef CU2CL_MIXED

__host__ unsigned umin(unsigned, unsigned);
__host__ unsigned umax(unsigned, unsigned);
__host__ long long llmin(long long, long long);
__host__ long long llmax(long long, long long);
__host__ unsigned long long ullmin(unsigned long long, unsigned long long);
__host__ unsigned long long ullmax(unsigned long long, unsigned long long);

__device__ float __tanhf(float);
template <class T>
__device__ void __stcg(T*, __remove_cv(T));

// Clang declares these only for newer architectures than the one it parses for.
#define CU2CL_REDUCE(name, T) __device__ T __reduce_##name##_sync(unsigned, T);
CU2CL_REDUCE(add, int)
CU2CL_REDUCE(min, int)
CU2CL_REDUCE(max, int)
CU2CL_REDUCE(add, unsigned)
CU2CL_REDUCE(min, unsigned)
CU2CL_REDUCE(max, unsigned)
CU2CL_REDUCE(and, unsigned)
CU2CL_REDUCE(or, unsigned)
CU2CL_REDUCE(xor, unsigned)
#undef CU2CL_REDUCE

// Gone from CUDA 12 or 13, and still in the programs that get ported.
extern "C" cudaError_t cudaThreadSynchronize();
extern "C" cudaError_t cudaThreadExit();
