#include "support.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <cu2cl/internal/program.hpp>
#include <nlohmann/json.hpp>

#include <fstream>

#include "base/system/descriptor.hpp"
#include "base/system/environment.hpp"

namespace cu2cl::verify::test {

std::string read_file(const std::string& path) { return File(path).whole_text(); }

void write_file(const std::string& path, const std::string& contents) {
    std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
    std::ofstream(path, std::ios::binary) << contents;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    const std::size_t at = text.find(from);
    if (at == std::string::npos) throw std::logic_error("there is no " + from + " in " + text);
    return text.replace(at, from.size(), to);
}

std::string json_at(const std::string& json, const std::string& pointer) {
    return nlohmann::json::parse(json).at(nlohmann::json::json_pointer(pointer)).dump();
}

std::string string_at(const std::string& json, const std::string& pointer) {
    return nlohmann::json::parse(json_at(json, pointer));
}

void expect(const Outcome& outcome, int status, const Words& parts) {
    EXPECT_EQ(outcome.status, status) << outcome.out << outcome.err;
    for (const std::string& part : parts) EXPECT_THAT(outcome.out + outcome.err, HasSubstr(part));
}

InScratchFolder::InScratchFolder()
    : previous_(std::filesystem::current_path()), folder_(testing::TempDir() + "cu2cl-verify-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot create " + folder_);
    std::filesystem::current_path(folder_);
}

InScratchFolder::~InScratchFolder() {
    std::error_code ignored;
    std::filesystem::current_path(previous_, ignored);
    std::filesystem::remove_all(folder_, ignored);
}

Outcome InScratchFolder::run(const Words& command, const Words& environment, const std::string& error_path) {
    Words words{"/usr/bin/env"};
    words.insert(words.end(), environment.begin(), environment.end());
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> arguments(words.size() + 1);
    std::transform(words.begin(), words.end(), arguments.begin(), [](std::string& word) { return word.data(); });

    const system::MemoryFile out;
    const system::MemoryFile err;
    const pid_t child = fork();
    if (child == 0) {
        dup2(open(out.path().c_str(), O_WRONLY), STDOUT_FILENO);
        dup2(open((error_path.empty() ? err.path() : error_path).c_str(), O_WRONLY | O_NOCTTY), STDERR_FILENO);
        execv(arguments[0], arguments.data());
        _exit(127);
    }
    int status = 0;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) != child) throw std::runtime_error("cannot run " + command[0]);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out.path()),
            read_file(err.path()), usage.ru_maxrss};
}

Outcome InScratchFolder::cu2cl(Words arguments) {
    arguments.insert(arguments.begin(), CU2CL_PROGRAM);
    return run(arguments);
}

void InScratchFolder::need_device(const std::string& device) {
    try {
        runtime::open_device(device);
    } catch (const runtime::Error& error) {
        if (system::environment("CI") == "true" && device != "gpu") ADD_FAILURE() << error.what();
        GTEST_SKIP() << error.what();
    }
}

}  // namespace cu2cl::verify::test
