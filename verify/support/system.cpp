#include "support/system.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>

#include "support/text.hpp"

namespace cu2cl::verify {
namespace {

constexpr std::uint64_t largest_text_file = 64 << 20;
// Without O_NONBLOCK, opening a named pipe would wait for its writer.
constexpr int reading = O_RDONLY | O_CLOEXEC | O_NONBLOCK;

const std::string* crash_message = nullptr;
/// Each with its handler from before the CrashNotice.
std::array<std::pair<int, struct sigaction>, 5> crash_signals{
    {{SIGSEGV, {}}, {SIGBUS, {}}, {SIGILL, {}}, {SIGTRAP, {}}, {SIGABRT, {}}}};

[[noreturn]] void fail_with_errno(std::string_view action, const std::string& path) {
    const std::string cause = std::generic_category().message(errno);
    fail("cannot {} {}: {}", action, path, cause);
}

Descriptor open_path(const std::string& path, int flags) {
    Descriptor descriptor(::open(path.c_str(), flags));
    if (descriptor.get() < 0) fail_with_errno("open", path);
    return descriptor;
}

void require_plain(const std::string& name) {
    const bool plain = !name.empty() && name != "." && name != ".." && name.find('/') == std::string::npos &&
                       name.find('\0') == std::string::npos;
    if (!plain) fail("'{}' is not a plain file name", name);
}

bool write_all(int descriptor, ByteSpan bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes = bytes.subspan(written);
    }
    return true;
}

}  // namespace

Descriptor::~Descriptor() {
    if (value_ >= 0) ::close(value_);
}

File::File(const std::string& path) : File(open_path(path, reading), path) {}

File::File(Descriptor descriptor, std::string path) : descriptor_(std::move(descriptor)), path_(std::move(path)) {
    struct stat status{};
    if (::fstat(descriptor_.get(), &status) != 0) fail_with_errno("read", path_);
    if (!S_ISREG(status.st_mode)) fail("{} is not a regular file", path_);
    size_ = status.st_size;
}

void File::read(std::uint64_t offset, std::span<std::byte> into) const {
    while (!into.empty()) {
        const ssize_t count = ::pread(descriptor_.get(), into.data(), into.size(), static_cast<off_t>(offset));
        if (count == 0) fail("{} is cut short", path_);
        if (count < 0 && errno != EINTR) fail_with_errno("read", path_);
        if (count < 0) continue;
        into = into.subspan(count);
        offset += count;
    }
}

std::string File::text(std::uint64_t offset, std::size_t length) const {
    std::string text(std::min<std::uint64_t>(length, size_ - std::min(offset, size_)), '\0');
    read(offset, std::as_writable_bytes(std::span(text)));
    return text;
}

std::string File::whole_text() const {
    if (size_ > largest_text_file) fail("{} is larger than {} MiB", path_, largest_text_file >> 20);
    return text(0, size_);
}

Folder Folder::open(const std::string& path) { return {open_path(path, reading | O_DIRECTORY), path}; }

Folder Folder::create(const std::string& path) {
    std::error_code error;
    std::filesystem::create_directories(path, error);
    if (error) fail("cannot create the folder {}: {}", path, error.message());
    return open(path);
}

std::vector<std::string> Folder::names() const {
    struct Closer {
        void operator()(DIR* stream) const { ::closedir(stream); }
    };
    const int listing = ::openat(descriptor_.get(), ".", reading | O_DIRECTORY);
    if (listing < 0) fail_with_errno("list", path_);
    const std::unique_ptr<DIR, Closer> stream(::fdopendir(listing));
    if (!stream) {
        const Descriptor unowned(listing);
        fail_with_errno("list", path_);
    }
    std::vector<std::string> names;
    for (errno = 0; const dirent* entry = ::readdir(stream.get()); errno = 0) {
        if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
    }
    if (errno != 0) fail_with_errno("list", path_);
    std::sort(names.begin(), names.end(), natural_less);
    return names;
}

bool Folder::contains(const std::string& name) const {
    require_plain(name);
    struct stat status{};
    return ::fstatat(descriptor_.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
}

Descriptor Folder::open_entry(const std::string& name, int flags) const {
    require_plain(name);
    Descriptor entry(::openat(descriptor_.get(), name.c_str(), flags | O_NOFOLLOW));
    if (entry.get() < 0 && errno == ELOOP) fail("{}/{} is a symbolic link, which is not followed", path_, name);
    if (entry.get() < 0) fail_with_errno("open", path_ + "/" + name);
    return entry;
}

File Folder::file(const std::string& name) const { return {open_entry(name, reading), path_ + "/" + name}; }

Folder Folder::child(const std::string& name) const {
    return {open_entry(name, reading | O_DIRECTORY), path_ + "/" + name};
}

Folder Folder::create_child(const std::string& name) const {
    require_plain(name);
    if (::mkdirat(descriptor_.get(), name.c_str(), 0777) != 0) fail_with_errno("create", path_ + "/" + name);
    return child(name);
}

void Folder::write(const std::string& name, std::initializer_list<ByteSpan> parts) const {
    require_plain(name);
    const int folder = descriptor_.get();
    const std::string draft = formatted(".{}.{}.part", name, process_id());
    ::unlinkat(folder, draft.c_str(), 0);
    const int file = ::openat(folder, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) fail_with_errno("write", path_ + "/" + name);
    if (struct stat old{}; ::fstatat(folder, name.c_str(), &old, 0) == 0) ::fchmod(file, old.st_mode & ACCESSPERMS);
    const bool written = std::all_of(parts.begin(), parts.end(), [&](ByteSpan part) { return write_all(file, part); });
    // A network file system may report a full disk only on closing.
    const bool closed = ::close(file) == 0;
    if (written && closed && ::renameat(folder, draft.c_str(), folder, name.c_str()) == 0) return;
    const int cause = errno;
    ::unlinkat(folder, draft.c_str(), 0);
    errno = cause;
    fail_with_errno("write", path_ + "/" + name);
}

TemporaryFile::TemporaryFile()
    : descriptor_(::memfd_create("cu2cl", MFD_CLOEXEC)), path_(formatted("/proc/self/fd/{}", descriptor_.get())) {
    if (descriptor_.get() < 0) fail_with_errno("create", "a temporary file");
}

CrashNotice::CrashNotice(std::string message) : message_(std::move(message)) {
    crash_message = &message_;
    struct sigaction action{};
    action.sa_handler = [](int) {
        write_all(STDERR_FILENO, bytes_of(*crash_message));
        ::_exit(1);
    };
    for (auto& [number, previous] : crash_signals) ::sigaction(number, &action, &previous);
}

CrashNotice::~CrashNotice() {
    for (const auto& [number, previous] : crash_signals) ::sigaction(number, &previous, nullptr);
}

bool exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored);
}

bool is_read_only(const std::string& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 && (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
}

bool standard_error_is_terminal() { return ::isatty(STDERR_FILENO) != 0; }

std::string program_name() { return program_invocation_short_name; }

long process_id() { return ::getpid(); }

void set_environment(const char* name, const std::string& value) { ::setenv(name, value.c_str(), 1); }

}  // namespace cu2cl::verify
