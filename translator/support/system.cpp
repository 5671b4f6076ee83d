#include "support/system.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <map>
#include <mutex>
#include <system_error>

#include "support/limits.hpp"

namespace cu2cl::system {
namespace fs = std::filesystem;

struct Watchdog::State {
    // Made beforehand, since a signal handler cannot allocate.
    std::string crashed;
    std::string too_slow;
    std::string too_large;
    unsigned long ticks_left = 0;
    std::optional<timer_t> timer;
    /// The thread's own may be what overflowed.
    std::vector<char> signal_stack = std::vector<char>(std::size_t{64} << 10);
};

namespace {

constexpr long ticks_per_second = 10;

thread_local Watchdog::State* watched = nullptr;
std::atomic<long> live_watchdogs = 0;
std::atomic<long> most_watchdogs = 0;

class Descriptor {
public:
    explicit Descriptor(int value) : value(value) {}
    ~Descriptor() {
        if (value >= 0) close(value);
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    const int value;
};

bool is_private(const struct stat& status) {
    return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) bytes.remove_prefix(count);
    }
    return true;
}

std::optional<std::string> read_all(int descriptor, std::size_t expected_size) {
    std::string bytes(expected_size + 1, '\0');
    for (std::size_t size = 0;;) {
        if (size == bytes.size()) bytes.resize(2 * size);
        const ssize_t count = read(descriptor, &bytes[size], bytes.size() - size);
        if (count < 0 && errno != EINTR) return {};
        if (count > 0) size += count;
        if (count != 0) continue;
        bytes.resize(size);
        return bytes;
    }
}

[[noreturn]] void run_worker(pid_t parent, int result_file, const std::function<std::string()>& work) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    _exit(getppid() == parent && write_all(result_file, work()) ? 0 : 1);
}

void on_crash(int number) {
    if (watched) give_up(watched->crashed);
    static_cast<void>(std::signal(number, SIG_DFL));
    static_cast<void>(std::raise(number));
}

void on_tick(int /*number*/) {
    if (!watched) return;
    if (--watched->ticks_left == 0) give_up(watched->too_slow);
    // The threads share their memory, so each that runs beside this one adds to the allowance.
    constexpr long kib_for_each_thread = 256 << 10;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    if (usage.ru_maxrss > (limits::memory_gib << 20) + most_watchdogs * kib_for_each_thread)
        give_up(watched->too_large);
}

void install_handlers() {
    struct sigaction action{};
    action.sa_flags = SA_ONSTACK | SA_RESTART;
    action.sa_handler = on_crash;
    for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) sigaction(number, &action, nullptr);
    action.sa_handler = on_tick;
    sigaction(SIGVTALRM, &action, nullptr);
}

/// It counts this thread's processor time, so a busy machine does not bring the limit nearer.
std::optional<timer_t> start_ticks() {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGVTALRM;
    event._sigev_un._tid = gettid();
    timer_t timer{};
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) return {};
    const timespec tick{0, 1'000'000'000 / ticks_per_second};
    const itimerspec setting{tick, tick};
    timer_settime(timer, 0, &setting, nullptr);
    return timer;
}

}  // namespace

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::string stamp_of(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return {};
    if (S_ISDIR(status.st_mode)) return "folder";
    // Unlike the time of the last write, that of the last change cannot be set back.
    return fmt::format("{}.{}.{}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

bool make_private_folder(const fs::path& folder) {
    fs::path part_way;
    for (const fs::path& part : folder) mkdir((part_way /= part).c_str(), S_IRWXU);
    struct stat status{};
    return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && is_private(status);
}

bool is_writable(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

std::optional<std::string> read_private_file(const fs::path& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
    struct stat status{};
    if (file.value < 0 || fstat(file.value, &status) != 0 || !S_ISREG(status.st_mode) || !is_private(status)) return {};
    return read_all(file.value, status.st_size);
}

void write_private_file(const fs::path& path, std::string_view bytes) {
    std::string draft = path.string() + ".XXXXXX";
    const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
    if (file.value >= 0 && (!write_all(file.value, bytes) || rename(draft.c_str(), path.c_str()) != 0))
        unlink(draft.c_str());
}

bool write_new_file(const fs::path& path, std::string_view bytes) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (file < 0) return false;
    const bool is_written = write_all(file, bytes);
    // A network file system may report a full disk only on closing.
    return close(file) == 0 && is_written;
}

int rename_together(const std::vector<Renaming>& renamings) {
    const auto rename_all = [&] {
        for (const auto& [from, to] : renamings) {
            if (rename(from.c_str(), to.c_str()) != 0) return errno;
        }
        return 0;
    };
    const pid_t child = renamings.size() > 1 ? fork() : -1;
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

std::vector<std::optional<std::string>> run_in_processes(std::size_t count, unsigned jobs,
                                                         const std::function<void(std::size_t)>& announce,
                                                         const std::function<std::string(std::size_t)>& work) {
    struct Worker {
        std::size_t index;
        std::unique_ptr<Descriptor> result;
    };
    std::map<pid_t, Worker> workers;
    std::vector<std::optional<std::string>> results(count);
    const pid_t self = getpid();
    for (std::size_t next = 0; next < count || !workers.empty();) {
        if (next < count && workers.size() < jobs) {
            announce(next);
            auto result = std::make_unique<Descriptor>(memfd_create("cu2cl-result", MFD_CLOEXEC));
            const pid_t child = result->value < 0 ? -1 : fork();
            if (child == 0) run_worker(self, result->value, [&] { return work(next); });
            if (child > 0) {
                workers.emplace(child, Worker{next++, std::move(result)});
                continue;
            }
            throw std::system_error(errno, std::generic_category(), "cannot start a process");
        }
        int status = 0;
        const pid_t ended = wait(&status);
        if (ended < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category(), "cannot wait");
        const auto worker = workers.extract(ended);
        if (!worker || status != 0) continue;
        const int file = worker.mapped().result->value;
        lseek(file, 0, SEEK_SET);
        results[worker.mapped().index] = read_all(file, 0);
    }
    return results;
}

void give_up(std::string_view message) {
    // The host's and the device's parse often come here together.
    static std::atomic_flag is_ending;
    while (is_ending.test_and_set()) pause();
    write_all(STDERR_FILENO, message);
    _exit(1);
}

Watchdog::Watchdog(const std::string& file, const std::string& step) : state_(std::make_unique<State>()) {
    static std::once_flag once;
    std::call_once(once, install_handlers);

    const unsigned seconds = limits::seconds_allowed();
    const auto message = [&](const std::string& event, const char* way_out) {
        return fmt::format("{}: error: {} while {}\n      = {}\n", file, event, step, way_out);
    };
    state_->crashed = message("the translator crashed", "this is a fault in cu2cl or in Clang; nothing was written");
    state_->too_slow = message(fmt::format("the limit of {} s was reached", seconds),
                               "look for a template or a macro that runs away, split the file, or raise "
                               "CU2CL_TIME_LIMIT");
    state_->too_large = message(fmt::format("the limit of {} GiB of memory was reached", limits::memory_gib),
                                "look for a macro that runs away, or a huge array with an initial value");
    // For 0 the count wraps round, and never ends.
    state_->ticks_left = seconds * ticks_per_second;

    const stack_t stack{state_->signal_stack.data(), 0, state_->signal_stack.size()};
    sigaltstack(&stack, nullptr);
    most_watchdogs = std::max(most_watchdogs.load(), ++live_watchdogs);
    watched = state_.get();
    state_->timer = start_ticks();
}

Watchdog::~Watchdog() {
    if (state_->timer) timer_delete(*state_->timer);
    watched = nullptr;
    --live_watchdogs;
    const stack_t none{nullptr, SS_DISABLE, 0};
    sigaltstack(&none, nullptr);
}

}  // namespace cu2cl::system
