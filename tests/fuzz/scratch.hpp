// The files that a fuzz target hands to a reader.
#pragma once

#include <string>

#include "base/system/folder.hpp"
#include "checks/findings.hpp"

namespace cu2cl::verify::fuzz {

inline const Findings::Options with_pictures{.tolerance = {}, .for_page = true};

/// Holds a copy of the stored capture, and is removed at exit.
const system::Folder& scratch();

/// Makes all that the commands would print or write.
void present(const Findings& findings);

/// Compares the stored capture with one in which `launch` is its launch with the most kinds of argument.
void compare_with_launch(const std::string& launch);
std::string stored_launch();

}  // namespace cu2cl::verify::fuzz
