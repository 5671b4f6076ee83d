// Kernels in project headers and namespaces, macros that change meaning, and the user's own uses of OpenCL's names.
#include "support.h"
#include "project/filters.cuh"
#include "project/../project/filters.cuh"

#define LAUNCH(kernel, threads, ...) do { kernel<<<1, threads>>>(__VA_ARGS__); if (cudaPeekAtLastError()) return 1; } while (0)
#define CUDA(call) cuda##call

namespace sound {
__device__ int taps = 5;
__global__ void smooth(real *data) { data[threadIdx.x] += taps; }
}

struct half { int global, local; };
struct image2d_t { int sampler_t, read_only; half constant; };
typedef int float8;
typedef unsigned char uchar;
enum { CLK_LOCAL_MEM_FENCE = 70, FLT_RADIX_2, NAN_COUNT };

__device__ int get_global_id(int dimension) { return 1000 + dimension; }
__device__ int barrier(int event_t) { return event_t * 2; }
__device__ float dot(float2 a, float2 b) { return a.x * b.y - a.y * b.x; }
__device__ int select(int a, int b, int c) { return a * 100 + b * 10 + c; }
__device__ int mad24(int mix, int step) { return mix - step; }
__device__ __noinline__ int convert_int(float as_float);
__device__ int vload4[2] = {11, 22};

#define STEP 3
extern "C" __global__ void kernel(int *global, image2d_t pipe, float8 uniform) {
    __shared__ int local[4];
    int get_local_id = threadIdx.x, restrict = STEP, generic = blockIdx.x * blockDim.x + threadIdx.x;
    uchar uint16 = 250 + get_local_id * restrict;
    local[get_local_id] = barrier(generic) + CLK_LOCAL_MEM_FENCE;
    __syncthreads();
#undef STEP
#define STEP 40
    float pow = powf(2, get_local_id), sqrt = sqrtf(16), fabs = fabsf(-2), native_sin = 1;
    int popcount = __popc(uint16), clz = __clz(1), atomic_add = atomicAdd(global + 4 + generic, STEP), write_only = M_PI_F;
    global[generic] = local[3 - get_local_id] + get_global_id(0) + (int)dot(make_float2(1, 2), make_float2(3, 4)) + select(1, 2, 3) +
                      mad24(pipe.constant.global, pipe.read_only) + uniform + uint16 + convert_int(pow + sqrt + fabs + native_sin) +
                      popcount + clz + atomic_add + write_only + vload4[generic & 1] + TWICE(restrict) * STEP + NAN_COUNT;
}

__device__ int convert_int(float as_float) { return as_float * 10 + 0.5f; }

__global__ void where(int *line) {
#if 0
    this is not even code <<< >>>
#elif TILE > 4
    line[0] = __LINE__ / 10 * 10;  // A hybrid program gains an include above.
#endif
    line[1] = sizeof(__func__) + STEP;
}

int main() {
    real *in = device_random<real>(AREA, 0, 20), *out = device_zeros<real>(AREA);
    image::run_smooth(in, out);
    report("smooth", out, AREA);
    const int sharper[3] = {-1, 3, -1};
    CUDA(MemcpyToSymbol)(image::taps, sharper, sizeof sharper);
    image::run_smooth(in, out);
    LAUNCH(sound::smooth, TILE, out + 1);
    list("sharpen", out, 12);
    int *result = device_random<int>(8, 1, 9), cudaLike = 2;
    LAUNCH(kernel, 4, result, image2d_t{1, 2, {30, 4}}, cudaLike);
    list("names", result, 8);
    ::where<<<1, 1>>>(result);
    list("cudaMemcpy <<<in a string>>>", result, 2);
    return finish();
}
