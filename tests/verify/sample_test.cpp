// The sample's kernels, against what they computed on a real NVIDIA GPU. gpu-check made the captures.
#include <cu2cl/compare.hpp>

#include <complex>
#include <numbers>

#include "support.hpp"

namespace cu2cl::verify::test {
namespace {

const std::string noisy_scene = VERIFY_TESTS "/captures/cuda-noisy";
const std::string clean_scene = VERIFY_TESTS "/captures/cuda-clean";

class CudaCaptures : public InScratchFolder, public testing::WithParamInterface<const char*> {
protected:
    void SetUp() override { need_device(GetParam()); }
};

TEST_P(CudaCaptures, ReplayWithinTheDefaultTolerance) {
    expect(cu2cl({"replay", noisy_scene, "--device", GetParam()}), 0,
           {"captured on cuda (NVIDIA", "SAME: 10 launches"});
    expect(cu2cl({"replay", clean_scene, "--device", GetParam()}), 0, {"captured on cuda (NVIDIA", "SAME: 2 launches"});
}

TEST_P(CudaCaptures, PlantedFaultsAreCaughtAndLocated) {
    const std::string source = string_at(read_file(noisy_scene + "/launches/000000.json"), "/forms/0/source");
    write_file("faulty.cl", run({"sed", "-f", VERIFY_TESTS "/planted.sed", noisy_scene + "/kernels/" + source}).out);
    const Outcome outcome = cu2cl({"replay", noisy_scene, "--device", GetParam(), "--source", "faulty.cl"});
    expect(outcome, 1,
           {"pad differs in frame 0 (launch 0)", "1 of 6,144 elements differs (1 value with an unmatched NaN",
            "worst field[777].x: reference ", "port nan", "kthLaw differs in frame 0 (launch 1)",
            " of 6,144 elements differ\n    first spectrum[0].x", "multiplyConjugate differs in frame 0 (launch 4)",
            "1 of 6,144 elements differs\n    worst spectrum[100].", "8 of 10 launches differ"});
    EXPECT_THAT(outcome.out, testing::ContainsRegex("findPeak +same"));
}

INSTANTIATE_TEST_SUITE_P(, CudaCaptures, testing::Values("cpu", "fpga-emu", "dsp", "oclgrind"), [](const auto& device) {
    return device.param == std::string("fpga-emu") ? "fpga_emu" : device.param;
});

using Spectrum = std::vector<std::complex<float>>;

/// The 64 x 64 spectrum of a clean 16 x 16 square, summed in the given precision. Many of its bins are truly zero.
template <class Real>
Spectrum spectrum_of_square() {
    std::vector<std::complex<Real>> side(64);
    for (int bin = 0; bin < 64; ++bin) {
        for (int x = 0; x < 16; ++x) side[bin] += std::complex<Real>(std::polar(1.0, -std::numbers::pi * bin * x / 32));
    }
    Spectrum spectrum;
    for (const std::complex<Real> row : side) {
        for (const std::complex<Real> column : side) spectrum.emplace_back(row * column);
    }
    return spectrum;
}

Spectrum kth_law(Spectrum spectrum) {
    for (std::complex<float>& bin : spectrum) bin = std::polar(std::pow(std::abs(bin), 0.1F), std::arg(bin));
    return spectrum;
}

using CleanScene = InScratchFolder;

TEST_F(CleanScene, TheKthLawAmplifiesRoundingAndTheVerdictSaysWhatToDo) {
    const auto compare_spectra = [](const Spectrum& reference, const Spectrum& port) {
        write_file("reference.raw", raw_bytes(reference));
        write_file("port.raw", raw_bytes(port));
        return cu2cl({"compare", "reference.raw", "port.raw", "--dtype", "complex64"});
    };
    const Spectrum exact = spectrum_of_square<double>();
    const Spectrum rounded = spectrum_of_square<float>();
    EXPECT_FALSE(compare(exact, rounded, {.relative = 1e-3}));
    expect(compare_spectra(exact, rounded), 0, {"SAME"});
    expect(compare_spectra(kth_law(exact), kth_law(rounded)), 1,
           {"from the same inputs", "CU2CL_VERIFY", "cu2cl replay"});
}

}  // namespace
}  // namespace cu2cl::verify::test
