// Gives chosen calls statements of their own, so that code can be put between them and what uses their results.
//
//     while (i < n && test(i)) ...    becomes    for (;;) { bool chosen = false;
//                                                           if (i < n) { bool result = test(i); chosen = result; }
//                                                           if (!chosen) break; ... }
#pragma once

#include <functional>

#include "ir/ir.hpp"

namespace cu2cl::passes {

using IsChosen = std::function<bool(const ir::Expr&)>;
/// Appends the statements that make the call and declare its `result`, which is null if nothing uses it.
using PlaceCall = std::function<void(ir::Expr call, ir::Variable* result, ir::Block& out)>;

/// One statement.
void place_call(ir::Expr call, ir::Variable* result, ir::Block& out);

ir::Block isolate(ir::Module& module, ir::Block block, const IsChosen& is_chosen, const PlaceCall& place = place_call);

/// The same loop with its test in its body, and with `moves_step` its step. Its first clause comes before it.
ir::Block open_loop(ir::Module& module, ir::Stmt loop, bool moves_step);

}  // namespace cu2cl::passes
