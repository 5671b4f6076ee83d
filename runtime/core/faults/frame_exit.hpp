// Unwinds compiled kernels, which have no unwind tables, by reading their machine code: any path to a `ret` shows how
// a function takes down its frame. Only on x86-64.
#pragma once

#include <ucontext.h>

#include <array>
#include <cstdint>
#include <optional>

namespace cu2cl::runtime {

struct Frame {
    std::uintptr_t instruction = 0;
    /// In the processor's numbering. Only those that a call preserves are right in a caller's frame.
    std::array<std::uintptr_t, 16> registers{};
};

std::optional<Frame> interrupted_frame(const ucontext_t& context);
/// Nothing, or a wrong frame, if the function never returns. The decoder must be loaded.
std::optional<Frame> caller_of(const Frame& frame);
/// For a function that has not touched the stack. It allocates nothing.
std::optional<Frame> caller_of_leaf(Frame frame);
void resume_in(const Frame& frame, ucontext_t& context);

}  // namespace cu2cl::runtime
