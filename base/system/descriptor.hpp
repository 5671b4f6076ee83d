// File descriptors. This folder holds the calls to the operating system, so a port to another one starts here.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace cu2cl::system {

inline constexpr int standard_input = 0;
inline constexpr int standard_output = 1;
inline constexpr int standard_error = 2;

/// Owns a descriptor, unless its number is negative.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor() { close(); }

    explicit operator bool() const { return number_ >= 0; }
    int number() const { return number_; }
    /// Gives up the ownership.
    int release() { return std::exchange(number_, -1); }
    /// Whether all that was written has arrived: a network file system may report a full disk only now.
    bool close();

private:
    int number_;
};

/// These set errno if they fail. A signal handler may call `write_all`.
bool write_all(int descriptor, std::string_view bytes);
std::optional<std::string> read_to_end(int descriptor, std::size_t expected_size = 0);

/// Throws UsageError: "cannot `action`: ", and what errno says.
[[noreturn]] void fail_with_errno(const std::string& action);

/// The path under which a process opens its own descriptor `number`.
std::string descriptor_path(int number);

/// Neither end is inherited by a program that is not given it.
struct Pipe {
    Pipe();

    Descriptor reader;
    Descriptor writer;
};

/// A private file that is in no folder, so that not even a crash leaves it behind.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view contents = {});

    int number() const { return descriptor_.number(); }
    std::string path() const { return descriptor_path(number()); }
    std::string contents() const;

private:
    Descriptor descriptor_;
};

bool is_terminal(int descriptor);

/// Leaves descriptor 0 never ready for reading. `stdin` and `std::cin` go on reading what it was.
void move_standard_input();

}  // namespace cu2cl::system
