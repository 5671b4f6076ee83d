// Most addresses of variables are only lent to a call, as in `sincos(x, &cosine)` and `tex2D(&texture, x, y)`. They
// need not make the variable live on, nor give each thread a copy.
#pragma once

#include "analysis/variables.hpp"

namespace cu2cl::passes {

/// Those that a pointer may reach after the expression that takes their address.
analysis::Variables escaping_variables(const ir::Block& body);

/// Those, and the ones that are written, by the code or by what it calls.
analysis::Variables written_variables(const ir::Block& body);

}  // namespace cu2cl::passes
