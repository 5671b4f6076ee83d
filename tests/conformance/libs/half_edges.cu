// Every half and bfloat16 bit pattern through conversions, arithmetic and comparisons, on the device and on the host.
// What becomes of a NaN's payload differs between GPUs, and is left out.
#include <cstdio>
#include <vector>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr int patterns = 65536;

__host__ __device__ unsigned mix(unsigned x) {
    x = (x ^ x >> 16) * 0x45d9f3bu;
    x = (x ^ x >> 16) * 0x45d9f3bu;
    return x ^ x >> 16;
}

// Often an equal, opposite, near or special value, since those are where rounding goes wrong.
__host__ __device__ unsigned short partner(unsigned i, unsigned salt, unsigned infinity) {
    unsigned r = mix(i + salt), sign = r & 0x8000;
    switch (r >> 28) {
    case 0: return i ^ sign;
    case 1: return sign;
    case 2: return infinity | sign;
    case 3: return 0x7FFF | sign;
    case 4: return (r & 3) | sign;
    case 5: case 6: case 7: return (i + (r & 0x1FF) - 0x100) ^ sign;
    default: return r;
    }
}

union Word {
    unsigned bits;
    float real;
};

#define FORMAT(Name, T, T2, word, infinity)                                                                       \
    struct Name {                                                                                                 \
        __host__ __device__ static unsigned bits(T a) { return __##word##_as_ushort(a); }                         \
        __host__ __device__ static unsigned bits(T2 a) { return bits(a.x) | bits(a.y) << 16; }                    \
        __host__ __device__ static unsigned fold(long long a) { return unsigned(a) * 3 + unsigned(a >> 32); }     \
        template <class Put> __host__ __device__ static void anywhere(unsigned i, Put put) {                      \
            T a = __ushort_as_##word(i), b = __ushort_as_##word(partner(i, 1 << 20, infinity));                   \
            Word near, any{mix(i)};                                                                               \
            near.real = __hisnan(a) ? 0 : __##word##2float(a);                                                    \
            put("to float", near.bits);                                                                           \
            near.bits += (infinity == 0x7C00 ? 0x1000 : 0x8000) + mix(i) % 3 - 1;                                 \
            put("from float", bits(__float2##word(near.real)) | bits(__float2##word##_rn(any.real)) << 16);       \
            put("rz", bits(__float2##word##_rz(near.real)) | bits(__float2##word##_rz(any.real)) << 16);          \
            put("rd", bits(__float2##word##_rd(near.real)) | bits(__float2##word##_rd(any.real)) << 16);          \
            put("ru", bits(__float2##word##_ru(near.real)) | bits(__float2##word##_ru(any.real)) << 16);          \
            double wide = near.real * (1 + (int(mix(~i) % 3) - 1) * 0x1p-40);                                     \
            put("from double", wide == wide ? bits(__double2##word(wide)) : 0);                                   \
            long long whole = ((long long)(short)i << mix(i) % 47) + int(mix(~i) % 3) - 1;                        \
            put("from integers", bits(T(whole)) ^ bits(T(int(whole))) << 8 ^ bits(T(unsigned(whole))) << 16);     \
            put("to integers", int(a) ^ unsigned(a) << 3 ^ short(a) * 5 ^ fold((long long)a) ^ bool(a));          \
            put("add", bits(a + b));                                                                              \
            put("subtract", bits(a - b));                                                                         \
            put("multiply", bits(a * b));                                                                         \
            put("divide", bits(a / b));                                                                           \
            put("saturate", bits(__hadd_sat(a, b)) | bits(__hmul_sat(a, b)) << 16);                               \
            put("sign", __hisnan(a) ? 0 : bits(-a) | bits(__habs(a)) << 16);                                      \
            put("min and max", bits(__hmin(a, b)) | bits(__hmax(a, b)) << 16);                                    \
            put("with NaN", bits(__hmin_nan(a, b)) | bits(__hmax_nan(a, b)) << 16);                               \
            put("compare", (a == b) | (a != b) << 1 | (a < b) << 2 | (a >= b) << 3 | __hne(a, b) << 4 |           \
                               __hequ(a, b) << 5 | __hleu(a, b) << 6 | __hgtu(a, b) << 7 | (__hisinf(a) + 1) << 8); \
            T2 p(a, b), q = __lowhigh2highlow(p);                                                                 \
            put("pairs", bits(p * q) + 3 * bits(__hsub2(p, q)) + 5 * bits(__hlt2(p, q)) + 7 * __hgeu2_mask(p, q) + \
                             (p != q) + 2 * (p == q));                                                            \
        }                                                                                                         \
        template <class Put> __device__ static void on_device(unsigned i, Put put) {                              \
            T a = __ushort_as_##word(i), b = __ushort_as_##word(partner(i, 1 << 20, infinity));                   \
            T c = mix(i) % 4 ? __ushort_as_##word(partner(i, 2 << 20, infinity)) : -__hmul_rn(a, b);              \
            put("fma", bits(__hfma(a, b, c)));                                                                    \
            put("fma clamped", bits(__hfma_sat(a, b, c)) | bits(__hfma_relu(a, b, c)) << 16);                     \
            put("complex", bits(__hcmadd(T2(a, b), T2(c, a), T2(b, c))));                                         \
            put("whole", bits(hrint(a)) ^ bits(hfloor(a)) << 5 ^ bits(hceil(a)) << 11 ^ bits(htrunc(a)) << 16);   \
            put("root", bits(hsqrt(a)) | bits(hrcp(a)) << 16);                                                    \
            put("to int", __##word##2int_rn(a) + 3 * __##word##2uint_ru(a) + 5 * __##word##2short_rd(a) +         \
                              7 * __##word##2ushort_rn(a) + fold(__##word##2ull_rd(a)));                          \
            int whole = int(mix(i)) >> i % 24;                                                                    \
            put("directed int", bits(__int2##word##_rz(whole)) ^ bits(__int2##word##_rd(whole)) << 8 ^            \
                                    bits(__ull2##word##_ru(whole)) << 16);                                        \
        }                                                                                                         \
    };
FORMAT(Half, __half, __half2, half, 0x7C00)
FORMAT(Brain, __nv_bfloat16, __nv_bfloat162, bfloat16, 0x7F80)

struct Rows {
    unsigned* next;
    __host__ __device__ void operator()(const char*, unsigned value) {
        *next = value;
        next += patterns;
    }
};

constexpr int shared_rows = 18, device_rows = 7;

template <class Format> __global__ void sweep(unsigned* out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    Format::anywhere(i, Rows{out + i});
    Format::on_device(i, Rows{out + i + shared_rows * patterns});
}

static unsigned long long hash(const unsigned* row) {
    unsigned long long sum = 0;
    for (int i = 0; i < patterns; i++) sum = sum * 1099511628211ull + row[i] + 1;
    return sum;
}

struct Names {
    std::vector<const char*>* names;
    __host__ __device__ void operator()(const char* name, unsigned) {
#ifndef __CUDA_ARCH__
        names->push_back(name);
#endif
    }
};

template <class Format> static void report(const char* format) {
    std::vector<unsigned> device((shared_rows + device_rows) * patterns), host(shared_rows * patterns);
    unsigned* out;
    cudaMalloc(&out, device.size() * sizeof(unsigned));
    sweep<Format><<<patterns / 128, 128>>>(out);
    cudaMemcpy(device.data(), out, device.size() * sizeof(unsigned), cudaMemcpyDeviceToHost);
    for (unsigned i = 0; i < patterns; i++) Format::anywhere(i, Rows{&host[i]});
    std::vector<const char*> names;
    Format::anywhere(0, Names{&names});
    names.insert(names.end(), {"fma", "fma clamped", "complex", "whole", "root", "to int", "directed int"});
    for (int row = 0; row < shared_rows + device_rows; row++) {
        printf("%s %s: %016llx", format, names[row], hash(&device[row * patterns]));
        if (row < shared_rows) printf(", host %016llx", hash(&host[row * patterns]));
        printf("\n");
    }
    cudaFree(out);
}

// Whole numbers, so that the order of the additions does not matter.
__global__ void together(half* sums, half2* pair, nv_bfloat16* brain, const half* in) {
    __shared__ half tile[64];
    tile[threadIdx.x] = __ldg(in + threadIdx.x);
    __syncthreads();
    half v = tile[63 - threadIdx.x];
    v += __shfl_xor_sync(~0u, v, 1);
    half2 both = __shfl_down_sync(~0u, make_half2(v, 1), 2);
    atomicAdd(&sums[threadIdx.x % 3], v++);
    atomicAdd(pair, both);
    atomicAdd(&brain[1], __float2bfloat16(v > half(8.0f)));
}

int main() {
    report<Half>("half");
    report<Brain>("bfloat16");

    struct {
        half2 pair;
        nv_bfloat16 brain[2];
        half sums[4], in[64];
    } h{}, *d;
    for (int i = 0; i < 64; i++) h.in[i] = i % 7;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, &h, sizeof h, cudaMemcpyHostToDevice);
    together<<<1, 64>>>(d->sums, &d->pair, d->brain, d->in);
    cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("sums %g %g %g %g, pair %g %g, brain %g %g\n", float(h.sums[0]), float(h.sums[1]), float(h.sums[2]),
           float(h.sums[3]), __low2float(h.pair), __high2float(h.pair), float(h.brain[0]), float(h.brain[1]));
    return cudaGetLastError() != cudaSuccess;
}
