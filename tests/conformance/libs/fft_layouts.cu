// cuFFT in one to three dimensions, real and complex, in and out of place, with embedding, strides and distances.
// Each result is compared with a direct transform, and what lies between its elements must stay as it was.
#include <cmath>
#include <complex>
#include <cufft.h>
#include "../core/support.h"

typedef std::complex<double> Complex;

struct Side {
    std::vector<int> embed;  // Empty for the basic layout.
    int stride, distance;
};

struct Case {
    const char *name;
    cufftType type;
    std::vector<int> n;
    int batch;
    bool in_place;
    Side in, out;
};

static int product(const std::vector<int> &n) {
    int count = 1;
    for (int v : n) count *= v;
    return count;
}

// Where each element of the batches lies, in elements of that side's type.
static std::vector<int> positions(const Case &c, const Side &side, bool halved, bool real) {
    std::vector<int> shape = c.n, result;
    if (halved) shape.back() = shape.back() / 2 + 1;
    Side s = side;
    if (s.embed.empty()) {
        s.embed = shape;
        if (real && c.in_place) s.embed.back() = 2 * (shape.back() / 2 + 1);
        s.stride = 1, s.distance = product(s.embed);
    }
    for (int b = 0; b < c.batch; b++)
        for (int i = 0; i < product(shape); i++) {
            int at = 0, step = s.stride;
            for (int axis = shape.size() - 1, rest = i; axis >= 0; rest /= shape[axis], step *= s.embed[axis--]) at += rest % shape[axis] * step;
            result.push_back(b * s.distance + at);
        }
    return result;
}

static std::vector<Complex> direct(const Case &c, const std::vector<Complex> &x, bool halved) {
    const int count = product(c.n);
    std::vector<Complex> result;
    for (int b = 0; b < c.batch; b++)
        for (int k = 0; k < count; k++) {
            if (halved && k % c.n.back() > c.n.back() / 2) continue;
            Complex sum = 0;
            for (int j = 0; j < count; j++) {
                double turns = 0;
                for (int axis = c.n.size() - 1, p = j, q = k; axis >= 0; p /= c.n[axis], q /= c.n[axis--])
                    turns += (double)(p % c.n[axis] * (q % c.n[axis]) % c.n[axis]) / c.n[axis];
                sum += x[b * count + j] * std::polar(1.0, -2 * M_PI * turns);
            }
            result.push_back(sum);
        }
    return result;
}

static cufftResult execute(cufftHandle plan, cufftType type, void *in, void *out) {
    switch (type) {
    case CUFFT_C2C: return cufftExecC2C(plan, (cufftComplex *)in, (cufftComplex *)out, CUFFT_FORWARD);
    case CUFFT_R2C: return cufftExecR2C(plan, (cufftReal *)in, (cufftComplex *)out);
    case CUFFT_C2R: return cufftExecC2R(plan, (cufftComplex *)in, (cufftReal *)out);
    case CUFFT_Z2Z: return cufftExecZ2Z(plan, (cufftDoubleComplex *)in, (cufftDoubleComplex *)out, CUFFT_FORWARD);
    case CUFFT_D2Z: return cufftExecD2Z(plan, (cufftDoubleReal *)in, (cufftDoubleComplex *)out);
    default: return cufftExecZ2D(plan, (cufftDoubleComplex *)in, (cufftDoubleReal *)out);
    }
}

template <class Real> static void run(Case c, cudaStream_t stream) {
    const bool from_real = c.type == CUFFT_R2C || c.type == CUFFT_D2Z, to_real = c.type == CUFFT_C2R || c.type == CUFFT_Z2D;
    std::vector<Complex> signal(product(c.n) * c.batch);
    for (Complex &z : signal) z.real(rnd(19) - 9), z.imag(from_real || to_real ? 0 : rnd(19) - 9);
    std::vector<Complex> input = signal, wanted = direct(c, signal, from_real || to_real);
    if (to_real) {
        input.swap(wanted);
        for (Complex &z : wanted) z *= product(c.n);
    }
    const int room = 2048, start = 6;
    std::vector<int> from = positions(c, c.in, to_real, from_real), to = positions(c, c.out, from_real, to_real);
    std::vector<Real> before(room, 77);
    for (size_t i = 0; i < from.size(); i++)
        if (from_real) before[start + from[i]] = input[i].real();
        else before[start + 2 * from[i]] = input[i].real(), before[start + 2 * from[i] + 1] = input[i].imag();
    Real *in = upload(before), *out = c.in_place ? in : upload(std::vector<Real>(room, 77));
    cufftHandle plan;
    int planned = cufftPlanMany(&plan, c.n.size(), c.n.data(), c.in.embed.empty() ? NULL : c.in.embed.data(), c.in.stride, c.in.distance,
                                c.out.embed.empty() ? NULL : c.out.embed.data(), c.out.stride, c.out.distance, c.type, c.batch);
    cufftSetStream(plan, stream);
    int ran = execute(plan, c.type, in + start, out + start), close = 0, disturbed = 0;
    std::vector<Real> after = download(out, room);
    for (size_t i = 0; i < to.size(); i++) {
        Real *at = &after[start + (to_real ? 1 : 2) * to[i]];
        close += abs(Complex(at[0], to_real ? 0 : at[1]) - wanted[i]) < (sizeof(Real) == 4 ? 2e-2 : 1e-9);
        at[0] = at[!to_real] = 77;
    }
    for (Real v : after) disturbed += v != 77;
    printf("%s: status %d %d, %d of %zu close", c.name, planned, ran, close, to.size());
    if (!c.in_place || c.type == CUFFT_C2C) printf(", %d others changed", disturbed);
    if (!c.in_place && !to_real) printf(", input kept %d", download(in, room) == before);
    printf("\n");
    cufftDestroy(plan);
    cudaFree(in);
    if (!c.in_place) cudaFree(out);
}

int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    const Side basic = {{}, 5, 1};  // Without an embedding, stride and distance are ignored.
    const Case singles[] = {
        {"2D", CUFFT_C2C, {6, 8}, 2, false, basic, basic},
        {"2D window in place", CUFFT_C2C, {6, 8}, 2, true, {{7, 11}, 1, 80}, {{7, 11}, 1, 80}},
        {"columns", CUFFT_C2C, {8}, 6, true, {{8}, 6, 1}, {{8}, 6, 1}},
        {"transposing", CUFFT_C2C, {8}, 6, false, {{8}, 1, 8}, {{8}, 6, 1}},
        {"prime", CUFFT_C2C, {37}, 1, false, basic, basic},
        {"one point", CUFFT_C2C, {1}, 3, false, basic, basic},
        {"real 2D", CUFFT_R2C, {6, 8}, 2, false, basic, basic},
        {"real 2D in place", CUFFT_R2C, {6, 8}, 2, true, basic, basic},
        {"real 2D back", CUFFT_C2R, {6, 8}, 2, false, basic, basic},
        {"real 2D back in place", CUFFT_C2R, {6, 8}, 2, true, basic, basic},
        {"one real point", CUFFT_R2C, {1}, 4, false, {{1}, 1, 2}, {{1}, 1, 3}},
        {"odd rows in place", CUFFT_R2C, {9}, 3, true, basic, basic},
        {"odd strided", CUFFT_R2C, {9}, 3, false, {{9}, 2, 20}, {{5}, 3, 1}},
        {"odd strided back", CUFFT_C2R, {9}, 3, false, {{5}, 3, 1}, {{9}, 2, 20}},
    };
    const Case doubles[] = {
        {"double 3D embedded", CUFFT_Z2Z, {3, 4, 5}, 2, false, {{3, 5, 6}, 2, 200}, {{4, 4, 7}, 1, 120}},
        {"double real 3D", CUFFT_D2Z, {3, 4, 5}, 2, false, basic, basic},
        {"double real 3D back in place", CUFFT_Z2D, {3, 4, 5}, 2, true, basic, basic},
    };
    for (const Case &c : singles) run<float>(c, stream);
    for (const Case &c : doubles) run<double>(c, 0);
    return finish();
}
