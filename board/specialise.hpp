// Fits a kernel's text to the launches that were seen.
#pragma once

#include "board/source.hpp"
#include "format/image.hpp"

namespace cu2cl::board {

/// What the user asks for. An argument is NAME or KERNEL.NAME.
struct Wishes {
    /// Scalar arguments that are to be constants.
    std::vector<std::string> constants;
    /// Buffers between fused kernels that nothing else needs, whatever the run has shown.
    std::vector<std::string> streams;
    /// Kernels that are to stay as their form has them.
    std::vector<std::string> widened;
};

class Specialiser {
public:
    explicit Specialiser(Wishes wishes) : wishes_(std::move(wishes)) {}

    /// Throws UsageError for a constant that had two values.
    format::ImageFit specialise(Source& source, const format::ImageKernel& kernel);
    /// Throws UsageError for a wish that has named nothing.
    void check_wishes() const;

private:
    class Editor;

    Wishes wishes_;
    std::set<const std::string*> granted_;
};

/// A scalar argument's bytes, in hexadecimal, as OpenCL C.
std::string value_text(const format::KernelInfo& kernel, std::size_t argument, const std::string& bytes);

}  // namespace cu2cl::board
