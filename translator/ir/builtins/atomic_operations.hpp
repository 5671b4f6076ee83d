// What passes may know of an atomic function.
#pragma once

#include "ir/builtins/table.hpp"

namespace cu2cl::builtins {

/// Subtraction counts as Add: its operands add up.
enum class AtomicOperation { Add, Min, Max, And, Or, Xor, Other };

/// Nothing for an expression that is no call of an atomic function.
std::optional<AtomicOperation> atomic_operation(const ir::Expr& call);

/// The row that does the same to local memory which no other work-item reaches, or null.
const Builtin* plain_row(const ir::Expr& call);

void add_plain_atomic_rows(Rows& rows);

}  // namespace cu2cl::builtins
