// Every atomic on every type, on global and shared memory, on members of structs and vectors, and their return values.
#include "support.h"

typedef unsigned long long u64;

struct Tally {
    unsigned short halves[2];
    int i[7];
    unsigned u[9];
    float2 centre;
    int3 box;
    float peak;
    double mass, least;
    long long s[2];
    u64 w[7];
};

__device__ Tally total;
__device__ unsigned tickets;

__host__ __device__ void reset(Tally *t) {
    memset(t, 0, sizeof *t);
    t->i[4] = t->box.x = -1;
    t->u[2] = t->u[4] = ~0u;
    t->w[1] = t->w[3] = ~0ull;
    t->least = 1e9;
}

__device__ void add_half(unsigned short *p, unsigned short v) {
    unsigned short seen = 0, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(p, assumed, (unsigned short)(assumed + v));
    } while (seen != assumed);
}

__device__ void min_double(double *p, double v) {
    u64 *bits = (u64 *)p, seen = atomicAdd(bits, 0ull), assumed;
    while (__longlong_as_double(seen) > v) {
        assumed = seen;
        seen = atomicCAS(bits, assumed, __double_as_longlong(v));
        if (seen == assumed) break;
    }
}

__device__ void count(Tally *t, int v) {
    unsigned u = v * 2654435761u;
    u64 w = v * 0x9e3779b97f4a7c15ull;
    add_half(&t->halves[v & 1], v);
    atomicAdd(&t->i[0], v), atomicSub(&t->i[1], v), atomicMin(&t->i[2], v), atomicMax(&t->i[3], v);
    atomicAnd(t->i + 4, ~(1 << (v & 14))), atomicOr(t->i + 5, 1 << (v & 29)), atomicXor(t->i + 6, v);
    atomicAdd(&t->u[0], u), atomicSub(&t->u[1], u), atomicMin(&t->u[2], u), atomicMax(&t->u[3], u);
    atomicAnd(&t->u[4], u | 0xfffff0f0u), atomicOr(&t->u[5], u & 0x80000101u), atomicXor(&t->u[6], u);
    atomicInc(&t->u[7], 10), atomicDec(&t->u[8], 6);
    atomicAdd(&t->centre.x, v * 0.5f), atomicAdd(&t->centre.y, 1);
    atomicMin(&t->box.x, v), atomicMax(&t->box.y, -v), atomicAdd(&t->box.z, 2);
    atomicMax((int *)&t->peak, __float_as_int(fabsf(v * 0.125f)));
    atomicAdd(&t->mass, v * 4294967296.25);
    min_double(&t->least, v / 8.0);
    atomicMin(&t->s[0], (long long)w), atomicMax(&t->s[1], (long long)w);
    atomicAdd(&t->w[0], w), atomicMin(&t->w[1], w), atomicMax(&t->w[2], w);
    atomicAnd(&t->w[3], w | 0x7ffffff0fffffff0ull), atomicOr(&t->w[4], w & 0x8000000100000001ull), atomicXor(&t->w[5], w);
    atomicAdd(&t->w[6], 0xffffffffull);
}

__global__ void tally(const int *in, Tally *blocks, int *taken, u64 *swapped) {
    __shared__ Tally mine;
    int v = in[blockIdx.x * blockDim.x + threadIdx.x];
    if (threadIdx.x == 0) reset(&mine);
    __syncthreads();
    count(&mine, v);
    count(&total, v);
    taken[atomicAdd(&tickets, 1)]++;
    atomicAdd(&swapped[1], atomicExch(&swapped[0], (u64)v << 30));
    __syncthreads();
    if (threadIdx.x == 0) blocks[blockIdx.x] = mine;
}

__global__ void old_values(int *i, unsigned *u, float *f, double *d, u64 *w, unsigned short *h, long long *out) {
    *out++ = atomicExch(i, -7), *out++ = atomicCAS(i, 1, 2), *out++ = atomicCAS(i, -7, 9), *out++ = atomicSub(i, 20);
    *out++ = atomicMax(i, -12), *out++ = atomicMin(i, -13), *out++ = atomicAdd_block(i, 5), *out++ = atomicAdd_system(i, 1);
    *out++ = atomicExch(u, 50u), *out++ = atomicInc(u, 7), *out++ = atomicDec(u, 7), *out++ = atomicDec(u, 3);
    *out++ = atomicInc(u, 3), *out++ = atomicMax(u, 0x80000000u), *out++ = atomicCAS(u, 0x80000000u, 4u), *out++ = *u;
    *out++ = atomicExch(f, 2.5f) * 4, *out++ = atomicAdd(f, -0.75f) * 4, *out++ = *f * 4;
    *out++ = atomicAdd(d, 1e15), *out++ = atomicAdd(d, 0.5) * 2, *out++ = *d * 2;
    *out++ = atomicExch(w, 1ull << 40), *out++ = atomicCAS(w, 0ull, 5ull), *out++ = atomicMax(w, 1ull << 41), *out++ = *w;
    *out++ = atomicCAS(h + 1, 3, 65535), *out++ = atomicCAS(h + 1, 3, 8), *out++ = h[0], *out++ = h[2];
}

static void print(const char *name, const Tally &t) {
    printf("%s halves %u %u\n int", name, t.halves[0], t.halves[1]);
    for (int v : t.i) printf(" %d", v);
    printf("\n unsigned");
    for (unsigned v : t.u) printf(" %x", v);
    printf("\n members %.1f %.1f %d %d %d %.3f", t.centre.x, t.centre.y, t.box.x, t.box.y, t.box.z, t.peak);
    printf("\n double %.2f %.3f\n wide %lld %lld", t.mass, t.least, t.s[0], t.s[1]);
    for (u64 v : t.w) printf(" %llx", v);
    printf("\n");
}

int main() {
    Tally t;
    reset(&t);
    cudaMemcpyToSymbol(total, &t, sizeof t);
    Tally *blocks = device_zeros<Tally>(3);
    int *taken = device_zeros<int>(144);
    u64 *swapped = device_zeros<u64>(2);
    tally<<<3, 48>>>(device_random<int>(144, -999, 999), blocks, taken, swapped);
    cudaMemcpyFromSymbol(&t, total, sizeof t);
    print("global", t);
    print("shared", download(blocks, 3)[2]);
    report("tickets", taken, 144);
    std::vector<u64> s = download(swapped, 2);
    printf("exchanged %llx\n", s[0] + s[1]);

    long long *out = device_zeros<long long>(30);
    old_values<<<1, 1>>>(device_random<int>(1, 3, 3), device_random<unsigned>(1, 3, 3), device_random<float>(1, 3, 3),
                         device_random<double>(1, 3, 3), device_random<u64>(1, 3, 3), device_random<unsigned short>(4, 3, 3), out);
    list("returned", out, 30);
    return finish();
}
