// Loops that count through a few constants, as those round a shuffle do.
#pragma once

#include "analysis/variables.hpp"

namespace cu2cl::analysis {

/// The counter's value in each round; empty for any other loop. Of a test `a && b`, only `b` is looked at.
std::vector<std::int64_t> counted_values(const ir::Stmt& loop, const Definitions& definitions);

/// Of a small integer expression, where `counter` is `count`.
std::optional<std::int64_t> evaluate(const ir::Expr& whole, const Definitions& definitions, const ir::Variable* counter,
                                     std::int64_t count);

}  // namespace cu2cl::analysis
