// The text of inline PTX as a list of statements.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

namespace cu2cl::frontend::ptx {

using Words = std::vector<std::string>;

/// Thrown where the text turns out to have no portable form.
struct NotPortable : std::exception {};

inline void require(bool holds) {
    if (!holds) throw NotPortable();
}

struct Statement {
    enum class Kind { Instruction, Registers, Label, Open, Close };

    Kind kind = Kind::Instruction;
    /// The predicate after `@`, if any.
    std::string guard{};
    /// The opcode's parts, the type of registers, or a label.
    Words parts{};
    /// One word each, or those inside braces.
    std::vector<Words> arguments{};
};

std::vector<Statement> statements_in(std::string text);

/// An integer literal.
std::int64_t number(const std::string& word);

}  // namespace cu2cl::frontend::ptx
