// Lambdas that reach kernels: through templates, members, macros, wrappers and each other.
#include "../core/support.h"

#define ON_DEVICE [=] __device__
#define EACH(count, body) for_each(count, body)

template <int Step, class F> __global__ void visit(int n, F f) {
    int i = (blockIdx.x * blockDim.x + threadIdx.x) * Step;
    if (i < n) f(i);
}
template <class F, class G> __global__ void compose(int *v, F f, G g) { v[threadIdx.x] = g(f(v[threadIdx.x])); }
template <class T> __global__ void gather(const T *from, int *to, size_t n) { to[threadIdx.x] += from[threadIdx.x % n].key; }
template <class F> void for_each(int n, F f) { visit<1><<<(n + 31) / 32, 32>>>(n, f); }
template <class T> void gather_all(T *from, int *to, int n) { gather<<<1, 40>>>(from, to, n); }

template <class F, int Times> struct Repeated {
    char pad;
    F f;
    __device__ void operator()(int i) const { for (int k = 0; k < Times; k++) f(i); }
};

// The closures of its instances have the same members, and different code.
template <class T, int Add> void shift(int *v, int n, T scale) {
    for_each(n, [=] __device__(int i) { v[i] = (int)(v[i] * scale) + Add; });
}

template <class... Terms> void add_all(int *v, int n, Terms... terms) {
    int sum = (0 + ... + terms);
    for_each(n, [=] __device__(int i) { v[i] += sum + (int)sizeof...(Terms); });
}

template <class F> void twice(int *v, int n, F f) {
    for_each(n, [=] __device__(int i) { v[i] = f(f(v[i])); });
}

template <class T> struct Filler {
    T value;
    int *target;
    void fill(int n) { for_each(n, [=, *this] __device__(int i) { target[i] += (int)(value * i); }); }
};

struct Late { short other; int key; };

int main() {
    const int n = 40;
    int *v = device_random<int>(n, -50, 50), *w = device_zeros<int>(1);
    char small = 3;
    double wide = 1.5;
    short table[3] = {5, -6, 7};
    for_each(n, [=] __device__(int i) { int t = small * table[i % 3]; v[i] = (int)(wide * t) + v[i] + n; });
    report("mixed captures", v, n);
    for_each(n, ON_DEVICE(int i) { atomicAdd(w, v[i] + __popc(threadIdx.x)); });
    list("intrinsics", w, 1);
    EACH(n, [=] __device__(int i) { v[i] -= small; });
    visit<2><<<1, 32>>>(n, [v, gain = small * 2] __device__(int i) { v[i] *= gain; });
    report("macro and step", v, n);

    shift<int, 1>(v, n, 2), shift<int, 7>(v, n, 2), shift<float, -3>(v, n, 0.25f);
    add_all(v, n, 1, 2), add_all(v, n, 1, 2, 3);
    report("templates", v, n);

    auto both = [=] __host__ __device__(int x) { return x % 17 + small; };
    compose<<<1, n>>>(v, both, [] __device__(auto x) { return x * x; });
    printf("on the host: %d\n", both(100));
    twice(v, n, both), twice(v, n, [=] __device__(int x) -> int { return x + small; });
    report("composed", v, n);

    auto bump = [=] __device__(int i) { v[i] += i; };
    for_each(n, Repeated<decltype(bump), 3>{'x', bump});
    Filler<float>{0.5f, v}.fill(n), Filler<int>{2, v}.fill(n);
    gather_all(upload(std::vector<Late>{{1, 10}, {2, 20}, {3, 30}}), v, 3);
    cudaFuncAttributes attributes;
    printf("attributes: %d\n", (int)cudaFuncGetAttributes(&attributes, visit<1, decltype(bump)>));
    list("all", v, n);
    return finish();
}
