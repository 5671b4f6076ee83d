// Which values are the same in all the threads of a block that are still running, and which jumps they all take.
//
// A load from one address counts as uniform unless it is volatile: in a program without races, threads between the
// same two barriers read the same value. That does not hold where polls order them.
#pragma once

#include <map>
#include <set>

#include "analysis/variables.hpp"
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

/// All of them, whoever takes them.
Jumps jumps_out_of(const ir::Stmt& stmt);
Jumps jumps_out_of(const ir::Block& block);

class Uniformity {
public:
    /// Whether to believe Variable::is_uniform and Function::has_uniform_result.
    enum class Earlier { Ignored, Trusted };

    /// The threads whose values are compared.
    enum class Among {
        Block,
        /// Those that have taken the same branches.
        Branch,
        /// Those of them that are in one warp.
        Warp,
        /// The same, where a warp is 32 neighbours along x, from a multiple of 32.
        WholeWarp,
    };

    explicit Uniformity(const ir::Module& module, Earlier proofs = Earlier::Ignored);
    /// With a `group`, a WholeWarp is only so many neighbours, and any arithmetic on threadIdx.x is worked out.
    Uniformity(ir::Function& kernel, Among among, unsigned group = 0);

    /// Notes on the module's variables and functions what has been proved.
    void record(ir::Module& module) const;

    bool is_varying(const ir::Expr& expr) const;
    bool is_varying(const ir::Variable& variable) const { return varying_.contains(&variable); }
    /// For arithmetic on threadIdx.x and constants, as if among a whole warp.
    bool is_same_in_whole_warp(const ir::Expr& expr) const;
    /// Whether threads may take different ways through an If, a Switch or a loop.
    bool diverges(const ir::Stmt& stmt) const;
    /// The jumps that only some threads may take. With `is_divergent`, all jumps count.
    Jumps divergent_jumps(const ir::Stmt& stmt, bool is_divergent = false) const;
    Jumps divergent_jumps(const ir::Block& block, bool is_divergent) const;
    void mark_varying(const ir::Variable* variable);

private:
    /// The innermost statement or expression at which threads have parted; null if they have not.
    using Branch = const void*;

    void solve(const std::vector<ir::Function*>& functions);
    void visit(const ir::Function& function, const ir::Block& block, Branch branch);
    void visit(const ir::Expr& expr, Branch branch);
    void note_store(const ir::Variable* variable, const ir::Expr& value, Branch branch);
    bool is_same_in_warp(const ir::Expr& expr) const;
    bool names_warp(const ir::Expr& expr) const;
    bool names_group(const ir::Expr& expr) const;

    Among among_ = Among::Block;
    unsigned group_ = 0;
    mutable std::map<const ir::Expr*, bool> names_group_;
    Definitions definitions_;
    std::set<const ir::Variable*> varying_;
    std::map<const ir::Variable*, Branch> declared_in_;
    std::set<const ir::Function*> varying_results_;
    /// Functions whose result can differ between threads even for equal arguments.
    std::set<const ir::Function*> thread_dependent_;
    bool trusts_proofs_ = false;
    /// Of the function that is being visited.
    bool has_polls_ = false;
    bool changed_ = false;
};

}  // namespace cu2cl::analysis
