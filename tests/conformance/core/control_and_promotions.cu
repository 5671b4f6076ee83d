// Enums, switch, goto, odd loops, static tables in functions, literals, and C's promotions and side effects.
#include <climits>
#include "support.h"

enum Op { Push, Add, Times = 5, Jump, Stop = -1 };
enum class Sign : short { Minus = -300, Plus = 300 };
typedef enum { Low = 1 << 0, High = 1u << 31 } Bits;
enum { Depth = 4 };
static const int base = 3;
constexpr float third = 1.0f / base;
const long long big = 1ll << 40;

__device__ int interpret(int v) {
    static const Op program[] = {Push, Add, Push, Times, Jump, Stop};
    int stack[Depth] = {v}, top = 0, pc = 0, jumps = 0;
next:
    switch (Op op = program[pc++]) {
    case Push: stack[++top] = pc + op; goto next;
    case Times: stack[top - 1] *= 2;  // and then add
    case Add: top--, stack[top] += stack[top + 1]; goto next;
    default: break;
    case Jump: {
        if (++jumps < v % base) pc = 0;
        goto next;
    }
    }
    return stack[0];
}

__device__ int search(int v) {
    int i, j, found = -1;
    for (i = 0, j = 9; i < j; i++, j--)
        for (int k = 0; k < 5; k++) {
            switch ((i + k + v) % 4) {
            case 0: continue;
            case 1: if (k > 2) break; else found--;
            case 2: if (i * k == v % 7) goto done;
            }
            found -= 10;
        }
    return found;
done:
    return i * 100 + j;
}

__device__ int unrolled(int count) {
    int sum = 0, n = (count + 2) / 3;
    switch (count % 3) {
    case 0: do { sum += 1;
    case 2: sum += 10;
    case 1: sum += 100;
            } while (--n > 0);
    }
    return sum;
}

static __device__ unsigned counter = 40;
__device__ int calls() { return atomicAdd(&counter, 1) >= 40; }

__global__ void evaluate(const int *in, long long *results) {
    int t = threadIdx.x, v = in[t], k = 0, grid[2][3] = {{1, 2}, {v}};
    long long *out = results + t;
#define PUT(value) (*out = (value), out += blockDim.x)
    PUT(interpret(v));
    PUT(search(v));
    PUT(unrolled(v % 11 + 1) + calls());
    Sign sign = v & 1 ? Sign::Minus : Sign::Plus;
    PUT((int)sign + (Bits)(High | (v & Low)) + sizeof sign + sizeof('a') + sizeof(v > 1) + sizeof(long long) + sizeof "abc");
    unsigned char uc = v;
    signed char sc = v;
    short s = v * 300;
    uc += 200, sc >>= 1, s *= 3, uc <<= 1;
    PUT(uc + sc * 1000 + s * 1000000ll + (~uc < 0) + (uc << 9));
    PUT((threadIdx.x - 4 < 100) + 2 * (-v < 1u) + 4 * (-v < 1l) + 8 * (t - 4 < 0) + (threadIdx.x - 5) / 2 * 16ll);
    PUT(-v / 7 * 100 + -v % 7 + (-v >> 2) * 10000 + (big + v) / -3 + (1ull << v % 64) % 1000003);
    bool flag = v & 6, any = 0.25f * (v % 2), *where = &flag;
    flag += 2, any ^= true, *where &= v > 60;
    PUT(flag + any * 2 + !v + !!v * 4 + (v > 50) * 8 + (true + true) * 16 + -(v > 70) * 64);
    int i = v;
    i *= 1.5, i += 0.75f, i /= 2u;
    float f = v;
    f /= 4, f++, f -= 1e-50;
    PUT(i * 1000 + (int)(f * 4) + (v * 0.1f == v * 0.1) * 1000000 + (int)(third * 300.5f));
    (v & 1 ? grid[0][2] : grid[1][1]) = 9;
    grid[k++][1] += 5;
    if (v > 60 && k++ || ++k > 2) k *= 10;
    ++++k;
    PUT(k + 100 * (grid[0][1] + grid[0][2] * 2 + grid[1][1] * 3 + 0[grid[1]]) - - -v);
    PUT(0x7fffffff + 1ll + 017 + 0b101 + 1'000 + '\n' + '\xff' + "hello"[v % 6] + 0xffffffff / 2 + (INT_MIN < 0) + (long long)0x1.8p4f + ULLONG_MAX % 1000);
    int sum = 0;
#pragma unroll 4
    for (int v = 0; v < t; v++) {
        int t = v * 2;
        { int v = t + 1; sum += v; }
    }
    while (int left = v - sum > 0 ? v - sum : 0) sum += (left + 1) / 2;
    for (;;) if (++sum % 5 == 0) break;
    PUT(sum + warpSize);
}

int main() {
    const char *names[] = {"goto", "search", "duff", "enums", "narrow", "unsigned", "divide", "bool", "compound", "effects", "literals", "scopes"};
    long long *out = device_zeros<long long>(12 * 8);
    evaluate<<<1, 8>>>(upload(std::vector<int>{1, 14, 38, 63, 77, 128, 201, 254}), out);
    for (int k = 0; k < 12; k++) list(names[k], out + 8 * k, 8);
    return finish();
}
