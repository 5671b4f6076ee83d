// Every POSIX call of the DSP driver and its compiler. Failures throw std::system_error.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cu2cl::dsp::os {

/// An owned file descriptor, which child processes do not inherit unless they are given it.
class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&&) = delete;
    ~Descriptor();

    int number() const { return number_; }

private:
    int number_;
};

/// A file that exists only in memory, and so cannot be left behind.
Descriptor memory_file(std::string_view contents = {});
std::string contents(const Descriptor& file);

/// The path under which a process opens its own descriptor `number`.
std::string descriptor_path(int number);

/// One end of a two-way byte stream.
class Channel {
public:
    static std::pair<Channel, Channel> make_pair();

    /// Both wait until they have moved all bytes, and return false if the other end has gone.
    bool send(const void* data, size_t bytes);
    bool receive(void* data, size_t bytes);

    const Descriptor& descriptor() const { return socket_; }

private:
    explicit Channel(int socket) : socket_(socket) {}
    Descriptor socket_;
};

/// Memory that another process can map through `file()`. Pages cost nothing until they are touched.
class SharedMemory {
public:
    explicit SharedMemory(size_t bytes);
    ~SharedMemory();

    std::byte* data() const { return data_; }
    const Descriptor& file() const { return file_; }

    /// Gives the whole pages within the range back to the system.
    void discard(size_t offset, size_t bytes);

private:
    Descriptor file_;
    std::byte* data_ = nullptr;
    size_t bytes_;
};

struct Command {
    std::vector<std::string> arguments;  // the first is the program's path
    std::vector<int> descriptors;        // become the child's 0, 1, 2, ...
    bool isolated = false;               // no environment, and no signals from the terminal
};

/// A child process, which is killed with this object if it is still running.
class Process {
public:
    explicit Process(const Command& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// The exit status, or 128 plus the signal. 0 if the application ignores SIGCHLD, which discards the status.
    int wait();

private:
    int id_ = 0;
};

bool is_executable(const std::string& path);

/// The directory of the program or shared library that this code is linked into.
std::string own_directory();

}  // namespace cu2cl::dsp::os
