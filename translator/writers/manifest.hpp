// Describes a module in its manifest.
#pragma once

#include <string>

#include "ir/ir.hpp"
#include "passes/report.hpp"
#include "writers/writer.hpp"

namespace cu2cl::writers {

/// What the runtime must know of a target.
struct TargetInfo {
    std::string name;
    /// The classes of device that run its form, its own first. Empty for any.
    std::vector<std::string> runs_on{};
    std::string opencl_c = "1.2";
    /// Whether the manifest says where its code stands in the CUDA source.
    bool has_origins = false;
};

/// `source` is the module's .cl file as generated.
std::string manifest(const ir::Module& module, const std::string& source, const TargetInfo& target,
                     const Writer& writer, const std::vector<passes::LeftOut>& left_out);

}  // namespace cu2cl::writers
