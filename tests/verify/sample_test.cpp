// The sample's kernels, against what they computed on a real NVIDIA GPU. gpu-check made the captures.
#include <cu2cl/compare.hpp>

#include <complex>
#include <numbers>

#include "base/numbers.hpp"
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

using Packets = InScratchFolder;

TEST_F(Packets, AreThoseThatTheDriverCounts) {
    need_device("dsp");
    if (IsSkipped()) return;
    const Words replay{CU2CL_PROGRAM, "replay", clean_scene, "--device", "dsp", "--kernels", "kthLaw"};
    Words as_json = replay;
    as_json.insert(as_json.end(), {"--json", "--report", "report"});
    const Outcome outcome = run(as_json, {"CU2CL_DSP_STATS=1"});
    const std::string total = json_at(outcome.out, "/kernels/0/packets");
    EXPECT_THAT(outcome.err, testing::ContainsRegex(" " + total + " +[0-9]+ +kthLaw"));
    EXPECT_EQ(json_at(outcome.out, "/packets"), total);
    EXPECT_EQ(
        std::stoull(json_at(outcome.out, "/checks/0/packets")) + std::stoull(json_at(outcome.out, "/checks/1/packets")),
        std::stoull(total));

    const std::string shown = grouped(std::stoull(total));
    EXPECT_THAT(read_file("report/index.html"), testing::AllOf(HasSubstr("<th>Packets"), HasSubstr("<td>" + shown)));
    expect(run(replay), 0, {"packets", shown, "Packets are not cycles"});
}

TEST_F(Packets, AreLeftOutWhereNoneAreCounted) {
    need_device("cpu");
    if (IsSkipped()) return;
    const Outcome outcome = cu2cl({"replay", clean_scene, "--device", "cpu", "--json", "--report", "report"});
    expect(outcome, 0, {"kthLaw"});
    EXPECT_THAT(outcome.out + read_file("report/index.html"), Not(HasSubstr("ackets")));
}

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
