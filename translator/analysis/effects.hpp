// What evaluating an expression reads and writes, and so whether two may change places.
#pragma once

#include <map>
#include <set>

#include "ir/ir.hpp"

namespace cu2cl::analysis {

struct Effects {
    /// Variables that no pointer can reach.
    std::set<const ir::Variable*> reads;
    std::set<const ir::Variable*> writes;
    /// Anything else.
    bool loads = false;
    bool stores = false;

    void add(const Effects& other);
    bool conflicts_with(const Effects& other) const;
};

class EffectAnalysis {
public:
    /// Call before asking about a function's expressions.
    void enter(const ir::Function& function);
    /// Of evaluating one operand; for the target of `=`, `&` or a member, that is only finding its place.
    Effects of_operand(const ir::Expr& expr, std::size_t position);
    Effects of(const ir::Expr& expr);

private:
    Effects of_finding(const ir::Expr& place);
    void add_access(const ir::Expr& place, bool is_write, Effects& effects) const;
    const Effects& of_call(const ir::Function& callee);

    std::set<const ir::Variable*> escaped_;
    std::map<const ir::Function*, Effects> calls_;
};

}  // namespace cu2cl::analysis
