// What a function has to keep while a call of its own recursion runs.
#pragma once

#include <map>
#include <set>

#include "analysis/variables.hpp"

namespace cu2cl::passes {

using Functions = std::set<const ir::Function*>;

/// Those whose address may outlive its statement, or reach one of `cycle`.
analysis::Variables escaping_variables(const ir::Function& function, const Functions& cycle);

struct Frame {
    /// Those that each call must have for itself, since pointers reach them, or since they are arrays.
    std::vector<ir::Variable*> in_place;
    /// Those that are copied aside during a call, by its statement.
    std::map<const ir::Stmt*, std::vector<ir::Variable*>> saved;
};

/// The call of one of `cycle` that is the whole of a statement or of its one initialiser; else null.
const ir::Expr* call_within(const ir::Stmt& stmt, const Functions& cycle);

/// Each call of `cycle` has a statement of its own, and one that is returned needs no frame. Nor do the `unchanged`.
Frame frame_of(const ir::Function& function, const Functions& cycle, const analysis::Variables& unchanged);

}  // namespace cu2cl::passes
