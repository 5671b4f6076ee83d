// Every call to the operating system that standard C++ does not cover. A port to another system starts here.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace cu2cl::runtime::system {

/// Empty if it is not set.
std::string environment(const char* name);
void set_environment(const char* name, const char* value);
void set_environment_default(const char* name, const char* value);
/// cu2cl's folder under an XDG base directory; `fallback` is relative to the home folder. Empty without a home.
std::filesystem::path user_folder(const char* xdg_variable, const char* fallback);
/// Creates it if need be. False if this user cannot make files there.
bool make_writable_folder(const std::filesystem::path& folder);
/// A lasting folder among the temporary files that only this user can write. Empty if there can be none.
std::filesystem::path private_temporary_folder(const std::string& stem);

/// Loads a shared library for good. Returns null and sets `error` if it cannot.
void* load_library(const std::string& name, std::string& error);
/// Without a library, it searches all that the program is linked with.
void* find_symbol(void* library, const char* name);
/// The file of the library that holds `address`; empty if there is none.
std::filesystem::path library_at(const void* address);
/// The folder of the runtime library.
std::filesystem::path library_folder();

/// Calls `start`, and gives the threads that it creates stacks of `bytes`, where the address space allows.
void with_thread_stacks(std::size_t bytes, const std::function<void()>& start);

/// After everything else at exit, turns a status of 0 into 1 if `failed()`.
void check_at_exit(bool (*failed)());

/// Nothing, unless the file is this user's and no one else can write it.
std::optional<std::string> read_private_file(const std::filesystem::path& path);
/// Replaces the file in one step, creating its folders. Does nothing if it cannot.
void write_private_file(const std::filesystem::path& path, std::string_view bytes);

unsigned user_id();

void close_descriptor(int descriptor);
/// Leaves descriptor 0 never ready for reading. `stdin` and `std::cin` go on reading what it was.
void move_standard_input();

}  // namespace cu2cl::runtime::system
