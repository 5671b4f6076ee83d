// Reads inline PTX that is one instruction, and gives it a portable form where there is one.
#pragma once

#include <optional>

#include "ir/ir.hpp"

namespace cu2cl::frontend {

/// `operands` are those of the asm statement, the outputs first and as places. Unset if the text is anything else.
std::optional<ir::Block> portable_ptx(const std::string& text, const std::vector<ir::Expr>& operands);

}  // namespace cu2cl::frontend
