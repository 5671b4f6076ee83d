// The disk cache of compiled programs, in CU2CL_CACHE_DIR or else the user's cache folder. It is only ever an
// optimisation: an entry that is damaged, another user's or impossible to write counts as absent.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cu2cl::runtime {

/// `key` may be of any length, and must hold everything that the bytes depend on.
std::optional<std::string> cache_load(std::string_view key);
void cache_store(std::string_view key, std::string_view bytes);

}  // namespace cu2cl::runtime
