#include "driver/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace cu2cl::driver {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;
using File = std::unique_ptr<std::FILE, CloseFile>;

struct Pipe {
    Pipe() {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
        reader.reset(fdopen(ends[0], "r"));
        writer.reset(fdopen(ends[1], "w"));
    }

    File reader;
    File writer;
};

std::vector<char*> as_arguments(Words& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// The program has `file` as each of the standard `streams`.
pid_t start(Words command, const File& file, std::initializer_list<int> streams) {
    Words environment{"LC_ALL=C"};
    for (char** entry = environ; *entry; ++entry) {
        if (!std::string_view(*entry).starts_with("LC_ALL=")) environment.emplace_back(*entry);
    }
    const std::vector<char*> arguments = as_arguments(command);
    const std::vector<char*> variables = as_arguments(environment);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : streams) posix_spawn_file_actions_adddup2(&actions, fileno(file.get()), stream);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, command.at(0).c_str(), &actions, nullptr, arguments.data(), variables.data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category());
    return child;
}

bool succeeds(pid_t child) {
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

fs::path new_folder() {
    std::string name = fs::canonical(fs::temp_directory_path()) / "cu2cl-check-XXXXXX";
    if (!mkdtemp(name.data())) throw fs::filesystem_error("", name, std::error_code(errno, std::generic_category()));
    return name;
}

}  // namespace

ProgramRun run_program(const Words& command) {
    Pipe output;
    const pid_t child = start(command, output.writer, {STDOUT_FILENO, STDERR_FILENO});
    output.writer.reset();
    ProgramRun run;
    std::array<char, 4096> block{};
    for (ssize_t size = 0; (size = read(fileno(output.reader.get()), block.data(), block.size())) != 0;) {
        if (size < 0 && errno != EINTR) break;
        if (size > 0) run.output.append(block.data(), static_cast<std::size_t>(size));
    }
    run.has_succeeded = succeeds(child);
    return run;
}

ScratchFolder::ScratchFolder() : path(new_folder()) {
    Pipe life;
    remover_ = start({"/bin/sh", "-c", R"(trap '' INT TERM HUP QUIT; read -r _; command -p rm -rf "$0")", path},
                     life.reader, {STDIN_FILENO});
    lifeline_ = std::move(life.writer);
}

ScratchFolder::~ScratchFolder() {
    lifeline_.reset();
    succeeds(remover_);
}

}  // namespace cu2cl::driver
