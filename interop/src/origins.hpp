// A pointer need not lie in the allocation that it came from. This adds those that it may have come from.
#pragma once

#include "biases.hpp"
#include "footprint.hpp"

namespace cu2cl::interop {

/// What becomes of a kernel that leaves its buffer.
enum class Straying : std::uint8_t {
    /// Rehearsals are turned off, and nothing notices. So every allocation that a pointer may have come from is added.
    unnoticed,
    /// Guard pages notice, in the run or in its rehearsal.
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

constexpr bool could_be_pointer(std::uint64_t word) { return word >> 32U != 0 && word >> 48U == 0; }

class Origins {
public:
    Origins(Footprint& footprint, const runtime::RoutedKernel& kernel, const runtime::Geometry& geometry,
            void* const* parameters, Straying straying)
        : footprint_(footprint), kernel_(kernel), geometry_(geometry), parameters_(parameters), straying_(straying) {}

    /// Small tables and variables hold offsets as parameters do.
    void note_counts_in(Range range, const std::string& type);
    /// The footprint must have the allocations that they point into.
    void trace_arguments(const std::vector<const runtime::ArgumentInfo*>& pointers);
    /// For `words[index]`, which is in the footprint or near it. What this adds gets its access when it is scanned.
    void trace_stored(std::span<const std::uint64_t> words, std::size_t index, runtime::Access access);

private:
    using Use = runtime::Access;

    bool has_guards() const { return straying_ == Straying::caught || straying_ == Straying::caught_late; }
    bool is_cautious() const { return straying_ == Straying::unnoticed || straying_ == Straying::caught_late; }

    void trace_argument(const runtime::ArgumentInfo& argument);
    /// A pointer to the start of an allocation is nearly always that, and is not worth a wait for the GPU.
    Biases biases_for(CUdeviceptr pointer, Counts counts);
    /// Bridges to the first allocation that starts within `distance` after `pointer`.
    bool bridge_to_next(CUdeviceptr pointer, std::size_t distance, Use access);
    /// Bridges to each allocation that `pointer` is one of `biases` away from. `home` is the one that it is in.
    bool bridge_to_origins(CUdeviceptr pointer, Range home, const Biases& biases, std::size_t element, Use access);
    bool bridge_from_start(Range home, const Biases& biases, std::size_t element, Use access);
    /// A pointer to the start of `home` may be the end of the allocation before.
    void allow_for_end(Range home, Use access);

    Footprint& footprint_;
    const runtime::RoutedKernel& kernel_;
    const runtime::Geometry& geometry_;
    void* const* parameters_;
    Straying straying_;
    std::vector<Range> tables_of_counts_;
    Counts counts_in_tables_;
    /// The ends of the variables, and of the allocations that arguments point into.
    std::set<CUdeviceptr> named_ends_;
    std::set<CUdeviceptr> traced_inside_;
    std::set<CUdeviceptr> traced_outside_;
};

}  // namespace cu2cl::interop
