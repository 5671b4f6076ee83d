// The integers in a loop's body as `slope * counter + rest`, in numbers that do not wrap.
#pragma once

#include "analysis/polynomial.hpp"
#include "analysis/ranges.hpp"
#include "analysis/variables.hpp"

namespace cu2cl::analysis {

/// `terms + offset >= 0`
struct Inequality {
    Polynomial terms;
    std::int64_t offset = 0;
};

using Inequalities = std::vector<Inequality>;

struct LinearForm {
    Polynomial value;
    /// Where one of these fails, something has wrapped on the way.
    Inequalities needs{};
};

class LinearForms {
public:
    /// The loop's counter. Other unknowns are the counters of inner loops, and what the loop does not change.
    static constexpr Polynomial::Unknown counter = 0;

    /// `varying` are the variables that the loop declares or may change.
    LinearForms(const ir::Variable* loop_counter, Variables varying, const Ranges& ranges);

    /// Whether it can be computed before the loop: it reads no memory and cannot trap.
    bool is_invariant(const ir::Expr& expr) const;
    std::optional<LinearForm> of(const ir::Expr& expr);
    /// `left - right`, for the operands of a comparison.
    std::optional<LinearForm> difference(const ir::Expr& left, const ir::Expr& right);

    /// What the body's variables hold at the statement that is being looked at.
    std::map<const ir::Variable*, LinearForm> values;
    void assign(const ir::Variable* variable, const ir::Expr& value);
    /// Of an inner loop.
    void add_counter(ir::Variable* variable, const LinearForm& least, const LinearForm& greatest);

    /// One that implies it for all values of the inner counters, if its slope has a known sign.
    std::optional<Inequality> for_all_rounds(Inequality inequality) const;
    Range range_of(const Polynomial& value) const;
    static Polynomial slope_of(const Polynomial& value);
    static Polynomial rest_of(const Polynomial& value);
    /// The invariant expressions in it.
    std::vector<ir::Expr> invariants_in(const Polynomial& value) const;
    /// Of invariants only. It is computed in a type that holds it.
    ir::Expr spell(const Polynomial& value, std::int64_t offset = 0) const;

private:
    struct Unknown {
        ir::Expr expr;
        Range range;
        /// The least and the greatest value of an inner counter.
        std::vector<Polynomial> bounds{};
    };
    struct Partial {
        LinearForm form;
        /// If not, the expression has this value modulo the size of its type.
        bool is_exact = true;
    };

    std::optional<Partial> partial(const ir::Expr& expr);
    std::optional<Partial> of_operation(const ir::Expr& expr);
    Polynomial invariant(const ir::Expr& expr, Range range);
    bool is_small(const Polynomial& value) const;

    Variables varying_;
    const Ranges& ranges_;
    std::vector<Unknown> unknowns_;
};

}  // namespace cu2cl::analysis
