#include "common/os.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>

namespace cu2cl::dsp::os {
namespace {

template <class Result>
Result checked(Result result, const char* call) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), call);
    return result;
}

/// Repeats `step(bytes done)` until all are done; false if it ends early.
bool transfer_all(size_t bytes, auto step) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t moved = step(done);
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) return false;
        done += moved;
    }
    return true;
}

struct SpawnSettings {
    posix_spawn_file_actions_t actions{};
    posix_spawnattr_t attributes{};

    SpawnSettings() {
        posix_spawn_file_actions_init(&actions);
        posix_spawnattr_init(&attributes);
    }
    SpawnSettings(const SpawnSettings&) = delete;
    ~SpawnSettings() {
        posix_spawn_file_actions_destroy(&actions);
        posix_spawnattr_destroy(&attributes);
    }
};

}  // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

Descriptor memory_file(std::string_view contents) {
    Descriptor file(checked(memfd_create("cu2cl-dsp", MFD_CLOEXEC), "memfd_create"));
    transfer_all(contents.size(), [&](size_t done) {
        return checked(pwrite(file.number(), contents.data() + done, contents.size() - done, static_cast<off_t>(done)),
                       "pwrite");
    });
    return file;
}

std::string contents(const Descriptor& file) {
    std::string bytes(checked(lseek(file.number(), 0, SEEK_END), "lseek"), '\0');
    transfer_all(bytes.size(), [&](size_t done) {
        return checked(pread(file.number(), bytes.data() + done, bytes.size() - done, static_cast<off_t>(done)),
                       "pread");
    });
    return bytes;
}

std::string descriptor_path(int number) { return "/proc/self/fd/" + std::to_string(number); }

std::pair<Channel, Channel> Channel::make_pair() {
    int sockets[2];
    checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets), "socketpair");
    return {Channel(sockets[0]), Channel(sockets[1])};
}

bool Channel::send(const void* data, size_t bytes) {
    return transfer_all(bytes, [&](size_t done) {
        return ::send(socket_.number(), static_cast<const char*>(data) + done, bytes - done, MSG_NOSIGNAL);
    });
}

bool Channel::receive(void* data, size_t bytes) {
    return transfer_all(
        bytes, [&](size_t done) { return recv(socket_.number(), static_cast<char*>(data) + done, bytes - done, 0); });
}

SharedMemory::SharedMemory(size_t bytes) : file_(memory_file()), bytes_(bytes) {
    checked(ftruncate(file_.number(), static_cast<off_t>(bytes)), "ftruncate");
    void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.number(), 0);
    checked(mapping == MAP_FAILED ? -1 : 0, "mmap");
    data_ = static_cast<std::byte*>(mapping);
    // A core dump would otherwise touch, and so allocate, every page.
    madvise(data_, bytes_, MADV_DONTDUMP);
}

SharedMemory::~SharedMemory() { munmap(data_, bytes_); }

void SharedMemory::discard(size_t offset, size_t bytes) {
    const size_t page = sysconf(_SC_PAGESIZE);
    const size_t first = (offset + page - 1) / page * page;
    const size_t end = (offset + bytes) / page * page;
    if (first < end) madvise(data_ + first, end - first, MADV_REMOVE);
}

Process::Process(const Command& command) {
    SpawnSettings settings;
    // Copies above the target numbers, so that no move overwrites the source of a later one.
    const int count = static_cast<int>(command.descriptors.size());
    std::vector<Descriptor> copies;
    for (int target = 0; target < count; ++target) {
        copies.emplace_back(checked(fcntl(command.descriptors[target], F_DUPFD_CLOEXEC, count), "fcntl"));
        posix_spawn_file_actions_adddup2(&settings.actions, copies.back().number(), target);
    }
    // A long-lived child that held the application's pipes would keep their readers waiting.
    posix_spawn_file_actions_addclosefrom_np(&settings.actions, count);

    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&settings.attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&settings.attributes, &signals);
    posix_spawnattr_setflags(&settings.attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                                                      (command.isolated ? POSIX_SPAWN_SETPGROUP : 0)));

    std::vector<std::string> words = command.arguments;
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    char* no_environment[] = {nullptr};
    const int error = posix_spawn(&id_, arguments[0], &settings.actions, &settings.attributes, arguments.data(),
                                  command.isolated ? no_environment : environ);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
}

Process::~Process() {
    // Once the application has reaped the child, its number may belong to another process.
    if (id_ == 0 || waitpid(id_, nullptr, WNOHANG) != 0) return;
    kill(id_, SIGKILL);
    wait();
}

int Process::wait() {
    int status = 0;
    while (id_ != 0 && waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

bool is_executable(const std::string& path) { return access(path.c_str(), X_OK) == 0; }

std::string own_directory() {
    Dl_info info{};
    link_map* object = nullptr;
    dladdr1(reinterpret_cast<void*>(&own_directory), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    const bool is_library = object != nullptr && object->l_name[0] != '\0';
    return std::filesystem::canonical(is_library ? object->l_name : "/proc/self/exe").parent_path();
}

}  // namespace cu2cl::dsp::os
