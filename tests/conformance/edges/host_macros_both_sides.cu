// flags: -O2 -Xcompiler -msse4.2,-fopenmp,-funsigned-char -DREAL=double -DWIDTH=3 --extended-lambda -gencode arch=compute_80,code=sm_90 -gencode arch=compute_75,code=sm_75
// nvcc preprocesses both sides with the host compiler and its flags, and adds macros of its own.
#include <cfloat>
#include <climits>
#include <cstdint>
#include "../core/support.h"

#if __CUDACC__
#define BOTH __host__ __device__
#endif
#if !defined(__CUDACC__) || !__NVCC__ || __CUDACC_VER_MAJOR__ < 12 || CUDART_VERSION < 12000
#error "not as under nvcc"
#endif
#if __has_include("../core/support.h") && __has_include(<cuda_runtime.h>)
#define FOUND 1
#else
#define FOUND 0
#endif
#ifdef __SSE4_2__
#define LANES 6
#else
#define LANES 2
#endif

struct Packet { REAL v[LANES][WIDTH]; };
constexpr int facts = 16;

BOTH void look(int *seen) {
#if __GNUC__ >= 5 || defined(__clang__)
    seen[0] = 1;
#endif
#ifdef __OPTIMIZE__
    seen[1] = 1;
#endif
#ifdef __NO_INLINE__
    seen[2] = 1;
#endif
#if defined(_OPENMP) && _OPENMP >= 201511
    seen[3] = 1;
#endif
#if defined(__CUDA__) || defined(__NVPTX__) || defined(__llvm__) != defined(__clang__)
    seen[4] = 1;
#endif
#ifdef __CUDACC_EXTENDED_LAMBDA__
    seen[5] = 1;
#endif
#if defined(__CUDACC_RDC__) || defined(__FAST_MATH__) || defined(NDEBUG)
    seen[6] = 1;
#endif
    const int list[] = {__CUDA_ARCH_LIST__};
    seen[7] = list[0];
    seen[8] = list[1];
    seen[9] = sizeof(Packet);
    seen[10] = CHAR_MAX;
    seen[11] = (char)(200 + seen[4]);
    seen[12] = FOUND;
    seen[13] = DBL_MAX > FLT_MAX && INT64_C(1) << 40 > INT_MAX;
    seen[14] = __CUDACC_VER_MAJOR__;
#ifdef __CUDA_ARCH__
    seen[15] = __CUDA_ARCH__;
#endif
}

__global__ void on_device(int *seen) { look(seen); }

int main() {
    int host[facts] = {};
    look(host);
    printf("host:");
    for (int fact : host) printf(" %d", fact);
    printf("\n");
    int *device = device_zeros<int>(facts);
    on_device<<<1, 1>>>(device);
    list("device", device, facts);
    return finish();
}
