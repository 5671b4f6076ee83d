// Finds the CUDA line of a place in an image. The code there is looked up among the manifest's origins, so it is found
// wherever it has moved, and not at all once it has been rewritten.
#pragma once

#include "format/manifest.hpp"
#include "frontend/hardware.hpp"

namespace cu2cl::hardware {

using Origins = std::vector<format::CodeOrigin>;
/// Files and lines.
using CudaLines = std::set<std::pair<std::string, unsigned>>;

class ImageText {
public:
    explicit ImageText(std::string source);

    /// Of the innermost place that has one. There are several if the kernel has equal code from several lines, and
    /// they cannot be told apart.
    CudaLines cuda_lines(const frontend::CallTrace& trace, const frontend::KernelHardware& kernel,
                         const Origins& origins) const;
    /// Of the assignments to a dependence's variable in its loop.
    CudaLines assignments(const frontend::Dependence& dependence, const frontend::KernelHardware& kernel,
                          const Origins& origins) const;

    /// `for (global_id_x)` or `while`, for the loop that begins there.
    std::string loop_at(frontend::TextPlace place) const;
    /// The `#pragma ivdep` among the pragmas above that line that covers the array; empty if there is none.
    std::string ivdep_above(unsigned number, const std::string& array) const;

private:
    std::string_view line(unsigned number) const;
    /// In `code_`, of the first character from there on.
    std::size_t position_of(frontend::TextPlace place) const;
    /// Where `wanted`, which has no white space, stands as whole words and begins from `first` to before `end`.
    std::vector<std::size_t> find_all(const std::string& wanted, std::size_t first, std::size_t end) const;
    CudaLines lines_of(const std::string& code, std::size_t position, const frontend::KernelHardware& kernel,
                       const Origins& origins) const;

    std::string source_;
    std::vector<std::size_t> line_starts_{0};
    /// The source without white space, and where each of its characters stands there.
    std::string code_;
    std::vector<std::size_t> offsets_;
};

}  // namespace cu2cl::hardware
