// The manifest of docs/module-format.md.
#pragma once

#include <optional>
#include <string>

#include "ir/ir.hpp"

namespace cu2cl::emit {

/// `source` is the module's .cl file as generated.
std::string manifest(const ir::Module& module, const std::string& source, std::string_view target = "portable");

/// Whether a .cl file that suits one manifest suits the other: the same kernels, with the same arguments.
bool same_interface(const std::string& manifest_a, const std::string& manifest_b);

/// The checksum that a manifest records; unset if it cannot be read.
std::optional<std::string> recorded_checksum(const std::string& manifest_text);

}  // namespace cu2cl::emit
