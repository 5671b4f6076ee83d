// nvcc does not optimise by type. Each kernel writes memory as one type and reads it as another, by some route.
#include <new>

#include "../core/support.h"

struct Pair { int first, second; };
struct Triple { int a, b, c; };
struct Views { float* real; int* bits; };
struct Row { int cells[4]; };
union Word { float real; int bits; short halves[2]; };
typedef short Sample;

__device__ int counter;

__global__ void two_arguments(float* real, int* bits, int* out) {
    int t = threadIdx.x;
    bits[t] = 0;
    real[t] = 1.0f + t;
    out[t] = bits[t];
}

__global__ void widths(long long* wide, Sample* narrow, bool* flag, long long* out) {
    wide[0] = 0;
    narrow[1] = 3;
    flag[4] = true;
    out[0] = wide[0];
}

__global__ void two_structs(Pair* pair, Triple* triple, Pair* out) {
    pair->first = 1;
    triple->b = 2;
    out->first = pair->first;
}

__global__ void inside_struct(Views views, int* out) {
    views.bits[0] = 0;
    views.real[0] = 2.0f;
    out[0] = views.bits[0];
}

__global__ void from_memory(const Views* views, int* out) {
    int* bits = views->bits;
    float* real = views->real;
    *bits = 0;
    *real = 3.0f;
    out[0] = *bits;
}

__global__ void symbol_and_argument(float* real, int* out) {
    counter = 0;
    *real = 4.0f;
    out[0] = counter;
}

__global__ void member_arithmetic(Row* row, float* real, float* out, int at) {
    real[1] = 1.0f;
    *(row->cells + at) = 0x40a00000;
    out[0] = real[1];
}

__global__ void lane_and_scalar(float2* vectors, int* bits, int* out) {
    bits[1] = 0;
    vectors[0].y = 6.0f;
    out[0] = bits[1];
}

__global__ void restrict_and_cast(float* __restrict__ real, int* __restrict__ out, int at) {
    int* bits = (int*)(real + at);
    *bits = 0;
    real[0] = 7.0f;
    out[0] = *bits;
}

__device__ int overwrite(int* bits, float* real, float value) {
    *bits = 0;
    *real = value;
    return *bits;
}

__device__ int through_views(const Views& views, float value) { return overwrite(views.bits, views.real, value); }

__global__ void private_memory(int* out, int at) {
    Word words[2];
    out[0] = overwrite(&words[at].bits, &words[0].real, 8.0f);
    float reals[2];
    void* opaque = reals + at;
    out[1] = through_views({reals, static_cast<int*>(opaque)}, 9.0f);
    words[0].bits = 0;
    *(words[at].halves + 1) = 5;
    out[2] = words[0].bits;
    Pair* pair = new (words + at) Pair{0, 0};
    out[3] = overwrite(&pair->second, (float*)words + 1, 10.0f);
}

extern __shared__ float shared_reals[];
extern __shared__ int shared_bits[];

__global__ void shared_memory(int* out, int at) {
    shared_bits[at] = 0;
    shared_reals[0] = 11.0f;
    out[0] = shared_bits[at];
    __shared__ Word words[2];
    out[1] = overwrite(&words[at].bits, &words[0].real, 12.0f);
}

int main() {
    char* memory = device_zeros<char>(256);
    int* out = device_zeros<int>(8);
    float* real = (float*)memory;
    int* bits = (int*)memory;
    two_arguments<<<1, 4>>>(real, bits, out);
    list("two arguments", out, 4);
    widths<<<1, 1>>>((long long*)memory, (Sample*)memory, (bool*)memory, (long long*)out);
    list("widths", (long long*)out, 1);
    two_structs<<<1, 1>>>((Pair*)(bits + 1), (Triple*)bits, (Pair*)out);
    list("two structs", out, 1);
    inside_struct<<<1, 1>>>({real, bits}, out);
    list("inside a struct", out, 1);
    from_memory<<<1, 1>>>(upload(std::vector<Views>{{real, bits}}), out);
    list("from memory", out, 1);
    void* symbol;
    cudaGetSymbolAddress(&symbol, counter);
    symbol_and_argument<<<1, 1>>>((float*)symbol, out);
    list("a symbol", out, 1);
    member_arithmetic<<<1, 1>>>((Row*)memory, real, (float*)out, 1);
    list("arithmetic on a member", out, 1);
    lane_and_scalar<<<1, 1>>>((float2*)memory, bits, out);
    list("a lane", out, 1);
    restrict_and_cast<<<1, 1>>>(real, out, 0);
    list("restrict", out, 1);
    private_memory<<<1, 1>>>(out, 0);
    list("private memory", out, 4);
    shared_memory<<<1, 1, 16>>>(out, 0);
    list("shared memory", out, 2);
    return finish();
}
