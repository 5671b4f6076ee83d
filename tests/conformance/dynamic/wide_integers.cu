// Every operator and conversion of __int128, for each pair of some hard values.
#include "../core/support.h"

typedef unsigned __int128 u128;
typedef __int128 i128;

constexpr u128 modulus = ((u128)1 << 100) + 277;
__device__ i128 offset = -((i128)3 << 70);
struct Record { char tag; i128 value; };

template <class T> __device__ void operate(T a, T b, u128 *out) {
    const int count = (unsigned)b % 128;
    const bool divides = b != 0 && b != (T)-1;
    *out++ = (u128)a + b;
    *out++ = (u128)a - b;
    *out++ = (u128)a * b;
    *out++ = divides ? a / b : 0;
    *out++ = divides ? a % b : 0;
    *out++ = (a & b) ^ (~a | +b) ^ -(u128)a;
    *out++ = (u128)a << count;
    *out++ = a >> (b & 127);
    *out++ = (a < b) | (a <= b) << 1 | (a > b) << 2 | (a >= b) << 3 | (a == b) << 4 | (a != b) << 5 | !a << 6 | (a && b) << 7;
    *out++ = (T)(signed char)a + (unsigned short)b + (int)a * (T)(unsigned)b + (long long)b + (bool)a;
    *out++ = (u128)__double_as_longlong((double)a) << 32 | __float_as_uint((float)a);
    *out++ = (u128)(T)((double)a / 3) ^ (u128)(T)((float)(b >> 2));
}

__global__ void pairs(const u128 *values, int count, u128 *out) {
    const u128 a = values[blockIdx.x], b = values[threadIdx.x];
    out += 24 * (blockIdx.x * count + threadIdx.x);
    operate<u128>(a, b, out);
    operate<i128>(a, b, out + 12);
}

__global__ void updates(i128 start, Record record, const int *table, i128 *out) {
    __shared__ u128 shared[4];
    u128 power = 1;
    for (int i = 0; i < 90 + threadIdx.x; i++) power = power * 3 % modulus;
    shared[threadIdx.x] = power;
    __syncthreads();
    i128 *own = out + 6 * threadIdx.x, x = start;
    x += record.value, x -= 5, x *= -3, x /= 7, x <<= 2, x >>= 1, x |= 8, x &= ~(i128)1, x ^= threadIdx.x;
    *own++ = x++;
    *own++ = --x + offset;
    *own++ = shared[3 - threadIdx.x];
    (*own++)--;
    long long narrow = 1000;
    narrow += x % 1000;
    narrow <<= x & 3;
    double real = 0.5;
    real += (i128)1 << 40;
    x %= 1000003;
    x *= 1.5;
    *own++ = narrow + table[power % 4] + *(table + (power & 1)) + (1 << (power & 7));
    *own = x + (i128)real + sizeof(i128) + alignof(Record);
}

int main() {
    const u128 one = 1, pattern = (u128)0x9e3779b97f4a7c15 << 64 | 0xf39cc0605cedc834;
    const std::vector<u128> values = {0, 1, 7, 64, 127, ~(u128)0, -(u128)10, one << 63, one << 64, (one << 64) - 1,
                                      one << 127, (one << 127) - 1, pattern, pattern >> 1, pattern >> 37, pattern >> 70,
                                      (one << 90) + (one << 37), (one << 90) + (one << 37) + 1, (one << 90) + (one << 66) + 1,
                                      -(pattern >> 50)};
    const int count = values.size();
    u128 *out = device_zeros<u128>(24 * count * count);
    pairs<<<count, count>>>(upload(values), count, out);
    const std::vector<u128> results = download(out, 24 * count * count);
    for (int operation = 0; operation < 24; operation++) {
        std::vector<u128> own;
        for (int i = 0; i < count * count; i++) own.push_back(results[24 * i + operation]);
        printf("%s %d: %08x\n", operation < 12 ? "unsigned" : "signed", operation % 12, digest(own.data(), 16 * own.size()));
    }
    i128 *updated = device_zeros<i128>(24);
    updates<<<1, 4>>>(pattern >> 9, Record{'r', -(i128)(pattern >> 20)}, upload(std::vector<int>{2, 3, 5, 7}), updated);
    for (u128 value : download(updated, 24))
        printf("%016llx%016llx\n", (unsigned long long)(value >> 64), (unsigned long long)value);
    return finish();
}
