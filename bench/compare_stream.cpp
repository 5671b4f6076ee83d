// Times the comparison of two large frames against just reading them.
//
//     compare_stream FOLDER [MIB]     writes two files of MIB (default 2048) in FOLDER, and removes them again
#include <sys/resource.h>
#include <cu2cl/compare.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <random>

#include "frames/formats.hpp"

namespace {

using namespace cu2cl::verify;

/// A .npy file of random floats, each moved by up to `noise`.
class FrameFile {
public:
    FrameFile(std::string path, const Layout& layout, std::size_t mebibytes, float noise) : path(std::move(path)) {
        std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): both files need the same values.
        std::uniform_real_distribution<float> uniform(-1, 1);
        std::vector<float> block(1 << 18);
        for (float& value : block) value = uniform(random);
        for (float& value : block) value += noise * uniform(random);
        std::ofstream file(this->path, std::ios::binary);
        file.exceptions(std::ios::badbit | std::ios::failbit);
        file << npy_header(layout, mebibytes << 20);
        for (std::size_t i = 0; i < mebibytes; ++i) file.write(reinterpret_cast<const char*>(block.data()), 1 << 20);
        file.flush();
    }
    ~FrameFile() { std::remove(path.c_str()); }

    void read() const {
        const auto file = std::make_shared<const File>(path);
        Storage(file, 0, file->size()).all_pieces([](std::uint64_t, ByteSpan) { return true; });
    }

    std::string path;
};

template <class Action>
double seconds(const Action& action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

void run(const std::string& folder, std::size_t mebibytes, const Layout& layout, const cu2cl::Tolerance& passing = {}) {
    const FrameFile reference(folder + "/compare_stream_reference.npy", layout, mebibytes, 0);
    const FrameFile port(folder + "/compare_stream_port.npy", layout, mebibytes, 1e-6F);
    const auto time_case = [&](const char* name, const cu2cl::Tolerance& tolerance) {
        std::vector<double> reading;
        std::vector<double> comparing;
        cu2cl::Comparison result;
        for (int round = 0; round < 5; ++round) {
            reading.push_back(seconds([&] { reference.read(), port.read(); }));
            comparing.push_back(seconds([&] { result = cu2cl::compare_files(reference.path, port.path, tolerance); }));
        }
        std::printf("%-10s %-17s read %.2f s, compare %.2f s, ratio %.2f, %llu differing\n", layout.name.c_str(), name,
                    median(reading), median(comparing), median(comparing) / median(reading),
                    static_cast<unsigned long long>(result.differing));
    };
    time_case("within tolerance", passing);
    time_case("outside it", {.absolute = 0});
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2 || argc > 3) throw std::runtime_error("usage: compare_stream FOLDER [MIB]");
    const std::size_t mebibytes = argc == 3 ? std::stoul(argv[2]) : 2048;
    run(argv[1], mebibytes, Layout::of(Scalar::f32));
    run(argv[1], mebibytes, Layout::complex_of(Scalar::f32));
    run(argv[1], mebibytes, Layout::of(Scalar::u8), {.absolute = 255});
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("peak resident memory %.1f MiB\n", static_cast<double>(usage.ru_maxrss) / 1024);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
