// Which of a function's variables change, and what the others stand for.
#pragma once

#include <map>
#include <set>

#include "ir/ir.hpp"

namespace cu2cl::analysis {

using Variables = std::set<const ir::Variable*>;

/// Those that a pointer may reach. A subscript of an array keeps no address.
Variables addressed_variables(const ir::Block& body);

/// Those that are written after their declaration, or addressed.
Variables changed_variables(const ir::Block& body);

/// Whether this very operation, and not one of its operands, may divide by zero or read memory.
bool may_trap(const ir::Expr& part);
bool may_read_memory(const ir::Expr& part);

/// Whether it has no effect and reads no memory, so that it gives the same later.
bool is_settled(const ir::Expr& value);

/// The initialisers of the variables that never change. It points into the code, which must stay as it is.
class Definitions {
public:
    Definitions() = default;
    explicit Definitions(const ir::Block& body);

    /// Null if there is none.
    const ir::Expr* of(const ir::Variable* variable) const;
    /// Looks through such variables, parentheses, and conversions to integers of 32 bits or more.
    const ir::Expr& origin_of(const ir::Expr& expr) const;

private:
    std::map<const ir::Variable*, const ir::Expr*> initializers_;
};

}  // namespace cu2cl::analysis
