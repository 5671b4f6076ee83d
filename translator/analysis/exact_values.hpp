// Integers that follow from constants, for one thread or one round of a loop, computed as C does.
#pragma once

#include "analysis/variables.hpp"

namespace cu2cl::analysis {

/// What a function returns, if it does nothing else, reads no memory and cannot trap; else null.
const ir::Expr* formula_of(const ir::Function& function);

/// Unset if it depends on anything but constants and, if that is given, threadIdx.x.
std::optional<std::int64_t> exact_value(const ir::Expr& expr, const Definitions& definitions,
                                        std::optional<std::int64_t> thread_x = {});

/// Of a `for` whose one counter goes through at most `most` constants; else 0. A jump may end it sooner.
std::int64_t constant_rounds(const ir::Stmt& loop, const Definitions& definitions, std::int64_t most);

}  // namespace cu2cl::analysis
