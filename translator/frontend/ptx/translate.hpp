// Gives inline PTX a portable form where there is one.
#pragma once

#include <map>
#include <optional>

#include "ir/ir.hpp"

namespace cu2cl::frontend::ptx {

/// What the asm statements of one function share, since one may declare registers for the next.
struct Registers {
    /// By name, for each pair of braces that is open.
    std::vector<std::map<std::string, ir::Variable*>> scopes{1};
    unsigned labels = 0;
};

struct Assembly {
    std::string text;
    /// The outputs first, as places. None has side effects.
    std::vector<ir::Expr> operands;
    /// For each output, whether it is read too.
    std::vector<bool> is_read;
};

/// Unset if some part has no portable form. Registers that outlive the statement are declared in `function`.
std::optional<ir::Block> translate(const Assembly& assembly, ir::Module& module, ir::Function& function,
                                   Registers& registers);

/// Whether a statement shares the carry flag or a register with another. It then cannot be passed on by itself.
bool shares_state(const std::string& text, const Registers& registers);

}  // namespace cu2cl::frontend::ptx
