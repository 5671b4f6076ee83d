// Kernels are translated once, and the host file may be compiled many times. These lines stop a build that would see
// the program otherwise than the kernels did.
#pragma once

#include <map>
#include <string>

#include "frontend/host_sites.hpp"

namespace cu2cl::host {

struct BuildMacros {
    /// The host compiler's.
    std::map<std::string, std::string> predefined;
    /// -DNAME=VALUE and -UNAME, in order.
    std::vector<std::string> flags;
};

/// For the top of the host file; empty if device code depends on no macro of the build.
std::string macro_guards(const frontend::MacroUses& uses, const BuildMacros& build);

/// For its end, where the headers of libraries have been read.
std::string library_guards(const frontend::MacroUses& uses, const BuildMacros& build);
/// The part of that which also a build with the same headers needs, since they see none of nvcc's macros in a port.
std::string layout_guards(const frontend::MacroUses& uses);

/// The flags that keep a build type of CMake's from changing what `guards` check. `flags` are those that it has anyway.
std::vector<std::string> flags_against_build_type(const std::string& guards, const std::vector<std::string>& flags);

}  // namespace cu2cl::host
