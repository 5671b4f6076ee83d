// Sizes as users type them.
#pragma once

#include <cstdint>
#include <string_view>

namespace cu2cl {

/// Bytes, from text such as 65536, 512M, 1.5g or "2 GiB". The units count in 1024s, and a part of a byte is dropped.
/// Throws UsageError, which names `setting`, for anything else.
std::uint64_t parse_size(std::string_view text, std::string_view setting);

}  // namespace cu2cl
