// A program binary: a static Hexagon executable with a description of its kernels appended.
//
// The executable comes first, so llvm-objdump reads a binary as it is. A checksum covers both parts, and a binary is
// only accepted by the version of the driver that made it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cu2cl::dsp {

/// Numbered as in Clang's kernel_arg_addr_space metadata.
enum class ArgumentKind : uint32_t { value, global, constant, local };

struct ArgumentInfo {
    std::string name;
    std::string type_name;
    std::string qualifiers;
    ArgumentKind kind = ArgumentKind::value;
    uint32_t offset = 0;  // in the launch's argument block
    uint32_t size = 0;
    uint32_t local_alignment = 0;  // of the memory that a `local` argument points to
};

struct KernelInfo {
    std::string name;
    std::vector<ArgumentInfo> arguments;
    uint32_t argument_bytes = 0;
    uint32_t static_local_bytes = 0;
    uint32_t stack_bytes = 0;
    bool has_barrier = false;
    std::array<uint32_t, 3> required_group_size{};  // zeros if there is none
};

struct Binary {
    std::string executable;
    std::vector<KernelInfo> kernels;  // in the order of the executable's kernel table
};

/// False with CU2CL_DSP_HVX=0.
bool has_hvx();

/// Changes whenever the compiler or the code on the DSP does.
std::string_view binary_version();

std::string serialize(const Binary& binary);

/// Nothing if `bytes` is damaged, or is no binary of this version.
std::optional<Binary> parse_binary(std::string_view bytes);

}  // namespace cu2cl::dsp
