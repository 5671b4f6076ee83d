// A libFuzzer target for the readers of frames and captures; CMakeLists.txt says how to run it.
// An input that starts with '{' replaces a launch of the stored capture; any other is a frame.
#include <filesystem>

#include "capture/replay.hpp"
#include "compare/files.hpp"

namespace {

using namespace cu2cl::verify;

/// A copy of the stored capture, removed at exit.
struct Scratch {
    Scratch() {
        std::filesystem::copy(VERIFY_TESTS "/captures/version1", path, std::filesystem::copy_options::recursive);
    }
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }
    TemporaryFile name;
    std::string path = name.path() + ".capture";
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const Scratch scratch;
    const ByteSpan input = std::as_bytes(std::span(data, size));
    const Findings::Options options{.tolerance = {}, .for_page = true};
    try {
        if (size > 0 && data[0] == '{') {
            Folder::open(scratch.path).child("launches").write("000003.json", {input});
            json_text(compare_captures(scratch.path, VERIFY_TESTS "/captures/version1", options));
        } else {
            Folder::open(scratch.path).write("frame", {input});
            summary_text(compare_frame_files(scratch.path + "/frame", scratch.path + "/frame", {}, options), true);
        }
    } catch (const std::runtime_error&) {
        return 0;
    }
    return 0;
}
