// dsp_kernels                  lists the cases, each with its kind
// dsp_kernels cuda|plain CASE  runs one, and checks it; CU2CL_DSP_STATS=1 shows its packets
#include <cstring>

#include "integers.cuh"

namespace {

constexpr int PIXELS = WIDTH * HEIGHT, FEW_BLOCKS = 16;
const dim3 SQUARE(TILE, TILE), WIDE(32, 8);
const int ALL_SAMPLES = blocksFor(SAMPLES), ALL_PIXELS = blocksFor(PIXELS);

Array<float> reals(size_t count) { return {count, -1, 1}; }
Array<uint8_t> bytes(size_t count) { return {count, 0, 256}; }
Array<int16_t> shorts(size_t count, double size = 30000) { return {count, -size, size}; }

struct Case {
    const char* kind;
    const char* name;
    void (*run)();
};

// The arguments are the grid, the block, and those of the kernel.
#define CASE(kind, name, ...) {kind, #name, [] { run<name##Loop>(name, __VA_ARGS__); }}

const Case cases[] = {
    CASE("float", mix, ALL_SAMPLES, THREADS, Array<float>(SAMPLES), reals(SAMPLES), reals(SAMPLES), 0.7f, SAMPLES),
    CASE("float", heterodyne, FEW_BLOCKS, THREADS, Array<float>(2 * SAMPLES), reals(2 * SAMPLES), reals(2 * SAMPLES),
         SAMPLES),
    CASE("float", firTiled, ALL_SAMPLES, THREADS, Array<float>(SAMPLES), reals(SAMPLES), reals(TAPS), SAMPLES),
    CASE("float", laplace, tilesOf(SQUARE), SQUARE, Array<float>(PIXELS), reals(PIXELS), WIDTH, HEIGHT),
    CASE("float", window, ALL_PIXELS, THREADS, Array<float>(PIXELS), reals(PIXELS), reals(WIDTH), reals(HEIGHT), WIDTH,
         HEIGHT),
    CASE("float", cornerTurn, tilesOf(SQUARE), SQUARE, Array<float>(PIXELS), reals(PIXELS), WIDTH, HEIGHT),
    CASE("float", dotTree, FEW_BLOCKS, THREADS, Array<float>(1), reals(SAMPLES), reals(SAMPLES), SAMPLES),
    CASE("float", blockPeaks, ALL_SAMPLES, THREADS, Array<float>(ALL_SAMPLES), reals(SAMPLES), SAMPLES),
    CASE("float", energy, ALL_SAMPLES, THREADS, Array<float>(1), reals(SAMPLES), SAMPLES),
    CASE("float", beamform, blocksFor(32 * HEIGHT), THREADS, Array<float>(HEIGHT), reals(PIXELS), reals(WIDTH), WIDTH,
         HEIGHT),
    CASE("integer", threshold, tilesOf(SQUARE), SQUARE, Array<uint8_t>(PIXELS), bytes(PIXELS), 100, WIDTH, HEIGHT),
    CASE("integer", blend, FEW_BLOCKS, THREADS, Array<uint8_t>(PIXELS), bytes(PIXELS), bytes(PIXELS), 90, PIXELS),
    CASE("integer", grey, ALL_PIXELS, THREADS, Array<uint8_t>(PIXELS), bytes(3 * PIXELS), PIXELS),
    CASE("integer", boxBlur, tilesOf(SQUARE), SQUARE, Array<uint8_t>(PIXELS), bytes(PIXELS), WIDTH, HEIGHT),
    CASE("integer", sobel, tilesOf(WIDE), WIDE, Array<uint8_t>(PIXELS), bytes(PIXELS), WIDTH, HEIGHT),
    CASE("integer", addSaturated, ALL_SAMPLES, THREADS, Array<int16_t>(SAMPLES), shorts(SAMPLES), shorts(SAMPLES),
         SAMPLES),
    CASE("integer", firQ15Tiled, ALL_SAMPLES, THREADS, Array<int16_t>(SAMPLES), shorts(SAMPLES), shorts(TAPS, 2000),
         SAMPLES),
    CASE("integer", firCausal, ALL_SAMPLES, THREADS, Array<int16_t>(SAMPLES), shorts(SAMPLES), shorts(24, 1000), 24,
         SAMPLES),
    CASE("integer", histogram, FEW_BLOCKS, THREADS, Array<unsigned>(256), bytes(PIXELS), PIXELS),
    CASE("integer", countAbove, ALL_SAMPLES, THREADS, Array<int>(1), shorts(SAMPLES), 1000, SAMPLES),
    CASE("integer", sumOfDifferences, FEW_BLOCKS, THREADS, Array<int>(1), bytes(PIXELS), bytes(PIXELS), PIXELS),
    CASE("integer", blockSums, ALL_SAMPLES, THREADS, Array<int>(ALL_SAMPLES), Array<int>(SAMPLES, -1e6, 1e6), SAMPLES),
};

}  // namespace

int main(int argc, char** argv) {
    for (const Case& one : cases) {
        if (argc == 1) std::printf("%s %s\n", one.kind, one.name);
        if (argc != 3 || std::strcmp(argv[2], one.name) != 0) continue;
        runsPlainLoop = std::strcmp(argv[1], "plain") == 0;
        one.run();
        return 0;
    }
    if (argc != 1) std::fprintf(stderr, "usage: dsp_kernels [cuda|plain CASE]\n");
    return argc == 1 ? 0 : 2;
}
