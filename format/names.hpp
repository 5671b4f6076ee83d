// How a manifest spells each enumerator, in the enumerators' order.
#pragma once

#include <array>
#include <string_view>

#include "format/manifest.hpp"

namespace cu2cl::format {

constexpr auto names_of(Access /*any*/) {
    return std::to_array<std::string_view>({"none", "read", "write", "read_write"});
}

constexpr auto names_of(ArgumentKind /*any*/) {
    return std::to_array<std::string_view>({"value", "buffer", "buffer_offset", "variable", "dynamic_shared", "local",
                                            "pointer_table", "log", "value_buffer", "residents", "block_size",
                                            "grid_size", "global_size"});
}

constexpr auto names_of(Need /*any*/) {
    return std::to_array<std::string_view>({"fp64", "int64_atomics", "pointer_differences", "nvidia_form",
                                            "irregular_loops", "general_barriers", "whole_warps", "stack"});
}

}  // namespace cu2cl::format
