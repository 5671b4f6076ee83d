#include "fringes.hpp"

#include <algorithm>
#include <cstring>

#include "cuda_kernels.hpp"
#include "tally.hpp"

namespace cu2cl::interop {
namespace {

/// Copies the parts of the program's allocations that lie in `range`.
void load(std::byte* to, Range range) {
    for (CUdeviceptr at = range.start; at < range.end();) {
        const std::optional<Range> allocation = programs_allocation_at(at);
        if (allocation) {
            const std::size_t size = std::min(allocation->end(), range.end()) - at;
            read_from_cuda(to + (at - range.start), {at, size});
            tally().bytes_copied_from_cuda += size;
        }
        at = allocation ? allocation->end() : next_boundary(at);
    }
}

}  // namespace

std::size_t unguarded_before(Range range) {
    const std::size_t lead = range.start % runtime::buffer_alignment;
    return lead + bytes_before_guarded(lead + std::max<std::size_t>(range.size, 1));
}

Fringes::Fringes(const std::vector<Span>& spans, const std::vector<GuardedMemory*>& memories) {
    for (std::size_t i = 0; i < spans.size(); ++i) {
        if (memories[i] == nullptr) continue;
        const CUdeviceptr buffer = buffer_start(spans[i]);
        const CUdeviceptr start = buffer - memories[i]->lead;
        const std::span bytes(memories[i]->pages(), spans[i].range.start - start);
        if (bytes.empty()) continue;
        std::memset(bytes.data(), 0, bytes.size());
        if (spans[i].has_loose_pointer) load(bytes.data(), {start, bytes.size()});
        fringes_.push_back({i, start, buffer, bytes, {bytes.begin(), bytes.end()}});
    }
}

void Fringes::add_changes(std::vector<GuardWatch::Touch>& touches) const {
    for (const auto& [span, start, buffer, bytes, before_run] : fringes_) {
        if (std::memcmp(bytes.data(), before_run.data(), bytes.size()) == 0) continue;
        for (CUdeviceptr at = start; at < start + bytes.size();) {
            const bool is_changed = bytes[at - start] != before_run[at - start];
            if (is_changed && programs_allocation_at(at))
                touches.push_back({span, static_cast<std::ptrdiff_t>(at - buffer)});
            at = is_changed ? next_boundary(at) : at + 1;
        }
    }
}

}  // namespace cu2cl::interop
