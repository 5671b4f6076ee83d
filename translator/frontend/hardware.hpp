// What an FPGA image's OpenCL C asks of the hardware, once its calls are inlined, its constants folded and its pragmas'
// loops unrolled. docs/hardware-report.md says what is counted. This header includes nothing of Clang.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cu2cl::frontend {

/// Both count from 1.
struct TextPlace {
    unsigned line = 0;
    unsigned column = 0;

    auto operator<=>(const TextPlace&) const = default;
};

/// A place in a helper, and then the calls that lead there, the innermost first.
using CallTrace = std::vector<TextPlace>;

struct OnChipMemory {
    enum class Kind { Local, LocalArgument, UnsizedArgument, Private, Table, Channel };

    Kind kind = Kind::Local;
    std::string name;
    unsigned line = 0;
    std::uint64_t bits = 0;
};

/// A round of a loop reads what an earlier one has written.
struct Dependence {
    std::string variable;
    CallTrace loop;
    unsigned last_line = 0;
    bool is_innermost = false;
    bool is_in_memory = false;
    /// How many rounds earlier, at least; unset if the dependence is only not disproved.
    std::optional<std::uint64_t> distance;
    /// Of a register: those on the way from its value to the next, by type and name.
    std::map<std::string, std::uint64_t> operators;
    std::set<CallTrace> writers;
};

struct KernelHardware {
    std::string name;
    unsigned first_line = 0;
    unsigned last_line = 0;
    bool is_single_work_item = false;
    bool is_autorun = false;
    /// The counts below include both.
    std::uint64_t vector_width = 1;
    std::uint64_t compute_units = 1;
    std::vector<OnChipMemory> memories;
    /// By type, or for an access by memory, and then by name.
    std::map<std::string, std::map<std::string, std::uint64_t>> operators;
    std::vector<Dependence> dependences;
};

struct ImageHardware {
    std::vector<KernelHardware> kernels;
    std::vector<OnChipMemory> channels;
};

/// Throws UsageError, with Clang's errors about the file `name`.
ImageHardware hardware_of(const std::string& name, const std::string& source);

}  // namespace cu2cl::frontend
