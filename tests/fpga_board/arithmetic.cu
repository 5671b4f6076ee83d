// What a board lacks and the emulator has, against the host's IEEE arithmetic.
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>

constexpr int count = 1 << 15;

struct Results {
    float quotient[4], reciprocal[4], root[4];
};

__global__ void rounded(const float* a, const float* b, Results* results) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = a[i], y = b[i];
    results[i] = {{__fdiv_rn(x, y), __fdiv_rz(x, y), __fdiv_ru(x, y), __fdiv_rd(x, y)},
                  {__frcp_rn(x), __frcp_rz(x), __frcp_ru(x), __frcp_rd(x)},
                  {__fsqrt_rn(x), __fsqrt_rz(x), __fsqrt_ru(x), __fsqrt_rd(x)}};
}

struct Totals {
    unsigned long long sum, bits, last;
    long long least;
    double halves;
};

__global__ void accumulate(Totals* totals) {
    unsigned long long i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&totals->sum, i << 31);
    atomicOr(&totals->bits, 1ULL << i % 63);
    atomicMax(&totals->last, i << 40);
    atomicMin(&totals->least, -(long long)(i << 33));
    atomicAdd(&totals->halves, 0.5);
}

/// Often denormal, short, zero or infinite.
float any_float(std::mt19937& random) {
    const unsigned masks[] = {~0U, ~0U, 0x807fffff, 0xfff00000, 0x8000000f, 0xff800000};
    const unsigned bits = random() & masks[random() % 6];
    float value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

bool same(float a, float b) { return std::isnan(a) ? std::isnan(b) : std::memcmp(&a, &b, sizeof a) == 0; }

int wrong_roundings() {
    float *a, *b;
    Results* results;
    cudaMallocManaged(&a, count * sizeof *a);
    cudaMallocManaged(&b, count * sizeof *b);
    cudaMallocManaged(&results, count * sizeof *results);
    std::mt19937 random(1);
    for (int i = 0; i < count; i++) a[i] = any_float(random), b[i] = any_float(random);
    rounded<<<count / 128, 128>>>(a, b, results);
    cudaDeviceSynchronize();
    const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    int wrong = 0;
    for (int mode = 0; mode < 4; mode++) {
        std::fesetround(modes[mode]);
        for (int i = 0; i < count; i++) {
            volatile float x = a[i], y = b[i], quotient = x / y, reciprocal = 1 / x, root = std::sqrt(x);
            wrong += !same(quotient, results[i].quotient[mode]) + !same(reciprocal, results[i].reciprocal[mode]) +
                     !same(root, results[i].root[mode]);
        }
    }
    std::fesetround(FE_TONEAREST);
    return wrong;
}

bool totals_are_right() {
    Totals* totals;
    cudaMallocManaged(&totals, sizeof *totals);
    *totals = {};
    cudaStream_t streams[2];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    for (cudaStream_t stream : streams) accumulate<<<count / 128, 128, 0, stream>>>(totals);
    cudaDeviceSynchronize();
    const long long top = count - 1;
    return totals->sum == (unsigned long long)top * count << 31 && totals->bits == ~0ULL >> 1 &&
           totals->last == (unsigned long long)top << 40 && totals->least == -(top << 33) && totals->halves == count;
}

int main() {
    const int wrong = wrong_roundings();
    const bool totals = totals_are_right();
    std::printf("%d wrong roundings; the totals are %s\n", wrong, totals ? "right" : "wrong");
    return wrong == 0 && totals && cudaGetLastError() == cudaSuccess ? 0 : 1;
}
