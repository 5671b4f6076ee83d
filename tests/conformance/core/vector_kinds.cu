// Vectors of one to four elements of every scalar: layout on both sides, make_*, members by address, and threads that
// write different members of one vector.
#include "support.h"

#define EACH(X) X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short) X(int, int) \
    X(uint, unsigned) X(long, long) X(ulong, unsigned long) X(longlong, long long) X(ulonglong, unsigned long long) \
    X(float, float) X(double, double)

#define DECLARE(v, T) struct v##_mix { char a; v##1 one; char b; v##2 two; char c; v##3 three[2]; char d; v##4 four; };
EACH(DECLARE)

#define MEMBER(v, T) v##_mix v##s;
struct All { EACH(MEMBER) };

#define LAYOUT(v, T) \
    *layout++ = sizeof(v##1) + 100 * sizeof(v##2) + 10000 * sizeof(v##3) + 1000000 * sizeof(v##4); \
    *layout++ = alignof(v##1) + 100 * alignof(v##2) + 10000 * alignof(v##3) + 1000000 * alignof(v##4); \
    *layout++ = sizeof(v##_mix);
__host__ __device__ void measure(int *layout) { EACH(LAYOUT) }

#define FILL(v, T) { \
    v##_mix *m = &all[t].v##s; \
    v##3 three = make_##v##3(t, 2 * t + 1, 100 - t), copy = three; \
    v##4 four = {(T)1, (T)t}; \
    four.w = copy.z--; \
    m->one = make_##v##1(t + 9); \
    m->two = make_##v##2(m->one.x, -1 + t * 3 + 1); \
    m->three[t & 1] = three; \
    m->three[~t & 1] = copy; \
    (&m->three[0].x)[t % 3] += 7; \
    m->four = t > 1 ? four : make_##v##4(4, 3, 2, 1); \
}
__global__ void fill(All *all, int *layout) {
    int t = threadIdx.x;
    EACH(FILL)
    if (t == 0) measure(layout);
}

__device__ void bump(float *p, float by) { *p += by; }

__global__ void members(float4 *f, uchar4 *c, int2 *i, double2 *d, uchar3 *rgb) {
    __shared__ short4 staged[8];
    int k = threadIdx.x / 4, part = threadIdx.x % 4, t = threadIdx.x;
    if (part == 0) f[k].x = t, c[k].x = t, i[k].x += t, staged[k].x = t, rgb[k].x = 255 - t;
    if (part == 1) f[k].y -= t, c[k].y = 2 * t, d[k].x = t, staged[k].y = -t, rgb[k].y++;
    if (part == 2) bump(&f[k].z, t), c[k].z |= 128, i[k].y--, staged[k].z = 3 * t;
    if (part == 3) f[k].w++, c[k].w = ~t, d[k].y = -t, staged[k].w = 4 * t, rgb[k].z = t;
    __syncthreads();
    short4 s = staged[7 - k];
    uint3 me = threadIdx;
    dim3 shape = blockDim;
    float4 own = make_float4(s.x, s.y, s.z, s.w);
    bump(&own.y, me.x + shape.x + shape.z);
    ((float *)&f[8 + k])[part] = ((float *)&own)[part];
}

#define PRINT(v, T) { \
    double sum = 0; \
    for (const All &a : h) { \
        const v##_mix &m = a.v##s; \
        T parts[] = {m.one.x, m.two.x, m.two.y, m.three[0].x, m.three[0].y, m.three[0].z, m.three[1].x, m.three[1].y, \
                     m.three[1].z, m.four.x, m.four.y, m.four.z, m.four.w}; \
        for (int k = 0; k < 13; k++) sum += (k + 1.0) * parts[k]; \
        sum += m.a + m.b + m.c + m.d; \
    } \
    printf("%s: sizes %d, alignments %d, struct %d, sum %.0f\n", #v, row[0], row[1], row[2], sum); \
    row += 3; \
}

int main() {
    All *all = device_zeros<All>(5);
    int *layout = device_zeros<int>(36);
    fill<<<1, 5>>>(all, layout);
    std::vector<All> h = download(all, 5);
    std::vector<int> on_device = download(layout, 36), on_host(36);
    measure(on_host.data());
    printf("host agrees %d, all %zu, wide %zu %zu\n", on_host == on_device, sizeof(All), alignof(double4_16a), alignof(long4_32a));
    const int *row = on_device.data();
    EACH(PRINT)

    float *f = device_random<float>(64, 0, 9);
    unsigned char *c = device_random<unsigned char>(32, 0, 99), *rgb = device_random<unsigned char>(25, 0, 99);
    int *i = device_random<int>(16, 0, 9);
    double *d = device_zeros<double>(16);
    members<<<1, 32>>>((float4 *)f, (uchar4 *)c, (int2 *)i, (double2 *)d, (uchar3 *)(rgb + 1));
    report("float4", f, 64);
    report("uchar4", c, 32);
    list("int2", i, 16);
    list("double2", d, 16);
    list("uchar3", rgb, 25);
    return finish();
}
