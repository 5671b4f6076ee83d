// Finds the CUDA memory that a launch can reach, and what it may do there.
#pragma once

#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/interop.hpp>

#include <set>
#include <string_view>
#include <vector>

#include "cuda_driver.hpp"

namespace cu2cl::interop {

/// One allocation or variable.
struct Piece {
    Range range;
    runtime::Access access = runtime::Access::none;
    /// No pointer of the launch is in it, but one may have come from it.
    bool is_neighbour = false;
};

/// What becomes one OpenCL buffer, with CUDA's distances. It is one piece, unless a pointer may belong to another
/// allocation than the one that it is in: CUDA packs them, so `array - first` can lie in an earlier one, and a pointer
/// to the end at the start of the next.
struct Span {
    Range range;
    std::vector<Piece> pieces;
    /// The name of the module's variable that it is, if any.
    std::string_view variable;
};

/// Sorts spans, and makes one of those that overlap.
std::vector<Span> merged(std::vector<Span> parts);

/// A kernel has gone from the memory at one address to that at another.
struct Leap {
    CUdeviceptr from;
    CUdeviceptr to;

    auto operator<=>(const Leap&) const = default;
};

/// What becomes of a kernel that leaves its buffer.
enum class Straying : std::uint8_t {
    /// Nothing notices, so every allocation that a pointer may have come from is added.
    unnoticed,
    /// Guard pages notice.
    caught,
    /// They notice, but in a ResidentScope that may be too late for another run. So the same are added as if not.
    caught_late,
    /// Its results are compared with CUDA's, allocation by allocation.
    compared,
};

/// The launch cannot be given its memory on the OpenCL device. Nothing has been changed.
class OutOfReach : public runtime::PortError {
public:
    explicit OutOfReach(const std::string& cause) : PortError(cu2clErrorNotSupported, cause) {}
};

/// By address. For a kernel that loads pointers this reads CUDA's memory, which must be up to date and at rest.
std::vector<Span> find_reach(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                             const runtime::Geometry& geometry, void* const* parameters, Straying straying,
                             const std::set<Leap>& leaps = {});

}  // namespace cu2cl::interop
