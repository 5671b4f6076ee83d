// Usage: kernels SIDE [NAME...]
//
// Runs kernels on about SIDE x SIDE random elements, checks their results, and prints the microseconds that each takes.
#include <cstring>

#include "arithmetic.cuh"
#include "collective.cuh"
#include "kth_law.cuh"
#include "streaming.cuh"

struct Benchmark {
    const char* name;
    double (*run)(int side);
};

const Benchmark benchmarks[] = {
    {"triad", runTriad},
    {"stencil", runStencil},
    {"transpose", runTranspose},
    {"gemm", runTiledProduct},
    {"sum", [](int side) { return runSum(side, sumByShuffles); }},
    {"scan", [](int side) { return runScan(side, scanByShuffles); }},
    {"ballot", [](int side) { return runPack(side, packByBallot); }},
    {"butterfly", [](int side) { return runLargest(side, largestByButterfly); }},
    {"histogram", runHistogram},
    {"n-body", runBodies},
    {"convolution", runConvolution},
    {"spmv", runSparseProduct},
    {"black-scholes", runBlackScholes},
    {"kth-law", runKthLaw},
    {"sum-shared", [](int side) { return runSum(side, sumInSharedMemory); }},
    {"scan-shared", [](int side) { return runScan(side, scanInSharedMemory); }},
    {"ballot-shared", [](int side) { return runPack(side, packInSharedMemory); }},
    {"butterfly-shared", [](int side) { return runLargest(side, largestInSharedMemory); }},
};

int main(int argc, char** argv) {
    const int side = argc > 1 ? std::atoi(argv[1]) : 0;
    if (side <= 0 || side > 16384 || side % 64 != 0) {
        std::fprintf(stderr, "usage: kernels SIDE [NAME...], where SIDE is a multiple of 64 up to 16384\n");
        return 2;
    }
    for (const Benchmark& benchmark : benchmarks) {
        const auto names_it = [&](const char* name) { return std::strcmp(name, benchmark.name) == 0; };
        if (argc > 2 && std::none_of(argv + 2, argv + argc, names_it)) continue;
        std::printf("%s %.2f\n", benchmark.name, benchmark.run(side));
        std::fflush(stdout);
    }
}
