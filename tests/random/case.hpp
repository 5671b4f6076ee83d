// What the harness and the reference share: a kernel's launch, its memory, and the line that is printed for it.
#pragma once
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

constexpr unsigned words = 4;
constexpr int argument = 3;

struct Case {
    unsigned seed;
    void (*kernel)(const unsigned* in, unsigned* out, unsigned* common, int n);
    unsigned grid[3], block[3];
    bool needs_all_blocks_resident;

    unsigned blocks() const { return grid[0] * grid[1] * grid[2]; }
    unsigned threads() const { return block[0] * block[1] * block[2]; }
    /// The words in each of the three arrays.
    unsigned size() const { return 64 + words * blocks() * threads(); }

    void fill_input(unsigned* in) const {
        for (unsigned i = 0, state = seed; i < size(); i++) {
            state = state * 1664525U + 1013904223U;
            in[i] = static_cast<int>(state) >> (state >> 8) % 32;
        }
    }

    /// `written` is `out` and then `common`. RANDOM_WORDS=1 prints each word too.
    void print(const unsigned* written) const {
        unsigned long long sum = 0;
        const bool lists = std::getenv("RANDOM_WORDS") != nullptr;
        for (unsigned i = 0; i < 2 * size(); i++) {
            sum = (sum ^ sum >> 29 ^ written[i]) * 0x9e3779b97f4a7c15ULL;
            if (lists && written[i] != 0)
                std::printf("%s[%u] %08x\n", i < size() ? "out" : "common", i % size(), written[i]);
        }
        std::printf("k%u %016llx\n", seed, sum);
    }
};

/// Prints one line.
void run_case(const Case& test);

/// The arguments are how many cases to pass over, and the seconds after which a case counts as hung.
inline int run_cases(const Case* cases, int count, int argc, char** argv) {
    for (long i = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 0; i < count; i++) {
        alarm(argc > 2 ? std::strtoul(argv[2], nullptr, 10) : 60);
        run_case(cases[i]);
        std::fflush(stdout);
    }
    return 0;
}
