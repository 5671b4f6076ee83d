// cu2cl::fft against the definition of the DFT, on the device that CU2CL_DEVICE names. Layouts and error codes are
// compared with cuFFT's in tests/conformance/libs; here are the sizes at which VkFFT or the generators for
// DSPs and FPGAs change their method.
#include <cu2cl/fft.h>
#include <cu2cl/native.h>
#include <cu2cl/runtime.h>
#include <gtest/gtest.h>

#include <array>
#include <complex>
#include <functional>
#include <future>
#include <memory>
#include <numbers>
#include <random>
#include <vector>

namespace {

using Complex = std::complex<double>;

template <class T>
class DeviceArray {
public:
    explicit DeviceArray(const std::vector<T>& values) : count_(values.size()) {
        void* memory = nullptr;
        EXPECT_EQ(cu2clMalloc(&memory, count_ * sizeof(T)), cu2clSuccess);
        memory_.reset(memory);
        EXPECT_EQ(cu2clMemcpy(memory, values.data(), count_ * sizeof(T), cu2clMemcpyHostToDevice), cu2clSuccess);
    }

    template <class As = T>
    As* at(std::size_t index = 0) const {
        return reinterpret_cast<As*>(static_cast<T*>(memory_.get()) + index);
    }

    std::vector<T> read() const {
        std::vector<T> values(count_);
        EXPECT_EQ(cu2clMemcpy(values.data(), at(), count_ * sizeof(T), cu2clMemcpyDeviceToHost), cu2clSuccess);
        return values;
    }

private:
    std::size_t count_;
    std::unique_ptr<void, decltype(&cu2clFree)> memory_{nullptr, cu2clFree};
};

struct Case {
    std::array<int, 3> n;
    int batch;
    cu2clfftType forward;

    bool real() const { return forward == CU2CLFFT_R2C || forward == CU2CLFFT_D2Z; }
    bool doubles() const { return forward == CU2CLFFT_Z2Z || forward == CU2CLFFT_D2Z; }
    cu2clfftType inverse() const { return !real() ? forward : doubles() ? CU2CLFFT_Z2D : CU2CLFFT_C2R; }
    std::size_t points() const { return std::size_t{1} * n[0] * n[1] * n[2]; }
    int bins_in_row() const { return real() ? n[2] / 2 + 1 : n[2]; }
    std::size_t bins() const { return points() / n[2] * bins_in_row(); }
};

std::ostream& operator<<(std::ostream& out, const Case& c) {
    return out << (c.doubles() ? "double_" : "float_") << (c.real() ? "real_" : "complex_") << c.n[0] << 'x' << c.n[1]
               << 'x' << c.n[2] << "_times_" << c.batch;
}

class Plan {
public:
    Plan(cu2clfftType type, const std::function<cu2clfftResult(cu2clfftHandle*)>& make) : type_(type) {
        EXPECT_EQ(make(&handle_), CU2CLFFT_SUCCESS);
    }
    Plan(const Case& c, cu2clfftType type)
        : Plan(type, [&](cu2clfftHandle* handle) {
              return cu2clfftPlanMany(handle, 3, c.n.data(), nullptr, 1, 0, nullptr, 1, 0, type, c.batch);
          }) {}
    ~Plan() { cu2clfftDestroy(handle_); }
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;

    cu2clfftHandle handle() const { return handle_; }

    cu2clfftResult run(void* in, void* out, int direction = CU2CLFFT_FORWARD) const {
        switch (type_) {
        case CU2CLFFT_C2C:
            return cu2clfftExecC2C(handle_, static_cast<float2*>(in), static_cast<float2*>(out), direction);
        case CU2CLFFT_R2C: return cu2clfftExecR2C(handle_, static_cast<float*>(in), static_cast<float2*>(out));
        case CU2CLFFT_C2R: return cu2clfftExecC2R(handle_, static_cast<float2*>(in), static_cast<float*>(out));
        case CU2CLFFT_Z2Z:
            return cu2clfftExecZ2Z(handle_, static_cast<double2*>(in), static_cast<double2*>(out), direction);
        case CU2CLFFT_D2Z: return cu2clfftExecD2Z(handle_, static_cast<double*>(in), static_cast<double2*>(out));
        default: return cu2clfftExecZ2D(handle_, static_cast<double2*>(in), static_cast<double*>(out));
        }
    }

private:
    cu2clfftType type_;
    cu2clfftHandle handle_ = CU2CLFFT_PLAN_NULL;
};

template <class Real>
Complex direct_bin(const Case& c, const Real* signal, std::size_t bin) {
    const std::array<std::size_t, 3> k = {bin / c.bins_in_row() / c.n[1], bin / c.bins_in_row() % c.n[1],
                                          bin % c.bins_in_row()};
    std::array<std::vector<Complex>, 3> turns;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        for (std::size_t j = 0, n = c.n[axis]; j < n; ++j) {
            turns[axis].push_back(
                std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(j * k[axis] % n) / c.n[axis]));
        }
    }
    Complex sum = 0;
    for (const Complex z : turns[0]) {
        for (const Complex y : turns[1]) {
            Complex row = 0;
            for (const Complex x : turns[2]) {
                row += x * Complex(signal[0], c.real() ? 0 : signal[1]);
                signal += c.real() ? 1 : 2;
            }
            sum += row * y * z;
        }
    }
    return sum;
}

// Some bins are checked against the definition, and every sample after the way back. Both arrays lie inside their
// allocations.
template <class Real>
void expect_right_both_ways(const Case& c) {
    constexpr std::size_t margin = 6;
    const double tolerance = c.doubles() ? 1e-13 : 4e-6;
    const std::size_t scalars = c.points() * (c.real() ? 1 : 2);
    std::mt19937 random(c.points());
    std::vector<Real> signal(scalars * c.batch + 2 * margin);
    for (Real& value : signal) value = std::uniform_real_distribution<Real>(-1, 1)(random);
    const DeviceArray<Real> samples(signal);
    const DeviceArray<Real> spectra(std::vector<Real>(2 * c.bins() * c.batch + 2 * margin, 7));

    ASSERT_EQ(Plan(c, c.forward).run(samples.at(margin), spectra.at(margin)), CU2CLFFT_SUCCESS);
    const std::vector<Real> spectrum = spectra.read();
    EXPECT_EQ(spectrum[margin - 1], 7);
    EXPECT_EQ(spectrum[spectrum.size() - margin], 7);
    const std::size_t bins = c.bins() * c.batch;
    for (std::size_t trial = 0; trial < 12; ++trial) {
        const std::size_t bin = trial == 0 ? bins - 1 : random() % bins;
        const Complex expected = direct_bin(c, &signal[margin + bin / c.bins() * scalars], bin % c.bins());
        const Complex found(spectrum[margin + 2 * bin], spectrum[margin + 2 * bin + 1]);
        ASSERT_LE(std::abs(found - expected), tolerance * std::sqrt(c.points())) << "bin " << bin;
    }

    ASSERT_EQ(Plan(c, c.inverse()).run(spectra.at(margin), samples.at(margin), CU2CLFFT_INVERSE), CU2CLFFT_SUCCESS);
    const std::vector<Real> back = samples.read();
    for (std::size_t i = 0; i < back.size(); ++i) {
        const double gain = i < margin || i >= back.size() - margin ? 1 : static_cast<double>(c.points());
        ASSERT_NEAR(back[i] / gain, signal[i], tolerance) << "sample " << i;
    }
}

class Sizes : public testing::TestWithParam<Case> {};

TEST_P(Sizes, MatchTheDefinition) {
    GetParam().doubles() ? expect_right_both_ways<double>(GetParam()) : expect_right_both_ways<float>(GetParam());
}

INSTANTIATE_TEST_SUITE_P(Fft, Sizes,
                         testing::Values(Case{{1, 480, 1280}, 1, CU2CLFFT_R2C},  // The sample's kernels, inside.
                                         Case{{1, 1, 16384}, 2, CU2CLFFT_C2C},   // Too long for local memory.
                                         Case{{1, 17, 2}, 3, CU2CLFFT_R2C},      // Bluestein's method.
                                         Case{{5, 1, 1}, 2, CU2CLFFT_D2Z}),
                         testing::PrintToStringParamName());

INSTANTIATE_TEST_SUITE_P(OnCores, Sizes,
                         testing::Values(Case{{1, 120, 160}, 1, CU2CLFFT_C2C},   // The sample's.
                                         Case{{1, 7, 10}, 3, CU2CLFFT_R2C},      // More lines than cores.
                                         Case{{9, 13, 15}, 1, CU2CLFFT_D2Z},     // Odd rows.
                                         Case{{1, 37, 82}, 1, CU2CLFFT_R2C},     // Convolutions.
                                         Case{{1, 1, 50000}, 2, CU2CLFFT_C2C}),  // Buffers and tables in global memory.
                         testing::PrintToStringParamName());

INSTANTIATE_TEST_SUITE_P(Streaming, Sizes,
                         testing::Values(Case{{1, 30, 18}, 3, CU2CLFFT_C2C},    // Each radix, and lanes left empty.
                                         Case{{3, 4, 15}, 2, CU2CLFFT_D2Z},     // Odd rows.
                                         Case{{1, 1, 8192}, 2, CU2CLFFT_C2C},   // The most that is kept on the chip.
                                         Case{{1, 2, 10125}, 2, CU2CLFFT_R2C},  // Two kernels for a line.
                                         Case{{1, 9000, 4}, 2, CU2CLFFT_R2C},   // And for a column.
                                         Case{{1, 1, 1}, 5, CU2CLFFT_R2C}),
                         testing::PrintToStringParamName());

/// Every length that an FPGA has kernels for. Each of the shorter ones is a complex column, and a real row.
std::vector<Case> every_streaming_size() {
    constexpr int longest = 1 << 20;
    std::vector<Case> cases;
    for (int fives = 1; fives <= longest; fives *= 5) {
        for (int odd = fives; odd <= longest; odd *= 3) {
            for (int n = odd; n <= longest; n *= 2) {
                const bool doubles = cases.size() % 7 == 0;
                const Case complex{{1, n, 1}, 1, doubles ? CU2CLFFT_Z2Z : CU2CLFFT_C2C};
                const Case real{{1, 1, n}, n <= 8192 ? 3 : 1, doubles ? CU2CLFFT_D2Z : CU2CLFFT_R2C};
                if (n <= 8192) cases.insert(cases.end(), {Case{{1, n, 9}, 1, complex.forward}, real});
                if (n > 8192) cases.push_back(cases.size() % 2 == 0 ? complex : real);
            }
        }
    }
    return cases;
}

// For scripts/test-fpga-fft.
INSTANTIATE_TEST_SUITE_P(DISABLED_Streaming, Sizes, testing::ValuesIn(every_streaming_size()),
                         testing::PrintToStringParamName());

std::vector<Case> every_kind_of_size() {
    std::vector<Case> cases;
    const std::array types = {CU2CLFFT_C2C, CU2CLFFT_R2C, CU2CLFFT_Z2Z, CU2CLFFT_D2Z, CU2CLFFT_C2C};
    const auto add = [&](int nx, int ny, int nz, int batch) {
        cases.push_back({{nx, ny, nz}, batch, types[cases.size() % types.size()]});
    };
    for (int n = 1; n <= 66; ++n) add(1, 1, n, 1 + n % 7);
    for (const int n : {100,  121,  127,  143,  169,  243,  256,  343,   509,   625,   1000,  1021,  1331,   2047,
                        2187, 2197, 4096, 4099, 5005, 8191, 8192, 10000, 15625, 44100, 65536, 65537, 100003, 1 << 20}) {
        add(1, 1, n, n < 10000 ? 3 : 1);
        if (n < 20000) add(1, n, 2 + n % 5, 1 + n % 2);
    }
    for (int n = 2; n < 24; ++n) add(n, 2 + n * 7 % 19, 2 + n * 5 % 23, 1 + n % 3);
    for (const auto& [ny, nz] : {std::pair{1080, 1920}, {481, 641}, {1024, 1024}, {2, 20000}, {3, 8209}})
        add(1, ny, nz, 1);
    add(1, 4, 4, 70000);
    add(1, 1, 2, 1000003);
    add(64, 64, 64, 2);
    add(4100, 2, 3, 1);
    return cases;
}

// Many minutes of compiling: run with --gtest_also_run_disabled_tests on a new device or a new VkFFT.
INSTANTIATE_TEST_SUITE_P(DISABLED_Sweep, Sizes, testing::ValuesIn(every_kind_of_size()),
                         testing::PrintToStringParamName());

/// Transforms of 6 points, 3 at a time and in place, whose results lie on the input of the others.
struct Overlap {
    cu2clfftType type;
    int input_stride, input_distance, output_stride, output_distance;
};

void expect_right_in_place(const Overlap& o) {
    constexpr int n = 6;
    constexpr int batch = 3;
    const int input_scalars = o.type == CU2CLFFT_R2C ? 1 : 2;
    const int output_scalars = o.type == CU2CLFFT_C2R ? 1 : 2;
    std::mt19937 random(o.type);
    std::vector<float> before(100);
    for (float& value : before) value = std::uniform_real_distribution<float>(-1, 1)(random);
    const DeviceArray<float> data(before);
    const Plan plan(o.type, [&](cu2clfftHandle* handle) {
        return cu2clfftPlanMany(handle, 1, &n, &n, o.input_stride, o.input_distance, &n, o.output_stride,
                                o.output_distance, o.type, batch);
    });
    ASSERT_EQ(plan.run(data.at(), data.at()), CU2CLFFT_SUCCESS);
    const std::vector<float> after = data.read();
    const auto element = [](const std::vector<float>& array, std::size_t scalars, int index) {
        return Complex(array[scalars * index], scalars == 2 ? array[scalars * index + 1] : 0);
    };
    for (int line = 0; line < batch; ++line) {
        for (int k = 0; k < (o.type == CU2CLFFT_R2C ? n / 2 + 1 : n); ++k) {
            Complex expected = 0;
            for (int j = 0; j < n; ++j) {
                const bool mirrored = o.type == CU2CLFFT_C2R && j > n / 2;
                const Complex x =
                    element(before, input_scalars, line * o.input_distance + (mirrored ? n - j : j) * o.input_stride);
                const double turns = (o.type == CU2CLFFT_C2R ? 1.0 : -1.0) * j * k / n;
                expected += (mirrored ? std::conj(x) : x) * std::polar(1.0, 2 * std::numbers::pi * turns);
            }
            if (o.type == CU2CLFFT_C2R) expected.imag(0);
            const Complex found = element(after, output_scalars, line * o.output_distance + k * o.output_stride);
            EXPECT_LE(std::abs(found - expected), 1e-5) << "type " << o.type << ", line " << line << ", element " << k;
        }
    }
}

TEST(Generated, LinesMayOverwriteEachOthersInput) {
    expect_right_in_place({CU2CLFFT_C2C, 1, 6, 3, 1});
    expect_right_in_place({CU2CLFFT_R2C, 3, 2, 3, 1});
    expect_right_in_place({CU2CLFFT_C2R, 1, 4, 1, 11});
}

const Case small_real{{1, 6, 8}, 2, CU2CLFFT_R2C};

TEST(Fft, InverseRealTransformIgnoresWhatNoRealSignalHas) {
    const Plan plan(small_real, CU2CLFFT_C2R);
    std::vector<float2> spectrum(2 * small_real.bins(), {0, 0});
    spectrum[0] = {3, 5};
    spectrum[4] = {0, -2};
    const DeviceArray<float2> input(spectrum);
    const DeviceArray<float> output(std::vector<float>(2 * small_real.points()));
    ASSERT_EQ(plan.run(input.at(), output.at()), CU2CLFFT_SUCCESS);
    const std::vector<float> signal = output.read();
    for (std::size_t i = 0; i < signal.size(); ++i) EXPECT_NEAR(signal[i], i < small_real.points() ? 3 : 0, 1e-6);
}

TEST(Fft, OnePlanServesTwoStreamsAtOnce) {
    const Plan plan(small_real, CU2CLFFT_R2C);
    std::array<cu2clStream_t, 2> streams{};
    for (cu2clStream_t& stream : streams) ASSERT_EQ(cu2clStreamCreate(&stream), cu2clSuccess);
    std::vector<DeviceArray<float>> arrays;
    while (arrays.size() < 16) {
        arrays.emplace_back(std::vector<float>(4 * small_real.bins(), static_cast<float>(arrays.size())));
    }
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        cu2clfftSetStream(plan.handle(), streams[i % 2]);
        ASSERT_EQ(plan.run(arrays[i].at(), arrays[i].at()), CU2CLFFT_SUCCESS);
    }
    for (std::size_t i = 0; i < arrays.size(); ++i) EXPECT_EQ(arrays[i].read()[0], i * small_real.points());
    for (cu2clStream_t stream : streams) cu2clStreamDestroy(stream);
}

TEST(Fft, APlanIsMadeRunAndDestroyedBehindAHostFunction) {
    const DeviceArray<float> data(std::vector<float>(4 * small_real.bins(), 1));
    std::promise<void> released;
    std::future<void> gate = released.get_future();
    const auto hold = [](void* until) { static_cast<std::future<void>*>(until)->wait(); };
    ASSERT_EQ(cu2clLaunchHostFunc(nullptr, hold, &gate), cu2clSuccess);
    {
        const Plan plan(small_real, CU2CLFFT_R2C);
        EXPECT_EQ(plan.run(data.at(), data.at()), CU2CLFFT_SUCCESS);
    }
    released.set_value();
    EXPECT_EQ(data.read()[0], small_real.points());
}

TEST(Fft, UsesAWorkAreaThatItIsGivenAndRefusesOneTooSmall) {
    const Plan plan(small_real, CU2CLFFT_R2C);
    std::size_t bytes = 0;
    ASSERT_EQ(cu2clfftGetSize(plan.handle(), &bytes), CU2CLFFT_SUCCESS);
    const std::vector<char> zeros(bytes);
    const DeviceArray<char> area(zeros);
    const DeviceArray<float> data(std::vector<float>(4 * small_real.bins(), 1));
    cu2clfftSetWorkArea(plan.handle(), area.at(16));
    EXPECT_EQ(plan.run(data.at(), data.at()), CU2CLFFT_EXEC_FAILED);
    cu2clfftSetWorkArea(plan.handle(), area.at());
    ASSERT_EQ(plan.run(data.at(), data.at()), CU2CLFFT_SUCCESS);
    EXPECT_EQ(data.read()[0], small_real.points());
    EXPECT_NE(area.read(), zeros);
}

TEST(Fft, WrongArgumentsChangeNothing) {
    const Plan plan(small_real, CU2CLFFT_R2C);
    const std::vector<float> ones(4 * small_real.bins(), 1);
    const DeviceArray<float> data(ones);
    const DeviceArray<float> other(ones);
    std::vector<float> on_the_host = ones;
    EXPECT_EQ(plan.run(other.at(), data.at(2)), CU2CLFFT_EXEC_FAILED);
    EXPECT_EQ(plan.run(on_the_host.data(), data.at()), CU2CLFFT_EXEC_FAILED);
    EXPECT_EQ(plan.run(nullptr, data.at()), CU2CLFFT_EXEC_FAILED);
    EXPECT_EQ(cu2clfftExecC2C(plan.handle(), data.at<float2>(), data.at<float2>(), CU2CLFFT_FORWARD),
              CU2CLFFT_INVALID_PLAN);
    EXPECT_EQ(data.read(), ones);

    cu2clfftHandle handle = 0;
    EXPECT_EQ(cu2clfftPlan3d(&handle, 1 << 30, 1 << 30, 1 << 30, CU2CLFFT_C2C), CU2CLFFT_INVALID_SIZE);
    EXPECT_EQ(cu2clfftPlan2d(&handle, 1 << 22, 1 << 22, CU2CLFFT_C2C), CU2CLFFT_ALLOC_FAILED);
    const int n = 8;
    EXPECT_EQ(cu2clfftPlanMany(&handle, 1, &n, &n, 2, 16, nullptr, 1, 0, CU2CLFFT_C2C, 2), CU2CLFFT_INVALID_VALUE);
}

TEST(Fft, HandlesNeitherGrowNorOutliveTheirPlan) {
    const Case prime{{1, 17, 2}, 3, CU2CLFFT_R2C};
    const DeviceArray<float> data(std::vector<float>(6 * prime.bins()));
    const auto live = [] {
        cu2clDeviceSynchronize();
        const cu2clHandleCounts counts = cu2clGetHandleCounts();
        return std::array{counts.queues, counts.programs, counts.kernels, counts.buffers};
    };
    ASSERT_EQ(Plan(prime, CU2CLFFT_R2C).run(data.at(), data.at()), CU2CLFFT_SUCCESS);
    const auto without_plan = live();
    {
        const Plan plan(prime, CU2CLFFT_R2C);
        ASSERT_EQ(plan.run(data.at(), data.at()), CU2CLFFT_SUCCESS);
        const auto with_plan = live();
        EXPECT_GT(with_plan, without_plan);
        for (int round = 0; round < 100; ++round) plan.run(data.at(), data.at());
        EXPECT_EQ(live(), with_plan);
    }
    EXPECT_EQ(live(), without_plan);
}

}  // namespace
