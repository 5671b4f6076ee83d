#include "base/system/descriptor.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/errors.hpp"

namespace cu2cl::system {

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
}

bool Descriptor::close() { return number_ < 0 || ::close(release()) == 0; }

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) bytes.remove_prefix(count);
    }
    return true;
}

std::optional<std::string> read_to_end(int descriptor, std::size_t expected_size) {
    constexpr std::size_t least_size = 4096;
    std::string bytes(std::max(expected_size + 1, least_size), '\0');
    for (std::size_t size = 0;;) {
        if (size == bytes.size()) bytes.resize(2 * size);
        const ssize_t count = read(descriptor, &bytes[size], bytes.size() - size);
        if (count < 0 && errno != EINTR) return std::nullopt;
        if (count > 0) size += count;
        if (count != 0) continue;
        bytes.resize(size);
        return bytes;
    }
}

void fail_with_errno(const std::string& action) {
    const std::string cause = std::generic_category().message(errno);
    throw UsageError("cannot " + action + ": " + cause);
}

std::string descriptor_path(int number) { return "/proc/self/fd/" + std::to_string(number); }

Pipe::Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("create a pipe");
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
}

MemoryFile::MemoryFile(std::string_view contents) : descriptor_(memfd_create("cu2cl", MFD_CLOEXEC)) {
    if (!descriptor_ || !write_all(number(), contents) || lseek(number(), 0, SEEK_SET) != 0)
        fail_with_errno("create a temporary file");
}

std::string MemoryFile::contents() const {
    const off_t size = lseek(number(), 0, SEEK_END);
    std::optional<std::string> bytes;
    if (size >= 0 && lseek(number(), 0, SEEK_SET) == 0) bytes = read_to_end(number(), size);
    if (!bytes) fail_with_errno("read a temporary file");
    return std::move(*bytes);
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0; }

void move_standard_input() {
    // The end for writing, of a pipe whose other end stays open.
    std::array<int, 2> idle{};
    Descriptor moved(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    if (!moved || pipe2(idle.data(), O_CLOEXEC) != 0) return;
    stdin->_fileno = moved.release();
    dup2(Descriptor(idle[1]).number(), STDIN_FILENO);
}

}  // namespace cu2cl::system
