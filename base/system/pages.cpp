#include "base/system/pages.hpp"

#include <sys/mman.h>

#include <atomic>

namespace cu2cl::system {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;
/// Linux allows a process 65,530, and the program needs some too.
constexpr int most_mappings = 30000;

std::atomic<int> mappings{0};

}  // namespace

std::shared_ptr<void> pages_at(std::uint64_t address, std::size_t size) {
    if (mappings >= most_mappings) return nullptr;
    // A GPU maps memory in huge pages, so programs get away with a step over either end.
    const std::size_t slack = size > huge_page / 8 ? huge_page : huge_page / 8;
    const std::size_t length = slack + size + slack;
    void* const wanted = reinterpret_cast<void*>(address - slack);
    void* const start = mmap(wanted, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return nullptr;
    if (size < 2 * huge_page) madvise(start, length, MADV_NOHUGEPAGE);
    ++mappings;
    const std::shared_ptr<void> pages(reinterpret_cast<void*>(address), [=](void*) {
        munmap(start, length);
        --mappings;
    });
    return start == wanted ? pages : nullptr;
}

}  // namespace cu2cl::system
