#include "driver/host_compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <mutex>

#include "base/errors.hpp"
#include "base/system/process.hpp"
#include "base/text.hpp"

namespace cu2cl::driver {
namespace {

using Words = std::vector<std::string>;
using Macros = std::map<std::string, std::string>;

system::ProgramRun run(const Words& command) {
    try {
        return system::run_for_output(command);
    } catch (const std::system_error& error) {
        throw UsageError(fmt::format("cannot start the host compiler '{}': {}", command[0], error.code().message()));
    }
}

Macros read_macros(const Words& command) {
    const system::ProgramRun dump = run(command);
    if (!dump.has_succeeded) {
        throw UsageError(fmt::format("the host compiler fails on `{}`:\n{}", join(command, " "),
                                     dump.output.substr(0, dump.output.find("#define"))));
    }
    Macros macros;
    const std::string_view head = "#define ";
    for (const std::string& line : split(dump.output, '\n')) {
        if (!line.starts_with(head)) continue;
        const std::size_t end = std::min(line.find(' ', head.size()), line.size());
        macros[line.substr(head.size(), end - head.size())] = line.substr(std::min(end + 1, line.size()));
    }
    return macros;
}

/// Most files of a project have the same flags.
std::shared_future<Macros> ask_for_macros(const Unit& unit, const Words& flags) {
    Words command = unit.options.host_compiler_command();
    command.insert(command.end(), flags.begin(), flags.end());
    command.insert(command.end(), {"-std=gnu++" + unit.standard_number(), "-dM", "-E", "-x", "c++", "/dev/null"});
    static std::mutex mutex;
    static std::map<Words, std::shared_future<Macros>> answers;
    const std::scoped_lock lock(mutex);
    std::shared_future<Macros>& answer = answers[command];
    if (!answer.valid()) answer = std::async(std::launch::async, read_macros, command);
    return answer;
}

}  // namespace

system::ProgramRun run_host_compiler(const Unit& unit, const Words& arguments) {
    Words command = unit.options.host_compiler_command();
    for (const Words& words : {unit.options.code_flags(), arguments})
        command.insert(command.end(), words.begin(), words.end());
    return run(command);
}

Macros predefined_macros(const Unit& unit) { return ask_for_macros(unit, unit.options.code_flags()).get(); }

Macros nvcc_macros(const NvccOptions& options) {
    Words architectures;
    for (const unsigned number : options.architectures()) architectures.push_back(std::to_string(number * 10));
    Macros macros{{"__CUDACC_VER_MAJOR__", "13"},  {"__CUDACC_VER_MINOR__", "0"},
                  {"__CUDACC_VER_BUILD__", "88"},  {"__CUDA_API_VER_MAJOR__", "13"},
                  {"__CUDA_API_VER_MINOR__", "0"}, {"__CUDA_ARCH_LIST__", join(architectures, ",")}};
    for (const char* name :
         {"__CUDACC__", "__NVCC__", "__NVCC_DIAG_PRAGMA_SUPPORT__", "__CUDACC_DEVICE_ATOMIC_BUILTINS__"})
        macros[name] = "1";
    for (const std::string& name : options.mode_macros) macros[name] = "1";
    if (options.is_relocatable) macros["__CUDACC_RDC__"] = "1";
    return macros;
}

frontend::CompilerMacros macros_under_nvcc(const Unit& unit) {
    const std::shared_future<Macros> asked = ask_for_macros(unit, {});
    frontend::CompilerMacros macros{predefined_macros(unit), {"__CUDACC__"}};
    const Macros& without_flags = asked.get();
    std::vector<std::pair<std::string, std::string>> changed;
    std::set_symmetric_difference(macros.values.begin(), macros.values.end(), without_flags.begin(),
                                  without_flags.end(), std::back_inserter(changed));
    for (const auto& [name, value] : changed) macros.for_all_files.insert(name);
    macros.values.merge(nvcc_macros(unit.options));
    return macros;
}

}  // namespace cu2cl::driver
