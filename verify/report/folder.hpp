// The folder of a report.
#pragma once

#include "base/system/folder.hpp"

namespace cu2cl::verify {

inline constexpr const char* report_name = "index.html";

/// Creates it if need be. Throws if a report there would replace anything but an earlier one, of any command.
system::Folder report_folder(const std::string& path);

}  // namespace cu2cl::verify
