// Converts host code in place, so that its diff is small.
#pragma once

#include <filesystem>
#include <map>

#include "frontend/host_sites.hpp"
#include "ir/ir.hpp"

namespace cu2cl::emit {

/// One translated file.
struct HostUnit {
    /// SourceFile::path.
    std::string path;
    std::string module_name;
    std::string opencl_file;
    const ir::Module* module = nullptr;
    /// The files of its forms for other targets.
    std::vector<std::string> target_files = {};
    /// Code for after the runtime's header, and for before the module.
    std::string prologue = {};
    std::string epilogue = {};
};

struct HostPort {
    /// A hybrid port stays CUDA, and only the launches of its modules' kernels change.
    bool is_hybrid = false;
    /// Whether a kernel of this name moves, in whichever file it is defined.
    std::function<bool(const std::string&)> is_selected;
    frontend::HostSites sites;
    std::vector<HostUnit> units;
    /// For each file in `sites`, its place in the output folder.
    std::map<std::string, std::filesystem::path> places;
};

/// The converted text of each file, by its place. What cannot be converted goes to `refusals`.
std::map<std::filesystem::path, std::string> convert_host_code(const HostPort& port, Diagnostics& refusals);

}  // namespace cu2cl::emit
