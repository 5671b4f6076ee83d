// What CUDA allows a launch on any GPU.
#pragma once

#include <array>
#include <cstddef>

namespace cu2cl::runtime {

inline constexpr unsigned most_threads_per_block = 1024;
inline constexpr std::array<unsigned, 3> largest_block{1024, 1024, 64};
inline constexpr std::array<unsigned, 3> largest_grid{0x7fffffff, 65535, 65535};
/// What a kernel may use without asking for more through cu2clFuncSetAttribute.
inline constexpr std::size_t default_shared_bytes = std::size_t{48} << 10U;
inline constexpr unsigned registers_per_block = 65536;

}  // namespace cu2cl::runtime
