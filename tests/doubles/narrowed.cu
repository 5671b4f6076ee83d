// Expressions with doubles, against the host's own doubles, bit for bit. Those of `narrowed` must need none on the device.
#include <cfloat>
#include <cmath>
#include <random>

#include "../conformance/core/support.h"

#define GAIN 0.1
#define HALF 0.5
#define TURN (2 * M_PI)
const float tenth = 0.1;
const double quarter = 0.25;

#define NARROWED(X) \
    X(0.0) X(-0.0) X(0.1) X(1e-50) X(1e50) X(M_PI) X(-M_SQRT1_2) X(TURN) X(GAIN) X(tenth) X(3 * GAIN) X(1.0 / 3.0) X(DBL_MAX) \
    X(1.00000005960464477539062500001) X(0.1 + 0.2 * 0.7) X((int)(2.5 * 3)) X(weights[i & 3]) X(twice(0.3) * x) \
    X(x + 1.0) X(1.0 - x) X(x * HALF) X(x * quarter) X(x * 3.0) X(x / 3.0) X(1.0 / x) X((double)x * y) X((double)x / y) \
    X((double)x + y) X(sqrt((double)x)) X(pow(x, 2)) X(-(x * 2.0)) X(0.5 * (x + y)) \
    X(x * y + 1.0) X(1.0 - x * y) X(-(x * i) + 0.5) X((float)(x * 3.0) + y) X(y - (float)(x * 3.0)) X((float)(0.1 * 3.0) + y) \
    X(2.0 * x - 1.0) X(y - 0.5 * x) X(x * -0.25 + y) X(0.125 * x - y) \
    X(x > y ? 1.0 : 0.1) X(x < 0.0 ? -x : x * 7.0) X(fabs(x - 1.0)) X(fmax(x * 3.0, 0.1)) X(fmin((double)x, -0.3)) \
    X(floor((double)x) + 0.5) X(copysign(0.1, (double)x)) X(fmod((double)x, 2.5)) \
    X(x > 0.1) X(x >= 0.1) X(x < 0.1) X(x <= 0.1) X(0.1 > x) X(0.1 >= x) X(0.1 < x) X(0.1 <= x) \
    X(x > 0.7) X(x >= 0.7) X(x < 0.7) X(x <= 0.7) X(0.7 > x) X(0.7 <= x) X(x < -GAIN) X(x == 0.5) X(x != 0.0) \
    X(x < 1e300) X(x > 1e-300) X(fabs((double)x) <= M_PI) \
    X(i * 0.5) X(i / 4.0) X((double)i) X((unsigned char)i / 255.0) X((short)i + 0.5) \
    X((z = x, z *= 3.0)) X((z = x, z /= 10.0)) X((z = x, z += (double)(x * y))) X((z = x, z -= 1.5))

// Each gives other bits in float, for some of the inputs.
#define KEPT(X) \
    X(x * 0.1) X(x + GAIN) X(x / 0.3) X(x * 3.0 + y) X(x * 3.0 * y) X(0.5 * x * y) X(i * 3.0) X(i + 0.5) X(x == 0.1) \
    X(x * 2.0 > y) X((z = x, z *= 0.1)) X((z = x, z += 3.0 * y)) X(sqrt(x + 1.0)) X(x * TURN) X((double)x + y - x)

__host__ __device__ float twice(float value) { return value + value; }

#define STORE(expression) *out++ = expression;
#define FUNCTION(name, LIST) \
    __host__ __device__ void name##_values(float* out, float x, float y, int i) { \
        const float weights[4] = {0.1, -0.2, 1.0 / 7}; \
        float z; \
        LIST(STORE) \
    } \
    __global__ void name(float* out, const float* x, const float* y, const int* whole) { \
        const int i = blockIdx.x * blockDim.x + threadIdx.x; \
        name##_values(out + 128 * i, x[i], y[i], whole[i]); \
    }
FUNCTION(narrowed, NARROWED)
FUNCTION(kept, KEPT)

int main() {
    std::mt19937 random(1);
    std::vector<float> x{0.0f, -0.0f, 0.5f, INFINITY, -INFINITY, NAN, FLT_MAX, FLT_MIN, 3 * FLT_TRUE_MIN}, y(x.rbegin(), x.rend());
    for (const float limit : {0.1f, 0.7f, -0.1f, (float)M_PI}) {
        for (const float near : {std::nextafter(limit, -9.0f), limit, std::nextafter(limit, 9.0f)}) x.push_back(near), y.push_back(1);
    }
    const int n = 2048;
    while (x.size() < n) {
        const int scale = x.size() % 4 ? -30 : (int)(random() % 280) - 182;
        x.push_back(std::ldexp((float)(int)random(), scale));
        y.push_back(std::ldexp((float)(int)random(), scale - random() % 3));
    }
    std::vector<int> whole(n);
    for (int& one : whole) one = (int)random() >> random() % 12;

    int wrong = 0;
    float *out = device_zeros<float>(128 * n), *xs = upload(x), *ys = upload(y);
#define TEXT(expression) #expression,
#define CHECK(name, LIST) \
    { \
        name<<<n / 64, 64>>>(out, xs, ys, upload(whole)); \
        const std::vector<float> got = download(out, 128 * n); \
        const std::vector<const char*> texts{LIST(TEXT)}; \
        for (int i = 0; i < n; i++) { \
            float wanted[128]; \
            name##_values(wanted, x[i], y[i], whole[i]); \
            for (size_t k = 0; k < texts.size(); k++) { \
                const float a = got[128 * i + k], b = wanted[k]; \
                if (std::memcmp(&a, &b, sizeof a) == 0 || (a != a && b != b)) continue; \
                if (++wrong < 20) printf("%s of %a, %a, %d: %a, not %a\n", texts[k], x[i], y[i], whole[i], a, b); \
            } \
        } \
    }
    CHECK(narrowed, NARROWED)
    CHECK(kept, KEPT)
    return finish() || wrong != 0;
}
