#include "base/system/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <vector>

#include "base/formatted.hpp"
#include "base/system/descriptor.hpp"

namespace cu2cl::system {
namespace fs = std::filesystem;
namespace {

constexpr off_t largest_file_gib = 2;

class Drafts {
public:
    Drafts() = default;
    Drafts(const Drafts&) = delete;
    Drafts& operator=(const Drafts&) = delete;
    ~Drafts() {
        for (const Draft& draft : drafts_) unlink(draft.path.c_str());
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
        if (error) fail("cannot make '{}': {}", target.parent_path().string(), error.message());
        drafts_.push_back({draft, target});
        // It must not exist yet, so no link is followed.
        Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
        if (!file || !write_all(file.number(), text) || !file.close())
            fail_with_errno("write '" + target.string() + "'");
        if (const fs::file_status old = fs::status(target, error); fs::exists(old))
            fs::permissions(draft, old.permissions(), error);
    }

    void commit() {
        // Should even this be cut short, the files that say what was generated are still the old ones, and the next
        // run takes nothing for an edit.
        std::ranges::stable_partition(
            drafts_, [](const Draft& draft) { return !draft.target.filename().string().starts_with('.'); });
        errno = rename_together();
        if (errno != 0) fail_with_errno("replace '" + drafts_[0].target.string() + "' and the files beside it");
    }

private:
    struct Draft {
        fs::path path;
        fs::path target;
    };

    /// Returns an errno value, or 0.
    int rename_all() const {
        for (const Draft& draft : drafts_) {
            if (std::rename(draft.path.c_str(), draft.target.c_str()) != 0) return errno;
        }
        return 0;
    }

    /// Once it has begun, killing this process or its group does not stop it.
    int rename_together() const {
        const pid_t child = drafts_.size() > 1 ? fork() : -1;
        if (child < 0) return rename_all();
        if (child == 0) {
            setsid();
            _exit(rename_all());
        }
        int status = 0;
        while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
        }
        return WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
    }

    std::vector<Draft> drafts_;
};

}  // namespace

std::optional<std::string> read_file(const fs::path& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    if (!S_ISREG(status.st_mode)) fail("'{}' is not a file", path.string());
    if (status.st_size > largest_file_gib << 30) fail("'{}' is larger than {} GiB", path.string(), largest_file_gib);
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::optional<std::string> bytes = file ? read_to_end(file.number(), status.st_size) : std::nullopt;
    if (!bytes) fail_with_errno("read '" + path.string() + "'");
    return bytes;
}

void check_replaceable(const fs::path& path) {
    if (std::error_code ignored; fs::is_symlink(path, ignored)) {
        fail("'{}' would change, but it is a symbolic link to '{}'; remove the link first", path.string(),
             fs::read_symlink(path).string());
    }
    if (is_read_only(path)) fail("'{}' would change, but it is read-only", path.string());
}

void write_files(const std::map<fs::path, std::string>& files) {
    Drafts drafts;
    for (const auto& [path, text] : files) drafts.add(path, text);
    drafts.commit();
}

std::string stamp_of(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return {};
    if (S_ISDIR(status.st_mode)) return "folder";
    // Unlike the time of the last write, that of the last change cannot be set back.
    return formatted("{}.{}.{}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

bool exists(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool is_executable(const fs::path& path) { return access(path.c_str(), X_OK) == 0; }

bool is_read_only(const fs::path& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
}

}  // namespace cu2cl::system
