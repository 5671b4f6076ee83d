// C++11 that later standards reject.
// flags: -std=c++11
#include <algorithm>
#include <memory>
#include <numeric>
#include <stdexcept>
#include "../core/support.h"
using namespace std;

typedef unsigned char byte;
const int size = 4;
int data[size] = {12, 18, 27, 8};
template <class T> unique_ptr<T> make_unique(const T &value) { return unique_ptr<T>(new T(value)); }
template <class T> __host__ __device__ T gcd(T a, T b) { while (b) { T r = a % b; a = b; b = r; } return a; }
int checked(int x) throw(range_error) { if (x < 0) throw range_error("negative"); return x; }

template <int Scale> __global__ void divisors(const int *in, byte *out) {
    register int i = threadIdx.x;
    bool seen = false;
    seen++;
    out[i] = Scale * gcd(in[i], in[(i + 1) % size]) + seen + __cplusplus / 100 % 100;
}

int main() {
    byte *out = device_zeros<byte>(size);
    divisors<2><<<1, size>>>(upload(vector<int>(data, data + size)), out);
    ::list("divisors", out, size);
    printf("%ld %d\n", __cplusplus, *make_unique(checked(5)));
    return finish();
}
