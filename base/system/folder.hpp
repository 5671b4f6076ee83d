// Open files and folders, for input that is large or not trusted. Every failure throws a UsageError that names the
// file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/system/descriptor.hpp"

namespace cu2cl::system {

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
    void write(const std::string& name, std::initializer_list<std::string_view> parts) const;

private:
    Folder(Descriptor descriptor, std::string path) : descriptor_(std::move(descriptor)), path_(std::move(path)) {}
    Descriptor open_entry(const std::string& name, int flags) const;

    Descriptor descriptor_;
    std::string path_;
};

}  // namespace cu2cl::system
