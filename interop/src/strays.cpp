#include "strays.hpp"

#include "fringes.hpp"

namespace cu2cl::interop {
namespace {

/// CUDA maps memory in blocks of this size, so a program gets away with reading that far past an allocation.
constexpr std::size_t cuda_block = std::size_t{2} << 20U;

Strayed where_to(const std::vector<GuardWatch::Touch>& touches, const std::vector<Span>& spans) {
    Strayed strayed;
    for (const auto& [index, offset] : touches) {
        const Span& span = spans[index];
        const CUdeviceptr address = buffer_start(span) + offset;
        if (const std::optional<Range> allocation = programs_allocation_at(address)) {
            strayed.leaps.insert({span.range.end() - 1, allocation->start});
        } else if (!fringe_of(span).contains(address) &&
                   (span.pieces.empty() || address / cuda_block != (span.range.end() - 1) / cuda_block)) {
            strayed.is_wild = true;
        }
    }
    return strayed;
}

}  // namespace

Strayed run_watched(const std::vector<Span>& spans, const std::vector<GuardedMemory*>& memories,
                    const std::function<void()>& run) {
    const Fringes fringes(spans, memories);
    const GuardWatch watch(fringes.watched());
    const auto strayed = [&] {
        std::vector<GuardWatch::Touch> touches = watch.touches();
        fringes.add_changes(touches);
        return where_to(touches, spans);
    };
    try {
        run();
    } catch (const runtime::Error& error) {
        // It may have taken the zeros of a guard page for a pointer.
        if (error.code() != cu2clErrorIllegalAddress || strayed().leaps.empty()) throw;
    }
    return strayed();
}

}  // namespace cu2cl::interop
