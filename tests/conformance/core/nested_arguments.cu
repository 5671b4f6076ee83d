// Nested structs and arrays of pointers by value, changed by the kernel; aliased, null and out-of-range pointers;
// scalars of every width.
#include "support.h"

enum Mode : unsigned char { Copy, Negate = 200 };

struct Plane {
    bool used;
    short *data;
    int2 size;
};

struct Picture {
    char tag[3];
    Plane planes[3];
    struct {
        double gain;
        Mode mode;
        const int *tables[2][2];
    } how;
    float3 bias;
    long long *out;
};

struct Empty {};
struct Big { int values[300]; };

__device__ int sample(Plane plane, int x, int y) {
    plane.data += y * plane.size.x;
    return plane.used && plane.data ? plane.data[x % plane.size.x] : -1;
}

__device__ void advance(Picture *p, int by) {
    p->out += by;
    p->tag[by % 3] += by;
}

__global__ void blend(Picture p, Empty, const Big big) {
    int t = threadIdx.x;
    advance(&p, t);
    if (t & 1) {
        Plane first = p.planes[0];
        p.planes[0] = p.planes[1];
        p.planes[1] = first;
    }
    long long sum = 0;
    for (int k = 0; k < 3; k++) sum = sum * 100 + sample(p.planes[k], t, t % 2);
    const int *table = p.how.tables[t / 2 % 2][t % 2];
    sum += table ? table[t] : 7;
    if (p.how.mode == Negate) sum = -sum;
    *p.out = sum * p.how.gain + p.bias.z + p.tag[0] + 2 * p.tag[1] + 3 * p.tag[2] + big.values[299 - 9 * t];
}

__global__ void aliased(int *a, int *b, const int *c, int *optional, const int *begin, const int *end, int *one_based,
                        void *untyped, int (*rows)[4]) {
    int t = threadIdx.x;
    a[t] = 5;
    b[t] += a[t] * t;
    a[t] += c[t];
    if (optional != NULL) optional[t] = 1;
    int sum = 0;
    for (const int *p = begin; p != end; ++p) sum += *p;
    one_based[t + 1] = sum + (end - begin) * 1000 + (a == b) * 100000 + (begin < end) * 200000 + (a == begin) * 400000;
    ((unsigned char *)untyped)[t] = rows[t / 4][t % 4] + !optional;
}

__global__ void scalars(bool b, char c, signed char sc, unsigned char uc, short s, unsigned short us, Mode m, float f,
                        long l, size_t z, double d, unsigned long long u, char3 c3, float3 f3, dim3 shape, long long *out) {
    c += threadIdx.x;
    f *= 2;
    f3.y += threadIdx.x;
    long long all[] = {b, c, sc, uc, s, us, m, (long long)f, l, (long long)z, (long long)d, (long long)u, c3.z, (long long)f3.y, shape.y, shape.z};
    out[threadIdx.x] = all[threadIdx.x];
}

int main() {
    short *pixels = device_random<short>(64, 0, 99);
    int *table = device_random<int>(64, 0, 9);
    Picture p = {{1, 2, 3},
                 {{true, pixels, {8, 2}}, {true, pixels + 21, {5, 2}}, {false, nullptr, {1, 1}}},
                 {2.0, Negate, {{table, table + 3}, {nullptr, device_random<int>(32, 50, 59)}}},
                 {0, 0, 4},
                 device_zeros<long long>(32)};
    Big big;
    for (int &v : big.values) v = rnd(1000);
    blend<<<1, 32>>>(p, Empty(), big);
    report("blend", p.out, 32);
    p.how.mode = Copy;
    p.planes[2] = {true, pixels + 1, {3, 2}};
    blend<<<1, 32>>>(p, {}, big);
    p.how.gain = 0;  // The launch took a copy.
    report("again", p.out, 32);

    int *a = device_zeros<int>(8), *result = device_zeros<int>(8);
    unsigned char *bytes = device_zeros<unsigned char>(9);
    aliased<<<1, 8>>>(a, a, a, NULL, table + 60, table + 64, result - 1, bytes + 1, (int (*)[4])(table + 5));
    list("aliased", a, 8);
    list("range", result, 8);
    list("bytes", bytes, 9);

    scalars<<<1, 16>>>(7, 'a', -100, 250, -30000, 60000, Negate, 21, -(1l << 40), ~(size_t)0 >> 1, 1e15f, -2,
                       make_char3(1, 2, -3), make_float3(1, 2, 3), dim3(4, 5), p.out);
    list("scalars", p.out, 16);
    return finish();
}
