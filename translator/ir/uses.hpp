// The types, constants and tables that some functions need, in an order in which C can define them.
#pragma once

#include <set>

#include "ir/ir.hpp"

namespace cu2cl::ir {

struct Uses {
    /// One of the two is set.
    std::vector<std::pair<Record*, Alias*>> types;
    /// Records that a pointer names before their definition.
    std::set<const Record*> forward;
    /// Scalar types that are used with may_alias, without it.
    std::vector<TypeRef> punned;
    std::vector<Variable*> tables;
    std::set<const Constant*> constants;
    std::set<int> enumerations;
    bool has_doubles = false;

    /// An enum is printed whole.
    bool prints(const Constant& constant) const {
        return constants.contains(&constant) || enumerations.contains(constant.enumeration);
    }
};

Uses uses_of(const std::vector<Function*>& functions);

}  // namespace cu2cl::ir
