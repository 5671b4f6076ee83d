// A full port, written by hand, for the tests of verification and capture. Its form for the FPGA emulator can have a
// fault that the portable form lacks.
//
//     pipeline [frames=N] [fault=N] [kill=FRAME] [file_limit=BYTES] [shift=BYTES] [threads=N] [edited=1]
#include <sys/resource.h>
#include <cu2cl/port.hpp>

#include <array>
#include <csignal>
#include <cstdio>
#include <map>
#include <numeric>
#include <thread>

#include "base/checksum.hpp"
#include "base/system/folder.hpp"

namespace {

struct Particle {
    char tag;
    float2 position;
    int id;
};

void turn(float2*, int, float) {}
void smooth(const float*, float*, int) {}
void advance(Particle*) {}
void scale_rows(float**) {}
std::array<float, 2> taps{0.25F, 0.75F};
int moves = 0;

struct Form {
    Form(const std::string& target, const std::string& prefix)
        : source(prefix + cu2cl::system::File(VERIFY_TESTS "/pipeline/pipeline.cl").whole_text()),
          manifest(cu2cl::system::File(VERIFY_TESTS "/pipeline/pipeline.cl.json").whole_text()) {
        manifest.replace(manifest.find("@TARGET@"), 8, target);
        manifest.replace(manifest.find("@CHECKSUM@"), 10, cu2cl::checksum(source));
    }
    std::string source;
    std::string manifest;
};

void check(cu2clError_t status) {
    if (status != cu2clSuccess) throw std::runtime_error(cu2clGetErrorString(status));
}

template <class T>
T* upload(const std::vector<T>& values) {
    T* pointer = nullptr;
    check(cu2clMalloc(&pointer, values.size() * sizeof(T)));
    check(cu2clMemcpy(pointer, values.data(), values.size() * sizeof(T), cu2clMemcpyHostToDevice));
    return pointer;
}

float* ramp(std::size_t count, float first) {
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), first);
    return upload(values);
}

/// Fails the writes of large files as a full disk would, while small ones still succeed.
void limit_file_size(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{bytes, bytes};
    setrlimit(RLIMIT_FSIZE, &limit);
}

void run_frames(const std::map<std::string, int>& options) {
    auto* points = reinterpret_cast<float2*>(ramp(2048, 0));
    float* halves = ramp(128, 1);
    Particle* particles = upload(std::vector<Particle>(8));
    float* block = ramp(32, 1);
    float** rows = upload(std::vector{block + 16, block, ramp(16, 100)});
    for (int frame = 0; frame < options.at("frames"); ++frame) {
        if (frame == options.at("kill")) std::raise(SIGKILL);
        if (frame == 1 && options.at("file_limit") > 0) limit_file_size(options.at("file_limit"));
        cu2cl::launch(turn, 2, 32)(points + 4, 60, 0.1F * static_cast<float>(frame + 1));
        cu2cl::launch(smooth, 2, 32)(halves, halves + 64, 64);
        cu2cl::launch(advance, 1, 8)(particles);
        cu2cl::launch(scale_rows, dim3(1, 3), 16)(rows);
        check(cu2clGetLastError());
    }
    float2 point{};
    check(cu2clMemcpy(&point, points + 4 + 37, sizeof(point), cu2clMemcpyDeviceToHost));
    std::printf("point 37 is at height %.1f\n", point.y);
}

}  // namespace

int main(int argc, char** argv) try {
    std::map<std::string, int> options{{"frames", 3}, {"fault", 0},   {"kill", -1}, {"file_limit", 0},
                                       {"shift", 0},  {"threads", 1}, {"edited", 0}};
    for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
        options.at(word.substr(0, word.find('='))) = std::stoi(word.substr(word.find('=') + 1));
    }
    Form portable("portable", "");
    if (options["edited"] != 0) portable.source += "// Tuned by hand.\n";
    const Form fpga("intel-fpga", "#define FAULT " + std::to_string(options["fault"]) + "\n");
    const std::array<cu2cl::EmbeddedForm, 2> forms{
        {{portable.source.c_str(), portable.manifest.c_str()}, {fpga.source.c_str(), fpga.manifest.c_str()}}};
    const cu2cl::EmbeddedModule embedded{forms.data(), forms.size()};
    const cu2cl::Module module(embedded, {cu2cl::kernel("turn", turn), cu2cl::kernel("smooth", smooth),
                                          cu2cl::kernel("advance", advance), cu2cl::kernel("scale_rows", scale_rows),
                                          cu2cl::variable("taps", taps), cu2cl::variable("moves", moves)});
    // Moves every later allocation.
    if (options["shift"] > 0) upload(std::vector<char>(options["shift"]));
    std::vector<std::jthread> threads;
    for (int i = 1; i < options["threads"]; ++i) threads.emplace_back(run_frames, options);
    run_frames(options);
} catch (const std::exception& error) {
    std::fprintf(stderr, "pipeline: %s\n", error.what());
    return 3;
}
