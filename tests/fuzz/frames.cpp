// An input is a frame in any of the formats. It is compared with itself, and with a copy whose last byte differs.
#include "compare/files.hpp"
#include "fuzzer.hpp"
#include "scratch.hpp"

void read_input(const std::string& input) {
    using namespace cu2cl::verify;
    const Folder& folder = fuzz::scratch();
    std::string changed = input;
    if (!changed.empty()) changed.back() ^= 1;
    folder.write("same", {bytes_of(input)});
    folder.write("changed", {bytes_of(changed)});
    for (const char* port : {"/same", "/changed"})
        fuzz::present(compare_frame_files(folder.path() + "/same", folder.path() + port, {}, fuzz::with_pictures));
}
