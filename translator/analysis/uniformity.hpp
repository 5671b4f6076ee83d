// Which values are the same in all the threads of a block that are still running, and which jumps they all take.
//
// A load from one address counts as uniform unless it is volatile: in a program without races, threads between the
// same two barriers read the same value.
#pragma once

#include <map>
#include <set>

#include "ir/ir.hpp"

namespace cu2cl::analysis {

/// The jumps that leave a statement.
struct Jumps {
    bool returns = false;
    bool breaks = false;
    bool continues = false;
    bool goes_to = false;

    bool any() const { return returns || breaks || continues || goes_to; }
    Jumps& operator|=(const Jumps& other);
};

class Uniformity {
public:
    /// Whether to believe Variable::is_uniform and Function::has_uniform_result.
    enum class Earlier { Ignored, Trusted };

    explicit Uniformity(const ir::Module& module, Earlier proofs = Earlier::Ignored);

    /// Notes on the module's variables and functions what has been proved.
    void record(ir::Module& module) const;

    bool is_varying(const ir::Expr& expr) const;
    bool is_varying(const ir::Variable& variable) const { return varying_.contains(&variable); }
    /// Whether threads may take different ways through an If, a Switch or a loop.
    bool diverges(const ir::Stmt& stmt) const;
    /// The jumps that only some threads may take. With `is_divergent`, all jumps count.
    Jumps divergent_jumps(const ir::Stmt& stmt, bool is_divergent = false) const;
    void mark_varying(const ir::Variable* variable);

private:
    Jumps divergent_jumps(const ir::Block& block, bool is_divergent) const;
    void visit(const ir::Function& function, const ir::Block& block, bool is_divergent);
    void visit(const ir::Expr& expr, bool is_divergent);

    std::set<const ir::Variable*> varying_;
    std::set<const ir::Function*> varying_results_;
    /// Functions whose result can differ between threads even for equal arguments.
    std::set<const ir::Function*> thread_dependent_;
    bool trusts_proofs_;
    bool changed_ = false;
};

}  // namespace cu2cl::analysis
