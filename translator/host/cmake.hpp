// The CMakeLists.txt that builds a port.
#pragma once

#include "host/host.hpp"

namespace cu2cl::host {

struct BuildSettings {
    /// Where cu2clConfig.cmake can be found.
    std::string package_folder;
    /// 17, 20...
    std::string standard;
    std::vector<std::string> definitions;
    std::vector<std::string> system_include_folders;
};

/// Whether a flag of the host compiler's brings a library with it.
bool is_also_for_linker(const std::string& flag);

/// As one argument of a command. Each throws a Refusal for what would reach the compiler changed, or a shell unquoted.
std::string cmake_argument(const std::string& text);
std::string cmake_path(const std::string& path);

/// The program is named after the first unit.
std::string cmake_project(const HostPort& port, const BuildSettings& settings);

}  // namespace cu2cl::host
