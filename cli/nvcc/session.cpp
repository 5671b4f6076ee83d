#include "session.hpp"

#include <fmt/format.h>

#include "../commands.hpp"
#include "driver/files.hpp"
#include "driver/installation.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace cu2cl::cli::nvcc {
namespace fs = std::filesystem;
namespace {

std::string host_compiler(const driver::NvccOptions& options) {
    std::string named = options.host_compiler.empty() ? system::environment("NVCC_CCBIN") : options.host_compiler;
    if (named.empty()) return "g++";
    return fs::is_directory(named) ? (fs::path(named) / "g++").string() : named;
}

}  // namespace

Session::Session(const Words& command_line)
    : arguments(driver::shell_words(system::environment("NVCC_PREPEND_FLAGS"))) {
    arguments += command_line;
    arguments += driver::shell_words(system::environment("NVCC_APPEND_FLAGS"));
    arguments = driver::with_options_files(arguments, ".");
    driver::read_nvcc_flags(arguments, ".", options);
}

fs::path Session::scratch(const std::string& name) {
    if (!folder_) folder_.emplace();
    return folder_->path() / fmt::format("{}-{}", ++scratch_count_, name);
}

void Session::run(const Words& command) const {
    if (fs::path(command[0]).filename() == "nvcc") driver::check_is_safe_for_nvcc(command);
    if (options.is_verbose) fmt::print(stderr, "#$ {}\n", fmt::join(command, " "));
    if (const int status = run_program(command).exit_status; status != 0) throw Failure{status};
}

void Session::translate(TranslationRequest request, const std::string& entries) {
    request.database = scratch("compile_commands.json");
    driver::write_files({{request.database, entries}});
    request.only = options.only;
    request.ask_for_every_form();
    if (const int status = translate_command(request); status != exit_success) throw Failure{status};
}

Words Session::compiler() const {
    if (!is_hybrid()) {
        Words command{host_compiler(options)};
        return command += options.host_flags;
    }
    const fs::path nvcc = fs::path(driver::find_cuda_root()) / "bin/nvcc";
    if (!fs::exists(nvcc)) throw driver::UsageError("a hybrid build needs NVIDIA's nvcc; set CUDA_HOME to its toolkit");
    Words command{nvcc};
    return command += options.for_nvcc;
}

Words Session::own_include_flags() const {
    const fs::path installed = own_folder() / CU2CL_HEADERS_FROM_PROGRAMS;
    Words flags;
    if (!is_hybrid()) flags.push_back("-I" + (toolkit_folder() / "include").string());
    // The compiler looks there anyway, and naming it again would put it ahead of the C++ library's own headers.
    if (installed.lexically_normal() == "/usr/include") return flags;
    const bool is_installed = fs::exists(installed / "cu2cl/runtime.h");
    for (const std::string& folder : is_installed ? Words{installed} : split(CU2CL_HEADERS_OF_BUILD, ':'))
        flags += {"-isystem", folder};
    return flags;
}

}  // namespace cu2cl::cli::nvcc
