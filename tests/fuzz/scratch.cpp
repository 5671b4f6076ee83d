#include "scratch.hpp"

#include <cstdlib>
#include <filesystem>

#include "base/system/folder.hpp"
#include "capture/replay.hpp"
#include "report/report.hpp"

namespace cu2cl::verify::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr const char* launch_name = "000003.json";

struct Copy {
    Copy() {
        if (mkdtemp(path.data()) == nullptr) std::abort();
        fs::copy(STORED_CAPTURE, path, fs::copy_options::recursive);
    }
    ~Copy() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }
    std::string path = fs::temp_directory_path() / "cu2cl-fuzz-XXXXXX";
};

}  // namespace

const system::Folder& scratch() {
    static const Copy copy;
    static const system::Folder folder = system::Folder::open(copy.path);
    return folder;
}

void present(const Findings& findings) {
    json_text(findings);
    summary_text(findings, true);
    write_page(findings, scratch().path());
}

void compare_with_launch(const std::string& launch) {
    scratch().child("launches").write(launch_name, {launch});
    present(compare_captures(scratch().path(), STORED_CAPTURE, with_pictures));
}

std::string stored_launch() {
    return system::Folder::open(STORED_CAPTURE).child("launches").file(launch_name).whole_text();
}

}  // namespace cu2cl::verify::fuzz
