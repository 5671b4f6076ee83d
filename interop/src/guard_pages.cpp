#include "guard_pages.hpp"

#include <sys/mman.h>

#include <cu2cl/internal/error.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <string>

namespace cu2cl::interop {
namespace {

constexpr int private_pages = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::size_t live_memories = 0;

std::atomic<GuardWatch*> watch;
std::array<GuardWatch::Touch, 64> noted;
std::atomic<std::size_t> touch_count;

/// A process has 128 TiB of addresses, and 65,530 mappings.
std::size_t affordable_guard() {
#ifndef __SANITIZE_THREAD__
    if (live_memories < 128) return std::size_t{128} << 30U;
#endif
    return live_memories < 8192 ? std::size_t{64} << 20U : 0;
}

bool open_pages(void* start, std::size_t size) { return mprotect(start, size, PROT_READ | PROT_WRITE) == 0; }

/// Also frees what a kernel has written there.
void close_pages(std::byte* start, std::size_t size) {
    mprotect(start, size, PROT_NONE);
    madvise(start, size, MADV_DONTNEED);
}

}  // namespace

GuardedMemory::GuardedMemory(std::size_t size) : guard_(affordable_guard()), size_(size), usable_(size) {
    const auto reserve = [&] { return mmap(nullptr, size_ + 2 * guard_, PROT_NONE, private_pages, -1, 0); };
    void* start = reserve();
    if (start == MAP_FAILED) {
        // The address space is limited.
        guard_ = std::min(guard_, size_);
        start = reserve();
    }
    start_ = static_cast<std::byte*>(start);
    if (start == MAP_FAILED || !open_pages(pages(), size_)) {
        if (start != MAP_FAILED) munmap(start, size_ + 2 * guard_);
        throw runtime::PortError(cu2clErrorMemoryAllocation,
                                 "the host has no " + std::to_string(size) + " bytes for staging");
    }
    ++live_memories;
}

GuardedMemory::~GuardedMemory() {
    munmap(start_, size_ + 2 * guard_);
    --live_memories;
}

void GuardedMemory::limit_to(std::size_t size) {
    const std::size_t wanted = std::clamp(whole_pages(size), page_size, size_);
    // The pages keep their contents, since CUDA may have pinned them.
    if (wanted < usable_) mprotect(pages() + wanted, usable_ - wanted, PROT_NONE);
    if (wanted > usable_ && !open_pages(pages(), wanted)) {
        throw runtime::PortError(cu2clErrorMemoryAllocation, "the host has no memory for staging");
    }
    usable_ = wanted;
}

GuardWatch::GuardWatch(std::vector<GuardedMemory*> watched) : watched_(std::move(watched)) {
    touch_count = 0;
    watch = this;
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &previous_);
}

GuardWatch::~GuardWatch() {
    sigaction(SIGSEGV, &previous_, nullptr);
    watch = nullptr;
    if (touch_count == 0) return;
    for (GuardedMemory* memory : watched_) {
        if (memory == nullptr) continue;
        close_pages(memory->start_, memory->guard_);
        mprotect(memory->pages() + memory->usable_, memory->size_ - memory->usable_, PROT_NONE);
        close_pages(memory->pages() + memory->size_, memory->guard_);
    }
}

std::vector<GuardWatch::Touch> GuardWatch::touches() const {
    return {noted.begin(), noted.begin() + std::min(touch_count.load(), noted.size())};
}

void GuardWatch::on_fault(int signal, siginfo_t* info, void* context) {
    const GuardWatch* self = watch;
    if (self == nullptr) return;  // The access is repeated, under the program's own handler.
    auto* address = static_cast<std::byte*>(info->si_addr);
    for (std::size_t i = 0; i < self->watched_.size(); ++i) {
        const GuardedMemory* memory = self->watched_[i];
        if (memory == nullptr) continue;
        const std::size_t whole = memory->size_ + 2 * memory->guard_;
        const std::size_t offset =
            reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(memory->start_);
        if (offset >= whole) continue;
        const std::size_t number = touch_count++;
        if (number < noted.size()) noted[number] = {i, address - (memory->pages() + memory->lead)};
        if (number >= noted.size() && open_pages(memory->start_, whole)) return;
        if (open_pages(address - offset % page_size, page_size)) return;
    }
    const struct sigaction& previous = self->previous_;
    if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
        sigaction(signal, &previous, nullptr);
        raise(signal);
    } else if ((previous.sa_flags & SA_SIGINFO) != 0) {
        previous.sa_sigaction(signal, info, context);
    } else {
        previous.sa_handler(signal);
    }
}

}  // namespace cu2cl::interop
