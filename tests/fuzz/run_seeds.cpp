// Stands in for libFuzzer: runs each file of a folder through a target, whole, cut short, and with a byte changed.
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int argc, char** argv) {
    constexpr int changes = 12;
    int seeds = 0;
    for (const auto& entry : std::filesystem::directory_iterator(argc == 2 ? argv[1] : "")) {
        std::ifstream file(entry.path(), std::ios::binary);
        const std::vector<std::uint8_t> seed(std::istreambuf_iterator<char>(file), {});
        std::printf("%s\n", entry.path().c_str());
        std::fflush(stdout);
        LLVMFuzzerTestOneInput(seed.data(), seed.size());
        std::mt19937 random(seed.size());
        for (int i = 0; i < changes && !seed.empty(); ++i) {
            LLVMFuzzerTestOneInput(seed.data(), random() % seed.size());
            std::vector<std::uint8_t> changed = seed;
            const std::uint8_t other = seed[random() % seed.size()];
            changed[random() % seed.size()] = other;
            LLVMFuzzerTestOneInput(changed.data(), changed.size());
        }
        ++seeds;
    }
    return seeds > 0 ? 0 : 1;
}
