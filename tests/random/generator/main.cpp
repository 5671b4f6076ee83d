// Usage: generate_kernels FIRST_SEED COUNT
// Prints a CUDA program that runs random kernels, and prints a checksum of what each wrote.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

#include "kernel.hpp"

int main(int argc, char** argv) try {
    using namespace random_kernels;
    if (argc != 3) throw std::invalid_argument("usage: generate_kernels FIRST_SEED COUNT");
    const unsigned first = std::stoul(argv[1]);
    const unsigned end = first + std::stoul(argv[2]);
    fmt::print("#include \"harness.cuh\"\n");
    std::string cases;
    for (unsigned seed = first; seed < end; ++seed) {
        const auto [code, launch] = seed % 16 == 0 ? language_kernel(seed) : meeting_kernel(seed);
        fmt::print("\n{}", code);
        cases += fmt::format("    {{{0}, k{0}, {{{1}}}, {{{2}}}, {3}}},\n", seed, fmt::join(launch.grid, ", "),
                             fmt::join(launch.block, ", "), launch.needs_all_blocks_resident);
    }
    fmt::print("\nconst Case cases[] = {{\n{}}};\n\n", cases);
    fmt::print("int main(int argc, char **argv) {{ return run_cases(cases, {}, argc, argv); }}\n", end - first);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
