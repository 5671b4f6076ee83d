// cuRAND: skipping ahead, the layout of states, distributions, and the order of the host API's numbers.
#include <curand.h>
#include <curand_kernel.h>
#include "../core/support.h"

// Integers and uniforms are exact. The other distributions depend on the last bits of logf and sinf.
template <class State> __global__ void draw(unsigned *bits, double *exact, double *close) {
    const unsigned long long far[] = {0, 1, 3, 4097, 0x123456789abcdefull, ~0ull};
    int i = threadIdx.x;
    bits += 8 * i, exact += 6 * i, close += 10 * i;
    State s;
    // MRG32k3a has only 2^51 subsequences.
    curand_init(far[i] * 77 + i, far[5 - i] & (std::is_same<State, curandStateMRG32k3a>::value ? (1ull << 50) - 1 : ~0ull), far[i], &s);
    bits[0] = curand(&s);
    skipahead(far[(i + 2) % 6], &s), bits[1] = curand(&s);
    skipahead_sequence(far[(i + 1) % 6], &s), bits[2] = curand(&s);
    exact[0] = curand_uniform(&s), exact[1] = curand_uniform_double(&s);
    for (int k = 0; k < 3; k++) close[k] = curand_normal(&s);
    close[3] = curand_normal_double(&s), close[4] = curand_normal_double(&s);
    close[5] = curand_normal2(&s).y, close[6] = curand_log_normal(&s, 0.5f, 0.25f);
    close[7] = curand_log_normal_double(&s, 0.5, 0.25);
    bits[3] = curand(&s);
    if constexpr (sizeof(State) == sizeof(curandStatePhilox4_32_10_t)) {
        uint4 four = curand4(&s);
        bits[4] = four.x, bits[5] = four.w;
        exact[2] = curand_uniform4(&s).z, exact[3] = curand_uniform2_double(&s).y;
        close[8] = curand_normal4(&s).w, close[9] = curand_normal2_double(&s).x;
    }
    bits[6] = curand(&s);
}

template <class T> static void show(const char *name, const T *d, int n, int step, const char *format) {
    std::vector<T> h = download(d, n);
    printf("%s:", name);
    for (int i = 0; i < n; i += step) printf(format, h[i]);
    printf("\n");
}

template <class State> static void device_api(const char *name) {
    unsigned *bits = device_zeros<unsigned>(48);
    double *exact = device_zeros<double>(36), *close = device_zeros<double>(60);
    draw<State><<<1, 6>>>(bits, exact, close);
    printf("%s, %zu bytes aligned to %zu\n", name, sizeof(State), alignof(State));
    list("bits", bits, 48), show("exact", exact, 36, 1, " %.17g"), show("close", close, 60, 1, " %.2f");
}

static void host_api(curandRngType_t type) {
    const int n = 300002;
    void *d = device_zeros<double>(n);
    auto exact = [&](const char *name, int status, size_t bytes) {
        printf("%s: %d %08x\n", name, status, digest(download((char *)d, bytes + 8).data(), bytes + 8));
    };
    curandGenerator_t g;
    curandCreateGenerator(&g, type);
    exact("default seed", curandGenerate(g, (unsigned *)d, 5), 20);
    curandSetPseudoRandomGeneratorSeed(g, 0x1234567890ull), curandSetGeneratorOffset(g, 0);
    for (int count : {0, 1, 4099, n, 7}) exact("bits", curandGenerate(g, (unsigned *)d, count), 4 * count);
    exact("uniform", curandGenerateUniform(g, (float *)d, 5001), 4 * 5001);
    curandSetGeneratorOffset(g, 1000003);
    exact("after an offset", curandGenerateUniform(g, (float *)d, 5001), 4 * 5001);
    curandSetGeneratorOffset(g, 0);
    for (int count : {5001, 140001}) exact("doubles", curandGenerateUniformDouble(g, (double *)d, count), 8 * count);
    curandSetGeneratorOffset(g, 0);
    for (int count : {10, n}) curandGenerateNormal(g, (float *)d, count, 1, 2), show("normal", (float *)d, count, count / 9, " %.2f");
    curandGenerateLogNormal(g, (float *)d, 10, 0, 0.5f), show("log-normal", (float *)d, 10, 1, " %.2f");
    curandGenerateNormalDouble(g, (double *)d, n, 1, 2), show("normal doubles", (double *)d, n, n / 9, " %.6f");
    curandGenerateLogNormalDouble(g, (double *)d, 10, 0, 0.5), show("log-normal doubles", (double *)d, 10, 1, " %.6f");
    cudaMemset(d, 0, 8 * n), exact("bits after those", curandGenerate(g, (unsigned *)d, 9000), 4 * 9000);
    printf("odd count: %d\n", curandGenerateNormal(g, (float *)d, 3, 0, 1));
    curandSetGeneratorOffset(g, 800001), exact("doubles far on", curandGenerateUniformDouble(g, (double *)d, 9), 72);
    curandSetPseudoRandomGeneratorSeed(g, 5), exact("a new seed", curandGenerate(g, (unsigned *)d, 9), 36);

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamCreate(&stream), curandSetStream(g, stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    const int status = curandGenerate(g, (unsigned *)d, 64);
    cudaStreamEndCapture(stream, &graph), cudaGraphInstantiate(&exec, graph, 0);
    for (int i = 0; i < 2; i++) cudaGraphLaunch(exec, stream), exact("from a graph", status, 256);
    curandDestroyGenerator(g);

    float host[3];
    curandCreateGeneratorHost(&g, type), curandSetPseudoRandomGeneratorSeed(g, 5), curandGenerateUniform(g, host, 3);
    printf("on the host: %.9g %.9g %.9g\n", host[0], host[1], host[2]);
    curandDestroyGenerator(g);
}

int main() {
    device_api<curandState>("XORWOW"), host_api(CURAND_RNG_PSEUDO_DEFAULT);
    device_api<curandStatePhilox4_32_10_t>("Philox"), host_api(CURAND_RNG_PSEUDO_PHILOX4_32_10);
    device_api<curandStateMRG32k3a>("MRG32k3a");
    return finish();
}
