// An input is the manifest and the source of a module in a capture, where it decides how the buffers are read.
#include "base/system/folder.hpp"
#include "capture/outside_reads.hpp"
#include "capture/store.hpp"
#include "fuzzer.hpp"
#include "scratch.hpp"

void read_input(const std::string& input) {
    using namespace cu2cl::verify;
    line_that_reads_a_file(input);

    const cu2cl::system::Folder kernels = fuzz::scratch().child("kernels");
    const std::string name = content_hash(Storage(input));
    kernels.write(name, {input});
    struct Removal {
        std::string path;
        ~Removal() { std::remove(path.c_str()); }
    } const removal{kernels.path() + "/" + name};

    std::string launch = fuzz::stored_launch();
    const auto set_first = [&](const std::string& key, const std::string& value) {
        const std::size_t start = launch.find('"', launch.find(':', launch.find('"' + key + '"'))) + 1;
        launch.replace(start, launch.find('"', start) - start, value);
    };
    set_first("manifest", name);
    // Only buffers that differ are described.
    for (std::size_t at = 0; (at = launch.find("\"after\"", at)) != std::string::npos;) {
        launch.replace(at, std::string_view("\"after\"").size(), "\"before\"");
        at = launch.find("\"before\"", at + 1);
        launch.replace(at, std::string_view("\"before\"").size(), "\"after\"");
        ++at;
    }
    fuzz::compare_with_launch(launch);
}
