// An input is a frame in any of the formats. It is compared with itself, and with a copy whose last byte differs.
#include "base/system/folder.hpp"
#include "checks/files.hpp"
#include "fuzzer.hpp"
#include "scratch.hpp"

void read_input(const std::string& input) {
    using namespace cu2cl::verify;
    const cu2cl::system::Folder& folder = fuzz::scratch();
    std::string changed = input;
    if (!changed.empty()) changed.back() ^= 1;
    folder.write("same", {input});
    folder.write("changed", {changed});
    for (const char* port : {"/same", "/changed"})
        fuzz::present(compare_frame_files(folder.path() + "/same", folder.path() + port, {}, fuzz::with_pictures));
}
