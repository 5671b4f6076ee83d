#include "analysis/linear_forms.hpp"

#include <algorithm>
#include <utility>

#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using ir::Expr;
using ir::Op;
using Bound = Range::Bound;
using Kind = Expr::Kind;

/// Products of two coefficients must fit a Polynomial's 32 bits, and sums of terms a long.
constexpr std::int64_t largest_coefficient = 1 << 14;
constexpr std::int64_t largest_constant = 1 << 16;
constexpr std::size_t most_terms = 6;
constexpr Range moderate{-(Bound{1} << 48), Bound{1} << 48};
/// Where a 64-bit limit is cut off. It lies beyond any moderate value.
constexpr std::int64_t far = std::int64_t{1} << 50;

Bound magnitude(const Range& range) { return std::max(-range.least, range.greatest); }

Range product(const Range& a, const Range& b) {
    const auto [least, greatest] =
        std::minmax({a.least * b.least, a.least * b.greatest, a.greatest * b.least, a.greatest * b.greatest});
    return {least, greatest};
}

bool has(const Polynomial::Product& factors, Polynomial::Unknown unknown) {
    return std::ranges::count(factors, unknown) != 0;
}

}  // namespace

LinearForms::LinearForms(const ir::Variable* loop_counter, Variables varying, const Ranges& ranges)
    : varying_(std::move(varying)), ranges_(ranges) {
    unknowns_.push_back({{}, ranges.of(*loop_counter)});
    values[loop_counter] = {Polynomial::of(counter)};
}

bool LinearForms::is_invariant(const Expr& expr) const {
    return is_settled(expr) &&
           !ir::any_expr(expr, [&](const Expr& part) { return varying_.contains(part.variable) || may_trap(part); });
}

Polynomial LinearForms::invariant(const Expr& expr, Range range) {
    const auto known = std::find_if(unknowns_.begin() + 1, unknowns_.end(), [&](const Unknown& one) {
        return one.bounds.empty() && ir::same_expression(one.expr, expr);
    });
    const auto position = static_cast<Polynomial::Unknown>(known - unknowns_.begin());
    if (known == unknowns_.end()) unknowns_.push_back({expr, range});
    return Polynomial::of(position);
}

bool LinearForms::is_small(const Polynomial& value) const {
    const auto is_plain = [](const auto& term) {
        return term.first.size() <= 2 && std::ranges::count(term.first, counter) <= 1 &&
               std::abs(term.second) <= (term.first.empty() ? largest_constant : largest_coefficient);
    };
    return value.terms().size() <= most_terms && std::ranges::all_of(value.terms(), is_plain) &&
           range_of(value).lies_in(moderate);
}

std::optional<LinearForm> LinearForms::of(const Expr& expr) {
    std::optional<Partial> found = partial(expr);
    if (!found) return {};
    LinearForm& form = found->form;
    const Range range = range_of(form.value), room = analysis::range_of(*expr.type);
    if (!found->is_exact && range.least < room.least)
        form.needs.push_back({form.value, static_cast<std::int64_t>(-room.least)});
    if (!found->is_exact && range.greatest > room.greatest)
        form.needs.push_back({Polynomial() - form.value, static_cast<std::int64_t>(room.greatest)});
    return std::move(form);
}

std::optional<LinearForms::Partial> LinearForms::partial(const Expr& expr) {
    if (!expr.type->is_integer() || expr.type->is(ir::Scalar::Bool)) return {};
    if (expr.is(Kind::Paren)) return partial(expr[0]);
    if (const auto known = values.find(expr.variable); known != values.end()) return Partial{known->second};
    std::optional<Partial> found;
    if (is_invariant(expr)) {
        const Range range = ranges_.of(expr);
        if (range.least == range.greatest && magnitude(range) <= largest_constant)
            return Partial{{Polynomial(static_cast<std::int64_t>(range.least))}};
        // `n - 1` and `n - 2` should share their unknown.
        const bool is_sum = (expr.is(Op::Add) || expr.is(Op::Subtract)) && expr.type->is_signed();
        if (is_sum || !range.lies_in(moderate)) found = of_operation(expr);
        if (!found || !found->form.needs.empty() || !found->is_exact) found = Partial{{invariant(expr, range)}};
    } else {
        found = of_operation(expr);
    }
    return found && is_small(found->form.value) ? found : std::nullopt;
}

std::optional<LinearForms::Partial> LinearForms::of_operation(const Expr& expr) {
    const auto exact = [&](const Expr& operand) {
        const std::optional<LinearForm> form = of(operand);
        return form ? std::optional(Partial{*form}) : std::nullopt;
    };
    if (size_of(*expr.type) < 4) return {};
    if (expr.is(Kind::Cast)) {
        if (!expr[0].type->is_integer()) return {};
        std::optional<Partial> from = size_of(*expr.type) > size_of(*expr[0].type) ? exact(expr[0]) : partial(expr[0]);
        if (from) from->is_exact &= analysis::range_of(*expr[0].type).lies_in(analysis::range_of(*expr.type));
        return from;
    }
    // Signed arithmetic does not overflow in a correct program.
    const bool is_signed = expr.type->is_signed();
    const auto operand = [&](const Expr& side) {
        return is_signed || !ir::same_shape(*side.type, *expr.type) ? exact(side) : partial(side);
    };
    const bool shifts = expr.is(Op::ShiftLeft) && ir::constant_value(expr[1]).value_or(32) < 10;
    if (!expr.is(Op::Add) && !expr.is(Op::Subtract) && !expr.is(Op::Multiply) && !expr.is(Op::Negate) && !shifts)
        return {};
    const std::optional<Partial> left = operand(expr[0]);
    const std::optional<Partial> right = expr.is(Op::Negate) ? Partial{{Polynomial(-1)}}
                                         : shifts ? Partial{{Polynomial(1 << ir::constant_value(expr[1]).value_or(0))}}
                                                  : operand(expr[1]);
    if (!left || !right) return {};
    const Polynomial &a = left->form.value, &b = right->form.value;
    const bool multiplies = !expr.is(Op::Add) && !expr.is(Op::Subtract);
    if (multiplies && std::abs(a.coefficient({}) * b.coefficient({})) > largest_constant) return {};
    Partial result{{multiplies ? a * b : expr.is(Op::Add) ? a + b : a - b, left->form.needs}, is_signed && !shifts};
    result.form.needs.insert(result.form.needs.end(), right->form.needs.begin(), right->form.needs.end());
    return result;
}

std::optional<LinearForm> LinearForms::difference(const Expr& left, const Expr& right) {
    if (!left.type->is_integer() || !ir::same_shape(*left.type, *right.type)) return {};
    std::optional<LinearForm> a = of(left), b = of(right);
    const auto cut_off = [&](const Expr& limit) -> std::optional<LinearForm> {
        if (size_of(*limit.type) != 8 || !is_invariant(limit)) return {};
        const ir::TypeRef type = ir::scalar_type(limit.type->scalar);
        Expr near =
            ir::call_builtin(builtins::Id::Min, type, {ir::exactly(type, limit), ir::integer(far, type->scalar)});
        if (type->is_signed())
            near = ir::call_builtin(builtins::Id::Max, type, {std::move(near), ir::integer(-far, type->scalar)});
        return LinearForm{invariant(near, {type->is_signed() ? -far : 0, far})};
    };
    if (a && !b) b = cut_off(right);
    if (b && !a) a = cut_off(left);
    if (!a || !b) return {};
    a->value = a->value - b->value;
    a->needs.insert(a->needs.end(), b->needs.begin(), b->needs.end());
    return a;
}

void LinearForms::assign(const ir::Variable* variable, const Expr& value) {
    constexpr std::size_t most_needs = 8;
    const bool is_plain = ir::same_shape(*variable->type, *value.type) && !variable->type->is_volatile;
    const std::optional<LinearForm> form = is_plain ? of(value) : std::nullopt;
    values.erase(variable);
    if (form && form->needs.size() <= most_needs) values[variable] = *form;
}

void LinearForms::add_counter(ir::Variable* variable, const LinearForm& least, const LinearForm& greatest) {
    const Range first = range_of(least.value), last = range_of(greatest.value);
    if (first.least > last.greatest) return;
    LinearForm& form = values[variable] = {Polynomial::of(static_cast<int>(unknowns_.size())), least.needs};
    form.needs.insert(form.needs.end(), greatest.needs.begin(), greatest.needs.end());
    unknowns_.push_back({ir::reference(variable), {first.least, last.greatest}, {least.value, greatest.value}});
}

std::optional<Inequality> LinearForms::for_all_rounds(Inequality inequality) const {
    Polynomial& terms = inequality.terms;
    for (auto unknown = static_cast<int>(unknowns_.size()) - 1; unknown > counter; --unknown) {
        const std::vector<Polynomial>& bounds = unknowns_[unknown].bounds;
        const Polynomial own = terms.filtered([&](const auto& factors, auto) { return has(factors, unknown); });
        if (bounds.empty() || own.terms().empty()) continue;
        const std::int64_t factor = own.coefficient({unknown});
        if (factor == 0 || own.terms().size() != 1 || std::abs(factor) > largest_coefficient / 16) return {};
        terms = terms - own + Polynomial(factor) * bounds[factor > 0 ? 0 : 1];
        if (!range_of(terms).lies_in({-(Bound{1} << 60), Bound{1} << 60})) return {};
    }
    const Range slope = range_of(slope_of(terms));
    const bool has_sign = slope.least > 0 || slope.greatest < 0 || slope_of(terms).terms().empty();
    return has_sign && magnitude(slope) < (Bound{1} << 31) ? std::optional(inequality) : std::nullopt;
}

Range LinearForms::range_of(const Polynomial& value) const {
    // Beyond this, only the sign of a bound matters, and nothing may overflow.
    constexpr Bound huge = Bound{1} << 62;
    Range sum;
    for (const auto& [factors, coefficient] : value.terms()) {
        Range term{coefficient, coefficient};
        for (const Polynomial::Unknown factor : factors) {
            term = product(term, unknowns_[factor].range);
            if (magnitude(term) > huge) return {-huge, huge};
        }
        sum = {sum.least + term.least, sum.greatest + term.greatest};
    }
    return sum;
}

Polynomial LinearForms::slope_of(const Polynomial& value) {
    Polynomial slope;
    for (const auto& [factors, coefficient] : value.terms()) {
        if (!has(factors, counter)) continue;
        Polynomial term(coefficient);
        for (std::size_t i = 1; i < factors.size(); ++i) term = term * Polynomial::of(factors[i]);
        slope = slope + term;
    }
    return slope;
}

Polynomial LinearForms::rest_of(const Polynomial& value) {
    return value.filtered([](const auto& factors, auto) { return !has(factors, counter); });
}

std::vector<Expr> LinearForms::invariants_in(const Polynomial& value) const {
    std::vector<Expr> found;
    for (const auto& term : value.terms()) {
        for (const Polynomial::Unknown factor : term.first) {
            if (factor != counter && unknowns_[factor].bounds.empty()) found.push_back(unknowns_[factor].expr);
        }
    }
    return found;
}

Expr LinearForms::spell(const Polynomial& value, std::int64_t offset) const {
    const ir::TypeRef wide = ir::scalar_type(ir::Scalar::Long);
    const auto number = [](std::int64_t amount) {
        return ir::integer(amount, std::abs(amount) >> 31 == 0 ? ir::Scalar::Int : ir::Scalar::Long);
    };
    std::vector<std::pair<Polynomial::Product, std::int64_t>> terms(value.terms().begin(), value.terms().end());
    std::erase_if(terms, [](const auto& term) { return term.first.empty(); });
    if (const std::int64_t constant = offset + value.coefficient({}); constant != 0 || terms.empty())
        terms.push_back({{}, constant});
    std::ranges::stable_partition(terms, [](const auto& term) { return term.second > 0; });

    std::optional<Expr> sum;
    for (const auto& [factors, coefficient] : terms) {
        const std::int64_t factor = sum ? std::abs(coefficient) : coefficient;
        const bool is_single = factors.size() == 1 && factor == 1;
        std::optional<Expr> term;
        for (const Polynomial::Unknown unknown : factors) {
            Expr part = ir::exactly(ir::unqualified(unknowns_[unknown].expr.type), unknowns_[unknown].expr);
            const bool widens = !term && (!is_single || (terms.size() > 1 && (!sum || size_of(*sum->type) < 8)));
            if (widens || size_of(*part.type) == 8) part = ir::exactly(wide, std::move(part));
            term = term ? ir::binary(Op::Multiply, *std::move(term), std::move(part)) : std::move(part);
        }
        if (!term) {
            term = number(factor);
        } else if (factor != 1) {
            term = factor == -1 ? ir::unary(Op::Negate, *std::move(term))
                                : ir::binary(Op::Multiply, *std::move(term), number(factor));
        }
        if (!sum) {
            sum = std::move(term);
            continue;
        }
        sum = ir::binary(coefficient > 0 ? Op::Add : Op::Subtract, *std::move(sum), *std::move(term));
        sum->type = wide;
    }
    return sum.value_or(number(0));
}

}  // namespace cu2cl::analysis
