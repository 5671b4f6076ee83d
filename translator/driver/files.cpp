#include "driver/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "support/text.hpp"

namespace cu2cl::driver {
namespace fs = std::filesystem;
namespace {

class TemporaryFiles {
public:
    TemporaryFiles() = default;
    TemporaryFiles(const TemporaryFiles&) = delete;
    TemporaryFiles& operator=(const TemporaryFiles&) = delete;
    ~TemporaryFiles() {
        std::error_code ignored;
        for (const auto& [temporary, target] : files_) fs::remove(temporary, ignored);
    }

    void add(const fs::path& target, const std::string& text) {
        std::error_code error;
        if (target.has_parent_path()) fs::create_directories(target.parent_path(), error);
        if (error)
            throw UsageError(fmt::format("cannot make '{}': {}", target.parent_path().string(), error.message()));
        files_.emplace_back(target.string() + ".cu2cl-new", target);
        std::ofstream out(files_.back().first, std::ios::binary);
        out << text;
        out.close();
        if (!out) throw UsageError(fmt::format("cannot write '{}': {}", target.string(), std::strerror(errno)));
    }

    void commit() {
        for (const auto& [temporary, target] : files_) fs::rename(temporary, target);
    }

private:
    std::vector<std::pair<fs::path, fs::path>> files_;
};

}  // namespace

std::optional<std::string> read_file(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::exists(status)) return {};
    if (!fs::is_regular_file(status)) throw UsageError(fmt::format("'{}' is not a file", path.string()));
    const std::ifstream in(path, std::ios::binary);
    if (!in) throw UsageError(fmt::format("cannot read '{}': {}", path.string(), std::strerror(errno)));
    std::ostringstream text;
    text << in.rdbuf();
    return text.str();
}

void write_files(const std::map<fs::path, std::string>& files) {
    TemporaryFiles temporaries;
    for (const auto& [path, text] : files) {
        if (read_file(path) != text) temporaries.add(path, text);
    }
    temporaries.commit();
}

std::string make_rule(const std::string& target, const std::vector<std::string>& prerequisites) {
    const auto escaped = [](const std::string& path) {
        return replace_all(replace_all(replace_all(path, " ", "\\ "), "#", "\\#"), "$", "$$");
    };
    std::string rule = escaped(target) + ":";
    for (const std::string& path : prerequisites) rule += " \\\n  " + escaped(path);
    return rule + "\n";
}

}  // namespace cu2cl::driver
