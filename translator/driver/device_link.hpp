// Gives each file's kernels their own copies of the device functions that other files define. OpenCL 1.2 could link
// programs, but a function needs a copy for each address space of its arguments, which only its callers know.
#pragma once

#include <deque>
#include <set>

#include "frontend/frontend.hpp"

namespace cu2cl::driver {

/// A variable that came with such a function. It stays one object, which the file that has it must name for the other.
struct BorrowedSymbol {
    std::size_t borrower = 0;
    std::size_t lender = 0;
    ir::Variable* copy = nullptr;
    const ir::Variable* original = nullptr;
};

struct DeviceLink {
    std::vector<BorrowedSymbol> borrowed;
    /// The Linkage keys that no file defines.
    std::set<std::string> missing;
};

/// Whether a kernel of this file calls a function that it does not define, or one through a pointer.
bool needs_link(const frontend::ParsedFile& file);

/// The files must have been parsed with ParseOptions::exports if any needs it. A kernel that cannot be linked is
/// refused. With `has_all_files`, so is a variable that none defines.
DeviceLink link_device_code(std::deque<frontend::ParsedFile>& files, bool has_all_files);

}  // namespace cu2cl::driver
