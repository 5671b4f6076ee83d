#include <cu2cl/internal/system.hpp>

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <memory>
#include <utility>
#include <vector>

namespace cu2cl::runtime::system {
namespace {

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

class DefaultStackSize {
public:
    explicit DefaultStackSize(std::size_t bytes) {
        pthread_getattr_default_np(&attributes_);
        pthread_attr_getstacksize(&attributes_, &previous_);
        if (bytes > previous_) set(bytes);
    }
    ~DefaultStackSize() {
        set(previous_);
        pthread_attr_destroy(&attributes_);
    }
    DefaultStackSize(const DefaultStackSize&) = delete;
    DefaultStackSize& operator=(const DefaultStackSize&) = delete;

private:
    void set(std::size_t bytes) {
        pthread_attr_setstacksize(&attributes_, bytes);
        pthread_setattr_default_np(&attributes_);
    }

    pthread_attr_t attributes_{};
    std::size_t previous_ = 0;
};

bool is_private(const struct stat& status) {
    return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

void create_private_folders(const std::filesystem::path& folder) {
    std::error_code ignored;
    if (folder.empty() || std::filesystem::exists(folder, ignored)) return;
    if (folder.parent_path() != folder) create_private_folders(folder.parent_path());
    mkdir(folder.c_str(), S_IRWXU);
}

}  // namespace

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

void set_environment(const char* name, const char* value) { setenv(name, value, 1); }

void set_environment_default(const char* name, const char* value) { setenv(name, value, 0); }

std::filesystem::path user_folder(const char* xdg_variable, const char* fallback) {
    if (const std::filesystem::path base = environment(xdg_variable); base.is_absolute()) return base / "cu2cl";
    const std::filesystem::path home = environment("HOME");
    return home.empty() ? home : home / fallback / "cu2cl";
}

bool make_writable_folder(const std::filesystem::path& folder) {
    create_private_folders(folder);
    std::error_code ignored;
    return std::filesystem::is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0;
}

std::filesystem::path private_temporary_folder(const std::string& stem) {
    for (const std::filesystem::path parent : {environment("TMPDIR"), std::string("/tmp"), std::string("/dev/shm")}) {
        if (!parent.is_absolute()) continue;
        const std::filesystem::path folder = parent / (stem + "-" + std::to_string(user_id()));
        mkdir(folder.c_str(), S_IRWXU);
        // Anyone may have taken the name.
        struct stat status{};
        if (lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && is_private(status) &&
            make_writable_folder(folder)) {
            return folder;
        }
    }
    return {};
}

void* load_library(const std::string& name, std::string& error) {
    void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr) error = dlerror();
    return library;
}

void* find_symbol(void* library, const char* name) { return dlsym(library != nullptr ? library : RTLD_DEFAULT, name); }

std::filesystem::path library_at(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) != 0 ? info.dli_fname : "";
}

std::filesystem::path library_folder() {
    static const char anchor = 0;
    return library_at(&anchor).parent_path();
}

void with_thread_stacks(std::size_t bytes, const std::function<void()>& start) {
    rlimit address_space{};
    const bool limited = getrlimit(RLIMIT_AS, &address_space) != 0 || address_space.rlim_cur != RLIM_INFINITY;
    const DefaultStackSize scope(limited ? 0 : bytes);
    start();
}

void check_at_exit(bool (*failed)()) {
    const auto handler = [](int status, void* check) {
        if (status != 0 || !reinterpret_cast<bool (*)()>(check)()) return;
        std::cout.flush();
        std::fflush(nullptr);
        _exit(1);
    };
    on_exit(handler, reinterpret_cast<void*>(failed));
}

std::optional<std::string> read_private_file(const std::filesystem::path& path) {
    // In a shared folder the name may be anyone's link, or a pipe that would block.
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0) return std::nullopt;
    const File file(fdopen(descriptor, "rb"));
    if (!file) close(descriptor);
    struct stat status{};
    if (!file || fstat(fileno(file.get()), &status) != 0) return std::nullopt;
    if (!S_ISREG(status.st_mode) || !is_private(status)) return std::nullopt;
    std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
    if (std::fread(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) return std::nullopt;
    return bytes;
}

void write_private_file(const std::filesystem::path& path, std::string_view bytes) {
    create_private_folders(path.parent_path());
    std::string temporary = path.string() + ".XXXXXX";
    const int descriptor = mkostemp(temporary.data(), O_CLOEXEC);
    if (descriptor < 0) return;
    const bool written = write(descriptor, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
    if (close(descriptor) != 0 || !written || std::rename(temporary.c_str(), path.c_str()) != 0) {
        unlink(temporary.c_str());
    }
}

unsigned user_id() { return geteuid(); }

void close_descriptor(int descriptor) { close(descriptor); }

void move_standard_input() {
    // The end for writing, of a pipe whose other end stays open.
    std::array<int, 2> idle{};
    const int moved = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (moved < 0 || pipe2(idle.data(), O_CLOEXEC) != 0) return;
    stdin->_fileno = moved;
    dup2(idle[1], STDIN_FILENO);
    close(idle[1]);
}

}  // namespace cu2cl::runtime::system
