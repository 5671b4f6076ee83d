// Files, folders and the process. This is the only part of the library that calls POSIX. Every failure throws a
// sentence that names the file.
#pragma once

#include <cu2cl/internal/system.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace cu2cl::verify {

using ByteSpan = std::span<const std::byte>;

inline ByteSpan bytes_of(const std::string& text) { return std::as_bytes(std::span(text)); }

class Descriptor {
public:
    explicit Descriptor(int value) : value_(value) {}
    Descriptor(Descriptor&& other) noexcept : value_(std::exchange(other.value_, -1)) {}
    ~Descriptor();
    int get() const { return value_; }

private:
    int value_;
};

/// A regular file, open for reading.
class File {
public:
    explicit File(const std::string& path);
    File(Descriptor descriptor, std::string path);

    const std::string& path() const { return path_; }
    std::uint64_t size() const { return size_; }
    void read(std::uint64_t offset, std::span<std::byte> into) const;
    /// Fewer characters where the file ends.
    std::string text(std::uint64_t offset, std::size_t length) const;
    /// Refuses a file too large to be source code or JSON.
    std::string whole_text() const;

private:
    Descriptor descriptor_;
    std::string path_;
    std::uint64_t size_ = 0;
};

/// Access that stays inside one folder: a name is a single component, and no symbolic link is followed.
class Folder {
public:
    static Folder open(const std::string& path);
    /// Creates it and its parents if need be.
    static Folder create(const std::string& path);

    const std::string& path() const { return path_; }
    /// In natural order, without hidden entries.
    std::vector<std::string> names() const;
    bool contains(const std::string& name) const;
    File file(const std::string& name) const;
    Folder child(const std::string& name) const;
    /// Fails if the name exists.
    Folder create_child(const std::string& name) const;
    /// The file appears whole or not at all, with the permissions of one that it replaces.
    void write(const std::string& name, std::initializer_list<ByteSpan> parts) const;

private:
    Folder(Descriptor descriptor, std::string path) : descriptor_(std::move(descriptor)), path_(std::move(path)) {}
    Descriptor open_entry(const std::string& name, int flags) const;

    Descriptor descriptor_;
    std::string path_;
};

/// An empty private file. It is in no folder, so that not even a crash leaves it behind.
class TemporaryFile {
public:
    TemporaryFile();
    const std::string& path() const { return path_; }

private:
    Descriptor descriptor_;
    std::string path_;
};

/// While it lives, a crash ends the process with `message` and status 1. On a CPU device, a kernel's fault is ours.
class CrashNotice {
public:
    explicit CrashNotice(std::string message);
    CrashNotice(const CrashNotice&) = delete;
    CrashNotice& operator=(const CrashNotice&) = delete;
    ~CrashNotice();

private:
    std::string message_;
};

bool exists(const std::string& path);
bool is_folder(const std::string& path);
/// Whether nobody may write it, by its permissions. Renaming over it would take no notice of those.
bool is_read_only(const std::string& path);
bool standard_error_is_terminal();
std::string program_name();
long process_id();

using runtime::system::environment;
void set_environment(const char* name, const std::string& value);

}  // namespace cu2cl::verify
