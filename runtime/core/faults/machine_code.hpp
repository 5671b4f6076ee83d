// Decodes x86-64 instructions, with Zydis.
#pragma once

#include <Zydis/Zydis.h>

#include <array>
#include <cstdint>
#include <optional>

namespace cu2cl::runtime {

/// In the processor's numbering.
inline constexpr std::size_t rsp = 4;
inline constexpr std::size_t rbp = 5;
inline constexpr std::size_t word = sizeof(std::uintptr_t);

struct Instruction : ZydisDecodedInstruction {
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;

    bool has_register(std::size_t operand, ZydisRegister name) const {
        return operands[operand].type == ZYDIS_OPERAND_TYPE_REGISTER && operands[operand].reg.value == name;
    }
    /// The number of the register that it pushes or pops, if it has one.
    std::optional<std::size_t> stacked_register() const;
    bool is_trap() const { return mnemonic == ZYDIS_MNEMONIC_UD2 || meta.category == ZYDIS_CATEGORY_INTERRUPT; }
};

/// Call it before the rest, which a signal's handler may use. False if the library is missing.
bool load_decoder();
std::optional<Instruction> decode_at(std::uintptr_t address, std::size_t most_bytes = ZYDIS_MAX_INSTRUCTION_LENGTH);
/// For any number.
bool follows_a_call(std::uintptr_t address);

}  // namespace cu2cl::runtime
