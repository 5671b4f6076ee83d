// Every way to spell a launch: overloads, deduced templates, defaults, pointers, macros and spaced chevrons.
#include "support.h"

#define CONFIGURED(grid, block) <<<grid, block>>>
#define LAUNCH(kernel, ...) kernel<<<1, 4>>>(__VA_ARGS__)
#define TWICE(statement) do { statement; statement; } while (0)
#define CHECKED(call) cuda##call

namespace outer::inner {
enum class Mode : char { Add = 1, Scale };
__global__ void apply(int *v, Mode mode = Mode::Scale, float by = 2.5f) {
    v[threadIdx.x] = mode == Mode::Add ? v[threadIdx.x] + by : v[threadIdx.x] * by;
}
}  // namespace outer::inner

namespace {
__global__ void bump(int *v) { v[threadIdx.x] += 1; }
__global__ void bump(int *v, bool twice) { v[threadIdx.x] += twice ? 20 : 10; }
}  // namespace

extern "C" __global__ void __launch_bounds__(64) negate(int *__restrict__ v) { v[threadIdx.x] = -v[threadIdx.x]; }
static __global__ void scale(int *v, const int scale) { v[threadIdx.x] *= scale; }

template <int Step, class T> __global__ void shift(T *v, const T *by) { v[threadIdx.x] += Step * by[3 - threadIdx.x]; }
template <int Step, class T> static void run_shift(T *v) { shift<Step><<<1, 4>>>(v, v + 4); }
template <class T> static void never_used(T *v) { shift<9><<<1, 4>>>(v, v); }

struct Shape {
    dim3 grid() const { return dim3{1, 1}; }
    int threads = 4;
};

int main() {
    int *v = device_random<int>(8, 1, 9);
    short *w = device_random<short>(8, 1, 9);
    const Shape shape;
    outer::inner::apply<<<shape.grid(), shape.threads>>>(v);
    outer::inner::apply<<<1, 4, 0, 0>>>(v, outer::inner::Mode::Add);
    list("defaults", v, 4);
    bump<<<1, 4>>>(v);
    bump<<<1, 4>>>(v, 7);
    list("overloads", v, 4);
    negate << <1, 8 >> 1 >> > (v);
    scale CONFIGURED(1, 4)(v, 3);
    LAUNCH(scale, v, -1);
    TWICE((scale<<<1, 2>>>(v + 1, 2)));
    list("macros", v, 4);
    run_shift<1>(v), run_shift<2>(v), run_shift<3>(w);
    list("deduced", v, 4);
    list("deduced", w, 4);
    void (*table[])(int *) = {negate, bump};
    for (int i = 0; i < 2; i++) table[i]<<<1, 3>>>(v);
    if (v) (*table[0])<<<1, 1>>>(v); else negate<<<1, 1>>>(NULL);
    CHECKED(DeviceSynchronize)();
    list("pointers", v, 4);
#if defined(__CUDACC__) && defined(__NVCC__) && CUDART_VERSION >= 11000
    printf("the compiler's branches are taken\n");
#endif
    return finish();
}
