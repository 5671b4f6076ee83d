// Every cuBLAS routine, for the types that the argument names (default SDCZ). The data are small binary fractions, so
// each result is exact. A digest covers a whole array, padding included.
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <array>
#include <cmath>
#include <tuple>
#include "../conformance/core/support.h"

static cublasHandle_t h;
static const auto N = CUBLAS_OP_N, TR = CUBLAS_OP_T, CT = CUBLAS_OP_C;
static const cublasFillMode_t halves[] = {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};
static const cublasSideMode_t sides[] = {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT};
static const cublasDiagType_t diagonals[] = {CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT};

#define PICK(s, d, c, z) std::get<kind>(std::make_tuple(s, d, c, z))
#define ALL(f) PICK(cublasS##f, cublasD##f, cublasC##f, cublasZ##f)
#define TWO(real, complex) PICK(cublasS##real, cublasD##real, cublasC##complex, cublasZ##complex)

template <class T, class R, int kind> struct Suite {
    static constexpr int parts = sizeof(T) / sizeof(R), size = 6000;
    std::vector<R> start = std::vector<R>(3 * size * parts);
    T *memory = device_zeros<T>(3 * size), *a = memory + 1, *b = memory + size + 3, *c = memory + 2 * size + 2;
    T alpha = number(2, -1), beta = number(-0.5, 1), zero = number(0, 0);
    R real_alpha = 3, real_beta = -2;

    static T number(R x, R y) { R both[2] = {x, y}; T t; memcpy(&t, both, sizeof t); return t; }
    void reset() { cudaMemcpy(memory, start.data(), start.size() * sizeof(R), cudaMemcpyHostToDevice); }
    void row(const char *name) { printf("\n%c %s:", "SDCZ"[kind], name); }
    void poison(T *p, int n) { cudaMemset(p, 0xff, n * sizeof(T)); }
    void show(cublasStatus_t status) {
        std::vector<long long> rounded;
        for (R v : download((R *)memory, start.size())) rounded.push_back(v == v ? llround(v * 256.0) : 12345);
        status ? printf(" error%d", status) : printf(" %04x", digest(rounded.data(), rounded.size() * 8) >> 16);
        reset();
    }
    template <class V> void value(cublasStatus_t status, const V &v) {
        if (status) printf(" error%d", status);
        for (unsigned i = 0; i < sizeof v / sizeof(R); i++) printf(" %.4g", ((const R *)&v)[i] + 0.0);
    }

    Suite() {
        unsigned seed = 7;
        for (R &v : start) v = (int)((seed = seed * 1664525u + 1013904223u) >> 8) % 9 - 4;
        reset();
        vectors(), reductions(), level2(), level3(), batches(), triangular();
        cudaFree(memory);
    }

    void vectors() {
        const std::array<int, 3> steps[] = {{0, 1, 1}, {-1, 1, 1}, {777, 1, 1}, {33, 2, -3}, {33, -1, -2}};
        R cosine = 0.5, sine = -0.25;
        T complex_sine = number(0.25, 2);
        for (auto [n, i, j] : steps) {
            row("axpy copy swap scal rscal rot");
            show(ALL(axpy)(h, n, &alpha, a, i, b, j));
            show(ALL(copy)(h, n, a, i, b, j));
            show(ALL(swap)(h, n, a, i, b, j));
            show(ALL(scal)(h, n, &alpha, a, i));
            show(PICK(cublasSscal, cublasDscal, cublasCsscal, cublasZdscal)(h, n, &real_alpha, a, i));
            show(PICK(cublasSrot, cublasDrot, cublasCsrot, cublasZdrot)(h, n, a, i, b, j, &cosine, &sine));
            show(ALL(rot)(h, n, a, i, b, j, &cosine, &complex_sine));
            if constexpr (parts == 1)
                for (R flag : {-2, -1, 0, 1}) {
                    R matrix[] = {flag, 2, 3, -4, 0.5};
                    show(PICK(cublasSrotm, cublasDrotm, 0, 0)(h, n, a, i, b, j, matrix));
                }
        }
        row("broadcast, zero times NaN");
        show(ALL(copy)(h, 9, a, 0, b, 1));
        show(ALL(axpy)(h, 9, &alpha, a, 0, b, 1));
        poison(a, 9), show(ALL(axpy)(h, 9, &zero, a, 1, b, 1));
        poison(a, 9), show(ALL(scal)(h, 9, &zero, a, 1));
        for (R x : {0, 3, -4})
            for (R y : {0, -3, 12}) {
                T p = number(x, x / 2), q = number(y, -y), s = zero;
                R k = 0;
                row("rotg");
                value(ALL(rotg)(h, &p, &q, &k, &s), p), value({}, q), value({}, k), value({}, s);
            }
        if constexpr (parts == 1) {
            const std::array<R, 4> cases[] = {{2, 3, 4, 1}, {2, 3, 1, 4}, {2, 0, 1, 4}, {-1, 3, 1, 4}, {1e-9f, 3e-10f, 4, 1}};
            for (auto [d1, d2, x1, y1] : cases) {
                R matrix[5] = {};
                row("rotmg");
                value(PICK(cublasSrotmg, cublasDrotmg, 0, 0)(h, &d1, &d2, &x1, &y1, matrix), matrix);
                value({}, d1), value({}, d2), value({}, x1);
            }
        }
    }

    void reductions() {
        auto nrm2 = PICK(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2);
        const std::array<int, 3> steps[] = {{0, 1, 1}, {1, 1, 1}, {5003, 1, 1}, {33, 2, -3}, {33, -1, 2}};
        for (auto [n, i, j] : steps) {
            T t = alpha;
            R r = 5;
            int largest = -1, smallest = -1;
            row("dotu dotc asum nrm2 amax amin");
            value(TWO(dot, dotu)(h, n, a, i, b, j, &t), t);
            value(TWO(dot, dotc)(h, n, a, i, b, j, &t), t);
            value(PICK(cublasSasum, cublasDasum, cublasScasum, cublasDzasum)(h, n, a, i, &r), r);
            value(nrm2(h, n, a, i, &r), r);
            PICK(cublasIsamax, cublasIdamax, cublasIcamax, cublasIzamax)(h, n, a, i, &largest);
            PICK(cublasIsamin, cublasIdamin, cublasIcamin, cublasIzamin)(h, n, a, i, &smallest);
            printf(" %d %d", largest, smallest);
        }
        row("nrm2 whose squares leave the range");
        for (int sign : {1, -1}) {
            R r, factor = std::pow(10.0, sign * (sizeof(R) == 4 ? 30 : 200));
            T scale = number(factor, 0);
            ALL(scal)(h, 100, &scale, a, 1), value(nrm2(h, 100, a, 1, &r), r), reset();
        }
        row("device scalars");
        cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
        TWO(dot, dotc)(h, 20, a, 1, b, 1, c), show(ALL(axpy)(h, 20, c, a, 1, b, 1));
        show(TWO(dot, dotc)(h, 0, a, 1, b, 1, c));
        show(ALL(gemm)(h, N, N, 5, 6, 7, a + 99, a, 5, b, 7, b + 99, c, 5));
        PICK(cublasIsamax, cublasIdamax, cublasIcamax, cublasIzamax)(h, 50, a + 7, 1, (int *)c);
        printf(" %d", download((int *)c, 1)[0]), reset();
        cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
    }

    void level2() {
        for (int i : {1, -2}) {
            const int j = i == 1 ? 1 : 3;
            row("gemv gbmv");
            for (auto op : {N, TR, CT}) {
                show(ALL(gemv)(h, op, 37, 21, &alpha, a, 40, b, i, &beta, c, j));
                show(ALL(gemv)(h, op, 64, 64, &alpha, memory, 64, b, j, &beta, c, i));
                show(ALL(gbmv)(h, op, 37, 21, 3, 2, &alpha, a, 7, b, i, &beta, c, j));
            }
            row("geru gerc");
            show(TWO(ger, geru)(h, 37, 21, &alpha, a, i, b, j, c, 40));
            show(TWO(ger, gerc)(h, 37, 21, &alpha, a, i, b, j, c, 40));
            for (auto half : halves) {
                row("symv hemv hbmv hpmv syr her hpr syr2 her2 hpr2");
                show(ALL(symv)(h, half, 21, &alpha, a, 23, b, i, &beta, c, j));
                show(TWO(symv, hemv)(h, half, 21, &alpha, a, 23, b, i, &beta, c, j));
                show(TWO(sbmv, hbmv)(h, half, 21, 3, &alpha, a, 5, b, i, &beta, c, j));
                show(TWO(spmv, hpmv)(h, half, 21, &alpha, a, b, i, &beta, c, j));
                show(ALL(syr)(h, half, 21, &alpha, a, i, c, 23));
                show(TWO(syr, her)(h, half, 21, &real_alpha, a, i, c, 23));
                show(TWO(spr, hpr)(h, half, 21, &real_alpha, a, i, c));
                show(ALL(syr2)(h, half, 21, &alpha, a, i, b, j, c, 23));
                show(TWO(syr2, her2)(h, half, 21, &alpha, a, i, b, j, c, 23));
                show(TWO(spr2, hpr2)(h, half, 21, &alpha, a, i, b, j, c));
            }
        }
        row("gemv edges");
        poison(c, 9), show(ALL(gemv)(h, N, 9, 5, &alpha, a, 9, b, 1, &zero, c, 1));
        poison(a, 9), show(ALL(gemv)(h, N, 9, 5, &zero, a, 9, b, 1, &beta, c, 1));
        show(ALL(gemv)(h, N, 9, 0, &alpha, a, 9, b, 1, &beta, c, 1));
        show(ALL(gemv)(h, N, 9, 5, &alpha, a, 8, b, 1, &beta, c, 1));
        show(ALL(gemv)(h, N, 9, 5, &alpha, a, 9, b, 0, &beta, c, 1));
    }

    void level3() {
        for (auto first : {N, TR, CT}) {
            row("gemm geam");
            for (auto second : {N, TR, CT}) {
                show(ALL(gemm)(h, first, second, 13, 9, 11, &alpha, a, 16, b, 12, &beta, c, 15));
                show(ALL(gemm)(h, first, second, 67, 45, 53, &alpha, a, 70, b, 60, &beta, c, 69));
                show(ALL(geam)(h, first, second, 13, 9, &alpha, a, 16, &beta, b, 14, c, 15));
            }
        }
        large_product();
        row("gemm edges");
        for (int n : {5, 64}) poison(c, n * n), show(ALL(gemm)(h, N, N, n, n, n, &alpha, a, n, b, n, &zero, c, n));
        poison(a, 9), show(ALL(gemm)(h, N, N, 5, 5, 5, &zero, a, 5, b, 5, &beta, c, 5));
        show(ALL(gemm)(h, N, N, 5, 5, 0, &alpha, a, 5, b, 1, &beta, c, 5));
        show(ALL(gemm)(h, N, N, 0, 5, 5, &alpha, a, 1, b, 5, &beta, c, 1));
        show(ALL(gemm)(h, TR, N, 1, 70, 33, &alpha, a, 40, b, 35, &beta, c, 3));
        show(ALL(gemm)(h, N, CT, 70, 1, 33, &alpha, a, 70, b, 2, &beta, c, 70));
        show(ALL(geam)(h, TR, N, 13, 9, &alpha, a, 9, &zero, nullptr, 13, c, 13));
        show(ALL(geam)(h, N, TR, 13, 9, &alpha, c, 13, &beta, b, 9, c, 13));
        show(ALL(geam)(h, TR, N, 9, 9, &alpha, c, 9, &beta, b, 9, c, 9));
        for (auto side : sides)
            for (int step : {2, -1}) show(ALL(dgmm)(h, side, 13, 9, a, 16, b, step, c, 15));
        for (auto half : halves) {
            row("symm hemm");
            for (auto side : sides) {
                show(ALL(symm)(h, side, half, 13, 9, &alpha, a, 16, b, 14, &beta, c, 15));
                show(TWO(symm, hemm)(h, side, half, 13, 9, &alpha, a, 16, b, 14, &beta, c, 15));
            }
            row("syrk syr2k herk her2k");
            for (bool turned : {false, true}) {
                const auto plain = turned ? TR : N, conjugated = turned ? CT : N;
                show(ALL(syrk)(h, half, plain, 13, 9, &alpha, a, 16, &beta, c, 15));
                show(ALL(syr2k)(h, half, plain, 13, 9, &alpha, a, 16, b, 14, &beta, c, 15));
                show(TWO(syrk, herk)(h, half, conjugated, 13, 9, &real_alpha, a, 16, &real_beta, c, 15));
                show(TWO(syr2k, her2k)(h, half, conjugated, 13, 9, &alpha, a, 16, b, 14, &real_beta, c, 15));
            }
        }
    }

    // Past the size from which every device pads and tiles.
    void large_product() {
        const int m = 1330, n = 1401, k = 1303;
        std::vector<R> values(1403 * 1401 * parts);
        for (size_t i = 0; i < values.size(); i++) values[i] = start[i % start.size()];
        T *in = (T *)upload(values), *out = (T *)upload(values);
        row("large gemm");
        ALL(gemm)(h, CT, N, m, n, k, &alpha, in, 1403, in + 1, 1304, &beta, out, 1331);
        values = download((R *)out, values.size());
        for (R &v : values) v += 0;
        printf(" %08x", digest(values.data(), values.size() * sizeof(R)));
        cudaFree(in), cudaFree(out);
    }

    void batches() {
        row("batched gemm");
        show(ALL(gemmStridedBatched)(h, N, TR, 13, 9, 11, &alpha, a, 16, 200, b, 12, 0, &beta, c, 15, 140, 5));
        show(ALL(gemmStridedBatched)(h, CT, N, 40, 41, 42, &alpha, a, 43, 7, b, 44, 1900, &zero, c, 40, 1700, 3));
        show(ALL(gemmStridedBatched)(h, N, N, 5, 5, 0, &alpha, a, 5, 25, b, 5, 25, &beta, c, 5, 30, 3));
        show(ALL(gemmStridedBatched)(h, N, N, 5, 5, 5, &alpha, a, 5, 25, b, 5, 25, &beta, c, 5, 30, 0));
        for (int last : {400, 777}) {
            T **p = upload(std::vector<T *>{a, a + 200, a + last, b, b, b, c, c + 200, c + 400});
            show(ALL(gemmBatched)(h, N, TR, 13, 9, 11, &alpha, p, 16, p + 3, 12, &beta, p + 6, 15, 3));
            cudaFree(p);
        }
    }

    // A solve undoes the product before it. The matrix is near a multiple of the identity, so that little is lost.
    void triangular() {
        const int n = 70, ld = 71;
        for (int i = 0; i < size * parts; i++) start[i] /= 128;
        const std::vector<R> plain = start;
        auto with_diagonal = [&](auto index) {
            start = plain;
            for (int i = 0; i < n; i++) start[(1 + index(i)) * parts] = 2;
            reset();
        };
        for (auto half : halves)
            for (auto op : {N, TR, CT})
                for (auto unit : diagonals) {
                    const bool upper = half == CUBLAS_FILL_MODE_UPPER;
                    row("trmv trsv trmm trsm tbmv tbsv tpmv tpsv");
                    with_diagonal([&](int i) { return i * (ld + 1); });
                    auto there_and_back = [&](auto multiply, auto solve, auto... arguments) {
                        show(multiply(h, half, op, unit, arguments...));
                        multiply(h, half, op, unit, arguments...), show(solve(h, half, op, unit, arguments...));
                    };
                    there_and_back(ALL(trmv), ALL(trsv), n, a, ld, b, upper ? 1 : -2);
                    for (auto side : sides) {
                        const int rows = side == CUBLAS_SIDE_LEFT ? n : 5, columns = n + 5 - rows;
                        show(ALL(trmm)(h, side, half, op, unit, rows, columns, &alpha, a, ld, b, rows + 1, c, rows + 2));
                        ALL(trmm)(h, side, half, op, unit, rows, columns, &alpha, a, ld, b, rows + 1, b, rows + 1);
                        show(ALL(trsm)(h, side, half, op, unit, rows, columns, &beta, a, ld, b, rows + 1));
                    }
                    with_diagonal([&](int i) { return i * 6 + (upper ? 3 : 0); });
                    there_and_back(ALL(tbmv), ALL(tbsv), n, 3, a, 6, b, 2);
                    with_diagonal([&](int i) { return upper ? i * (i + 3) / 2 : i * n - i * (i - 1) / 2; });
                    there_and_back(ALL(tpmv), ALL(tpsv), n, a, b, -1);
                }
    }
};

// Copies, the mixed-precision products, and a product inside a graph.
static void extras() {
    std::vector<float> host(64), back(64);
    for (int i = 0; i < 64; i++) host[i] = i % 7 - 3;
    float *d = device_zeros<float>(192), alpha = 2, beta = 1;
    auto show = [&](const char *name, int status) {
        printf("\nS %s: %d %08x", name, status, digest(download(d, 192).data(), 768) ^ digest(back.data(), 256));
    };
    show("set vector", cublasSetVector(9, 4, host.data(), 2, d, 3));
    show("get vector", cublasGetVector(9, 4, d, 3, back.data(), 5));
    show("set matrix", cublasSetMatrix(5, 6, 4, host.data(), 7, d, 9));
    show("get matrix", cublasGetMatrix(4, 6, 4, d, 9, back.data(), 10));
    show("no step", cublasSetVector(9, 4, host.data(), 0, d, 1));
    show("no handle", cublasSscal(nullptr, 9, &alpha, d, 1));
    printf(" %s, %s", cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE), cublasGetStatusString(CUBLAS_STATUS_NOT_SUPPORTED));

    std::vector<unsigned short> halves(64), brains(64);
    for (int i = 0; i < 64; i++) halves[i] = 0x3c00 + i % 5 * 0x200 + i % 2 * 0x8000, brains[i] = 0x3f80 + i % 3 * 0x40;
    unsigned short *f16 = upload(halves), *b16 = upload(brains);
    auto gemm = [&](void *in, cudaDataType from, cudaDataType to) {
        cudaMemset(d, 0, 768);
        return cublasGemmEx(h, N, TR, 5, 6, 7, &alpha, in, from, 8, in, from, 8, &beta, d, to, 8, CUBLAS_COMPUTE_32F,
                            CUBLAS_GEMM_DEFAULT);
    };
    show("half to float", gemm(f16, CUDA_R_16F, CUDA_R_32F));
    show("half to half", gemm(f16, CUDA_R_16F, CUDA_R_16F));
    show("bfloat16", gemm(b16, CUDA_R_16BF, CUDA_R_16BF));
    show("float to half", gemm(f16, CUDA_R_32F, CUDA_R_16F));
    const __half two = __float2half(2), *in_half = (__half *)f16;
    show("hgemm", cublasHgemm(h, TR, N, 5, 6, 7, &two, in_half, 8, in_half, 8, &two, (__half *)d, 8));
    void **lists = upload(std::vector<void *>{f16, b16, d, d + 80});
    cudaMemset(d, 0, 768);
    show("listed halves", cublasGemmBatchedEx(h, N, N, 4, 4, 4, &alpha, lists, CUDA_R_16F, 4, lists, CUDA_R_16F, 4, &beta,
                                              lists + 2, CUDA_R_32F, 4, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    const int three = 3, nothing = 0;
    show("int8", cublasGemmEx(h, TR, N, 8, 4, 16, &three, f16, CUDA_R_8I, 16, b16, CUDA_R_8I, 16, &nothing, d, CUDA_R_32I, 8,
                              CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
    cudaMemset(d, 0, 768);

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamCreate(&stream), cublasSetStream(h, stream);
    cublasSetVectorAsync(64, 4, host.data(), 1, d, 1, stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cublasSgemm(h, N, TR, 8, 8, 8, &alpha, d, 8, d, 8, &beta, d + 64, 8);
    alpha = 100;
    cudaStreamEndCapture(stream, &graph), cudaGraphInstantiate(&exec, graph, 0);
    show("captured", cudaStreamSynchronize(stream));
    cudaGraphLaunch(exec, stream), show("replayed twice", cudaGraphLaunch(exec, stream));
}

int main(int argc, char **argv) {
    const char *types = argc > 1 ? argv[1] : "SDCZ";
    if (cublasCreate(&h)) return 1;
    if (strchr(types, 'S')) Suite<float, float, 0>(), extras();
    if (strchr(types, 'D')) Suite<double, double, 1>();
    if (strchr(types, 'C')) Suite<cuComplex, float, 2>();
    if (strchr(types, 'Z')) Suite<cuDoubleComplex, double, 3>();
    printf("\n");
    return cublasDestroy(h) || finish();
}
