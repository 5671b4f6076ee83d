#include "fringes.hpp"

#include <algorithm>

#include "cuda_kernels.hpp"
#include "residency.hpp"

namespace cu2cl::interop {
namespace {

/// The parts of the program's allocations that lie in `range`.
std::vector<Range> allocated_in(Range range) {
    std::vector<Range> parts;
    for (CUdeviceptr at = range.start; at < range.end();) {
        const std::optional<Range> allocation = programs_allocation_at(at);
        if (allocation) parts.push_back({at, std::min(allocation->end(), range.end()) - at});
        at = allocation ? allocation->end() : next_boundary(at);
    }
    return parts;
}

/// What joins each span to the one before, if its fringe would hold a copy of a part of that.
std::vector<Span> joints_of(const std::vector<Span>& spans) {
    std::vector<Span> joints;
    for (std::size_t i = 1; i < spans.size(); ++i) {
        const Span& before = spans[i - 1];
        const Span& span = spans[i];
        if (span.pointers < 2 || before.range.end() <= fringe_of(span).start) continue;
        if (!before.variable.empty() || !span.variable.empty()) continue;
        const Range gap{before.range.end(), span.range.start - before.range.end()};
        Span& joint = joints.emplace_back(Span{{gap.start - 1, gap.size + 2}, {}, {}});
        for (const Range& between : allocated_in(gap)) joint.pieces.push_back({between, runtime::Access::none, true});
    }
    return joints;
}

}  // namespace

Range fringe_of(const Span& span) {
    const std::size_t lead = span.range.start - buffer_start(span);
    const std::size_t size = lead + bytes_before_guarded(lead + span.range.size);
    return {span.range.start - size, size};
}

bool has_copied_fringe(const Span& span) { return span.pointers > 1 && !allocated_in(fringe_of(span)).empty(); }

std::vector<Span> fit_for_guards(std::vector<Span> spans) {
    for (std::vector<Span> joints; !(joints = joints_of(spans)).empty();) {
        spans.insert(spans.end(), joints.begin(), joints.end());
        spans = merged(std::move(spans));
    }
    for (Span& span : spans) {
        for (const Piece& piece : span.pieces) span.access = span.access | piece.access;
        for (Piece& piece : span.pieces) piece.access = span.access;
    }
    return spans;
}

Fringes::Fringes(const std::vector<Span>& spans, const std::vector<GuardedMemory*>& memories) {
    std::vector<std::pair<std::byte*, Range>> loads;
    for (std::size_t i = 0; i < spans.size(); ++i) {
        GuardWatch::Watched& watched = watched_.emplace_back(GuardWatch::Watched{memories[i]});
        if (memories[i] == nullptr || spans[i].pointers == 0) continue;
        const Range fringe = fringe_of(spans[i]);
        std::fill_n(memories[i]->pages(), fringe.size, std::byte{});
        for (const Range& part : allocated_in(fringe)) {
            if (spans[i].pointers == 1) {
                watched.fringe = fringe.size;
                break;
            }
            std::byte* bytes = memories[i]->pages() + (part.start - fringe.start);
            loads.emplace_back(bytes, part);
            copies_.push_back(
                {i, static_cast<std::ptrdiff_t>(part.start - buffer_start(spans[i])), {bytes, part.size}});
        }
    }
    if (loads.empty()) return;
    copy_and_wait([&] {
        for (const auto& [to, part] : loads) start_reading_latest(to, part);
    });
    return_to_device(spans);
    for (Copy& copy : copies_) copy.before_run.assign(copy.bytes.begin(), copy.bytes.end());
}

void Fringes::add_changes(std::vector<GuardWatch::Touch>& touches) const {
    for (const auto& [span, offset, bytes, before_run] : copies_) {
        if (!std::ranges::equal(bytes, before_run)) touches.push_back({span, offset});
    }
}

}  // namespace cu2cl::interop
