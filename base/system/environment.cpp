#include "base/system/environment.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <iostream>

namespace cu2cl::system {
namespace fs = std::filesystem;

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

void set_environment(const std::string& name, const std::string& value) { setenv(name.c_str(), value.c_str(), 1); }

void set_environment_default(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 0);
}

fs::path user_folder(const char* xdg_variable, const char* fallback) {
    if (const fs::path base = environment(xdg_variable); base.is_absolute()) return base / "cu2cl";
    const fs::path home = environment("HOME");
    return home.empty() ? home : home / fallback / "cu2cl";
}

fs::path cache_folder() {
    const fs::path chosen = environment("CU2CL_CACHE_DIR");
    return chosen.empty() ? user_folder("XDG_CACHE_HOME", ".cache") : chosen;
}

unsigned user_id() { return geteuid(); }

long process_id() { return getpid(); }

std::string program_name() { return program_invocation_short_name; }

fs::path own_program() { return fs::canonical("/proc/self/exe"); }

void check_at_exit(bool (*failed)()) {
    const auto handler = [](int status, void* check) {
        if (status != 0 || !reinterpret_cast<bool (*)()>(check)()) return;
        std::cout.flush();
        std::fflush(nullptr);
        _exit(1);
    };
    on_exit(handler, reinterpret_cast<void*>(failed));
}

}  // namespace cu2cl::system
