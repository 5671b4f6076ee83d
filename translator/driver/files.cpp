#include "driver/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "support/system.hpp"
#include "support/text.hpp"

namespace cu2cl::driver {
namespace fs = std::filesystem;
namespace {

constexpr std::uintmax_t largest_file_gib = 2;

class Drafts {
public:
    Drafts() = default;
    Drafts(const Drafts&) = delete;
    Drafts& operator=(const Drafts&) = delete;
    ~Drafts() {
        std::error_code ignored;
        for (const auto& [draft, target] : files_) fs::remove(draft, ignored);
    }

    void add(const fs::path& target, const std::string& text) {
        const fs::path draft = target.string() + ".cu2cl-new";
        std::error_code error;
        // A run that was killed may have left one.
        fs::remove(draft, error);
        if (read_file(target) == text) return;
        check_replaceable(target);
        error.clear();
        if (target.has_parent_path()) fs::create_directories(target.parent_path(), error);
        if (error)
            throw UsageError(fmt::format("cannot make '{}': {}", target.parent_path().string(), error.message()));
        files_.emplace_back(draft, target);
        if (!system::write_new_file(draft, text))
            throw UsageError(fmt::format("cannot write '{}': {}", target.string(), std::strerror(errno)));
        if (const fs::file_status old = fs::status(target, error); fs::exists(old))
            fs::permissions(draft, old.permissions(), error);
    }

    void commit() {
        // Should even this be cut short, the files that say what was generated are still the old ones, and the next
        // run takes nothing for an edit.
        std::ranges::stable_partition(
            files_, [](const system::Renaming& file) { return !file.second.filename().string().starts_with('.'); });
        if (const int error = system::rename_together(files_)) {
            throw UsageError(fmt::format("cannot replace '{}' and the files beside it: {}", files_[0].second.string(),
                                         std::strerror(error)));
        }
    }

private:
    std::vector<system::Renaming> files_;
};

}  // namespace

std::optional<std::string> read_file(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::exists(status)) return {};
    if (!fs::is_regular_file(status)) throw UsageError(fmt::format("'{}' is not a file", path.string()));
    if (fs::file_size(path, error) > largest_file_gib << 30)
        throw UsageError(fmt::format("'{}' is larger than {} GiB", path.string(), largest_file_gib));
    const std::ifstream in(path, std::ios::binary);
    if (!in) throw UsageError(fmt::format("cannot read '{}': {}", path.string(), std::strerror(errno)));
    std::ostringstream text;
    text << in.rdbuf();
    return text.str();
}

void check_replaceable(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::symlink_status(path, error);
    if (fs::is_symlink(status)) {
        throw UsageError(fmt::format("'{}' would change, but it is a symbolic link to '{}'; remove the link first",
                                     path.string(), fs::read_symlink(path).string()));
    }
    constexpr fs::perms writing = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if (fs::exists(status) && (status.permissions() & writing) == fs::perms::none)
        throw UsageError(fmt::format("'{}' would change, but it is read-only", path.string()));
}

void write_files(const std::map<fs::path, std::string>& files) {
    Drafts drafts;
    for (const auto& [path, text] : files) drafts.add(path, text);
    drafts.commit();
}

std::string as_operand(const std::string& path) {
    return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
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
