#include "span.hpp"

#include <cu2cl/internal/opencl.hpp>

#include <algorithm>

namespace cu2cl::interop {

std::vector<Span> merged(std::vector<Span> parts) {
    std::ranges::stable_sort(parts, {}, [](const Span& part) { return part.range.start; });
    std::vector<Span> all;
    for (Span& part : parts) {
        if (all.empty() || all.back().range.end() <= part.range.start) {
            all.push_back(std::move(part));
            continue;
        }
        Span& span = all.back();
        span.range.size = std::max(span.range.end(), part.range.end()) - span.range.start;
        span.pointers += part.pointers;
        span.access = span.access | part.access;
        for (const Piece& piece : part.pieces) {
            const auto place = std::ranges::lower_bound(span.pieces, piece.range.start, {},
                                                        [](const Piece& other) { return other.range.start; });
            if (place == span.pieces.end() || place->range != piece.range) {
                span.pieces.insert(place, piece);
            } else {
                *place = {piece.range, place->access | piece.access, place->is_neighbour && piece.is_neighbour};
            }
        }
    }
    return all;
}

CUdeviceptr buffer_start(const Span& span) {
    return span.range.start - (span.variable.empty() ? span.range.start % runtime::buffer_alignment : 0);
}

}  // namespace cu2cl::interop
