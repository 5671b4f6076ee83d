// The two variables that no program declares, and that the runtime provides. docs/module-format.md describes them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/checksum.hpp"

namespace cu2cl::format {

inline constexpr std::string_view heap_variable = "cu2cl_heap";
inline constexpr std::string_view launches_variable = "cu2cl_launches";
/// The size that a manifest gives them, which is that of their headers.
inline constexpr std::size_t runtime_variable_bytes = 16;
/// In the record of a child launch.
inline constexpr std::size_t child_parameter_alignment = 16;

constexpr bool is_runtime_variable(std::string_view name) { return name == heap_variable || name == launches_variable; }

/// What stands for a function, a class or a kernel in device code. It is the same in every file, and never 0.
inline std::uint32_t number_for(std::string_view identity) {
    // A pointer that is made of it then lies above the null page, and is positive as an int.
    constexpr std::uint32_t lowest = 1U << 30U;
    const std::uint64_t hash = std::stoull(checksum(identity), nullptr, 16);
    return lowest + (hash ^ (hash >> 32U)) % lowest;
}

/// `name` is empty for a kernel that is neither overloaded nor a template.
inline std::uint32_t kernel_number(const std::string& cuda_name, const std::string& name) {
    return number_for(cuda_name + " " + name);
}

}  // namespace cu2cl::format
