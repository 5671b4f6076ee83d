//     for (x = 0; x < size; x++) out[x] = in[max(x - 1, 0)] + (x + 1 < n ? in[x + 1] : 0);
//
// becomes
//
//     for (x = 1; x < n - 1; x++) out[x] = in[x - 1] + in[x + 1];
//     for (each other x) as before
//
// Each test gets the outcome that most threads are likely to have. The interior is the threads that do have them all,
// and whose indices do not wrap, so a wrong guess only makes it smaller.
#include <algorithm>

#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "passes/loops/tuning/inline_call.hpp"
#include "passes/loops/tuning/tuning.hpp"

namespace cu2cl::passes {
namespace {

using analysis::Inequalities;
using analysis::LinearForm;
using analysis::LinearForms;
using analysis::Polynomial;
using builtins::Id;
using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Stmt;
using Kind = Stmt::Kind;
using Truth = std::optional<bool>;

/// An index is compared with such a constant at its lower border.
constexpr std::int64_t widest_margin = 8;
/// A second copy of the body is worth this many expressions for each test that it is rid of.
constexpr std::size_t worth_of_a_test = 150;
constexpr std::size_t largest_body = 2000;

template <class Tree>
int count_accesses(const Tree& code) {
    int count = 0;
    ir::for_each_expr(code, [&](const Expr& expr) { count += expr.is(Expr::Kind::Index) || expr.callee ? 1 : 0; });
    return count;
}

/// The interior is where the work is.
template <class Tree>
Truth busier(const Tree& then, const Tree& otherwise) {
    const int lead = count_accesses(then) - count_accesses(otherwise);
    return lead == 0 ? Truth() : lead > 0;
}

bool ends_with_jump(const Block& block) {
    return !block.empty() &&
           (block.back().is_jump() || (block.back().is(Kind::Block) && ends_with_jump(block.back().body)));
}

/// Rewrites a body for the interior, and notes what that takes.
class Folder {
public:
    Folder(const Tuning& tuning, const Stmt& loop)
        : forms(tuning.forms_for(loop)), tuning_(tuning), changed_(analysis::changed_variables(loop.body)) {}

    void fold(Block& block) {
        Block out;
        for (Stmt& stmt : block) {
            const Truth taken = fold(stmt);
            if (!taken) {
                out.push_back(std::move(stmt));
                continue;
            }
            if (!stmt.trivia.leading.empty()) out.emplace_back().trivia = std::move(stmt.trivia);
            append(out, std::move(*taken ? stmt.body : stmt.otherwise));
        }
        block = std::move(out);
    }

    LinearForms forms;
    Inequalities needs;
    std::size_t tests = 0;

private:
    /// Returns the way that an if takes.
    Truth fold(Stmt& stmt) {
        if (stmt.is_loop() || stmt.is(Kind::Switch)) return fold_loop(stmt), Truth();
        if (stmt.is(Kind::Block)) return fold(stmt.body), Truth();
        for (auto& [variable, value] : stmt.declarators) {
            if (value) fold_store(variable, *value);
        }
        if (!stmt.value) return {};
        Expr& value = *stmt.value;
        if (stmt.is(Kind::If)) return fold_if(stmt, value);
        if (value.is(Expr::Kind::Assign) && value.op == Op::None && value[0].variable) {
            fold_store(value[0].variable, value[1]);
        } else {
            forget_changed(value);
            fold_value(value);
        }
        return {};
    }

    void fold_store(const ir::Variable* variable, Expr& value) {
        forget_changed(value);
        if (variable->type->is(ir::Scalar::Bool) && !changed_.contains(variable)) {
            if (const Truth truth = fold_test(value, {})) truths_[variable] = *truth;
            return;
        }
        fold_value(value);
        if (!tuning_.addressed.contains(variable) && variable->storage == ir::Storage::Automatic)
            forms.assign(variable, value);
    }

    template <class Tree>
    void forget_changed(const Tree& code) {
        ir::for_each_expr(code, [&](const Expr& expr) {
            if (ir::is_write(expr)) forms.values.erase(ir::root_variable(expr[0]));
        });
    }

    Truth fold_if(Stmt& stmt, Expr& test) {
        forget_changed(test);
        const Truth taken = fold_test(test, ends_with_jump(stmt.body) ? false : busier(stmt.body, stmt.otherwise));
        if (taken) return fold(*taken ? stmt.body : stmt.otherwise), taken;
        const auto before = forms.values;
        for (Block* way : {&stmt.body, &stmt.otherwise}) {
            fold(*way);
            forms.values = before;
        }
        forget_changed(stmt);
        return {};
    }

    void fold_loop(Stmt& loop) {
        forget_changed(loop);
        if (loop.is(Kind::Switch)) return;
        const auto before = forms.values;
        const std::size_t earlier = tests;
        if (loop.is(Kind::For) && loop.value && loop.step && !loop.init.empty())
            note_counter(loop, *loop.value, *loop.step);
        fold(loop.body);
        forms.values = before;
        // It is tested in each round.
        tests += 2 * (tests - earlier);
    }

    /// Of `for (k = a; k < b && ...; k++)` and the like.
    void note_counter(const Stmt& loop, Expr& whole_test, const Expr& step) {
        const Expr& test = bare_condition(whole_test.is(Op::And) ? whole_test[0] : whole_test);
        const auto& declared = loop.init[0].declarators;
        if (declared.size() != 1 || !ir::is_write(step) || (!test.is(Op::Less) && !test.is(Op::LessEqual))) return;
        const auto& [counter, first] = declared[0];
        const bool adds_one = step.is(Op::PreIncrement) || step.is(Op::PostIncrement);
        if (!first || step[0].variable != counter || ir::as_printed(test[0]).variable != counter ||
            !counter->type->is_integer() || size_of(*counter->type) < 4 || !is_pure(whole_test) ||
            tuning_.addressed.contains(counter) || analysis::changed_variables(loop.body).contains(counter) ||
            !(adds_one || (step.op == Op::Add && ir::constant_value(step[1]).value_or(0) > 0)))
            return;
        const auto least = forms.of(*first);
        auto greatest = forms.of(test[1]);
        if (!least || !greatest) return;
        if (test.is(Op::Less)) greatest->value = greatest->value - Polynomial(1);
        // The counter must not wrap, nor change its sign in the test.
        const bool is_plain = counter->type->is_signed() && (adds_one || step[1].type->is_signed());
        const auto amount = adds_one ? 1 : ir::constant_value(step[1]).value_or(0);
        const auto room = static_cast<std::int64_t>(
            std::min<analysis::Range::Bound>(analysis::range_of(*counter->type).greatest, std::int64_t{1} << 60));
        if (!is_plain) greatest->needs.push_back({Polynomial() - greatest->value, room - amount});
        if (!test[0].type->is_signed()) greatest->needs.push_back({least->value});
        forms.add_counter(counter, *least, *greatest);
        if (whole_test.is(Op::And) && fold_test(whole_test[1], true) == true)
            whole_test = Expr(std::move(whole_test[0]));
    }

    void fold_value(Expr& expr) {
        if (expr.is(Expr::Kind::Conditional)) {
            if (const Truth taken = fold_test(expr[0], busier(expr[1], expr[2]))) {
                expr = as_value_of(expr.type, Expr(std::move(expr[*taken ? 1 : 2])));
                return fold_value(expr);
            }
            fold_value(expr[1]);
            return fold_value(expr[2]);
        }
        for (Expr& operand : expr.operands) fold_value(operand);
        if ((is(expr, Id::Min) || is(expr, Id::Max)) && expr.type->is_integer()) fold_clamp(expr);
        if (std::optional<Expr> inlined = expr.callee && has_position(expr) ? inline_call(expr) : std::nullopt) {
            const std::size_t earlier = tests;
            expr.type->is(ir::Scalar::Bool) ? void(fold_test(*inlined, {})) : fold_value(*inlined);
            if (tests != earlier) expr = *std::move(inlined);
        }
    }

    bool has_position(const Expr& call) {
        return std::ranges::any_of(call.operands, [&](const Expr& argument) {
            const auto form = forms.of(argument);
            return form && is_position(form->value);
        });
    }

    void fold_clamp(Expr& call) {
        const ir::TypeRef type = ir::unqualified(call.type);
        const Expr left = ir::exactly(type, call[0]), right = ir::exactly(type, call[1]);
        const auto a = forms.of(left), b = forms.of(right);
        if (!a || !b || moves(a->value) == moves(b->value)) return;
        const bool keeps_left = moves(a->value);
        const auto difference = forms.difference(left, right);
        const Op op = is(call, Id::Min) == keeps_left ? Op::LessEqual : Op::GreaterEqual;
        if (difference && assume(op, true, *difference)) call = keeps_left ? left : right;
    }

    /// If its outcome is now known, it has become a literal.
    Truth fold_test(Expr& whole, Truth wish) {
        Expr test = bare_condition(whole);
        const std::size_t earlier = tests;
        Truth truth;
        if (test.is(Op::Not)) {
            truth = fold_test(test[0], wish ? Truth(!*wish) : wish);
            if (truth) truth = !*truth;
        } else if (test.is(Op::And) || test.is(Op::Or)) {
            truth = fold_both(test);
        } else if (test.is(Expr::Kind::Binary) && ir::is_comparison(test.op)) {
            for (Expr& side : test.operands) fold_value(side);
            truth = fold_comparison(test, wish);
        } else if (const auto mask = mask_tested_by(test)) {
            needs.push_back({mask->value, -std::int64_t{UINT32_MAX}});
            tests += 4;
            truth = true;
        } else {
            fold_value(test);
            if (truths_.contains(test.variable)) truth = truths_.at(test.variable);
            if (test.is(Expr::Kind::Literal) && test.type->is(ir::Scalar::Bool)) truth = test.integer != 0;
        }
        if (truth || tests != earlier)
            whole = ir::implicit_cast(whole.type, truth ? ir::boolean(*truth) : std::move(test));
        return truth;
    }

    /// The `lanes` of `lanes >> lane & 1`. Most warps run whole.
    std::optional<LinearForm> mask_tested_by(const Expr& test) {
        if (!test.is(Op::BitAnd) || ir::constant_value(test[1]) != 1 || !test[0].is(Op::ShiftRight)) return {};
        const Expr &mask = test[0][0], &lane = test[0][1];
        const bool is_plain = mask.variable && mask.type->is(ir::Scalar::UInt) && forms.is_invariant(mask) &&
                              tuning_.counters.contains(lane.variable) && tuning_.ranges.of(lane).lies_in({0, 31});
        return is_plain ? forms.of(mask) : std::nullopt;
    }

    /// The interior needs all sides of an `&&` to hold, and none of an `||`.
    Truth fold_both(Expr& test) {
        const bool goes_on = test.is(Op::And);
        const Truth left = fold_test(test[0], goes_on);
        if (left == !goes_on) return left;
        const Truth right = fold_test(test[1], goes_on);
        if (left && right) return right;
        if (left || right == goes_on) test = ir::implicit_cast(test.type, Expr(std::move(test[left ? 1 : 0])));
        return {};
    }

    Truth fold_comparison(const Expr& test, Truth wish) {
        const auto difference = forms.difference(test[0], test[1]);
        if (!difference || !is_position(difference->value)) return {};
        const auto left = forms.of(test[0]), right = forms.of(test[1]);
        const bool is_left = left && is_position(left->value), is_right = right && is_position(right->value);
        const auto& limit = is_left ? right : left;
        const bool is_lower_border = is_left != is_right && limit && forms.invariants_in(limit->value).empty() &&
                                     std::abs(limit->value.coefficient({})) <= widest_margin;
        const bool left_is_less = is_left != is_lower_border;
        if (test.is(Op::Equal) || test.is(Op::NotEqual)) {
            const bool differs =
                is_left != is_right && assume(left_is_less ? Op::Less : Op::Greater, true, *difference);
            return differs ? Truth(test.is(Op::NotEqual)) : Truth();
        }
        if (!wish && (is_left == is_right || (!is_lower_border && !moves(difference->value)))) return {};
        const bool holds =
            wish && !is_lower_border ? *wish : left_is_less == (test.is(Op::Less) || test.is(Op::LessEqual));
        return assume(test.op, holds, *difference) ? Truth(holds) : Truth();
    }

    static bool moves(const Polynomial& value) { return !LinearForms::slope_of(value).terms().empty(); }

    bool is_position(const Polynomial& value) const {
        return moves(value) || std::ranges::any_of(forms.invariants_in(value), [&](const Expr& invariant) {
                   return mentions(invariant, tuning_.positions);
               });
    }

    /// Returns whether some interval of threads can be known to meet it.
    bool assume(Op op, bool holds, const LinearForm& difference) {
        Inequalities all = inequalities_for(op, holds, difference).value_or(Inequalities{});
        all.insert(all.end(), difference.needs.begin(), difference.needs.end());
        for (analysis::Inequality& one : all) {
            const auto worst = forms.for_all_rounds(one);
            if (!worst || forms.range_of(worst->terms).greatest + worst->offset < 0) return false;
            one = *worst;
        }
        needs.insert(needs.end(), all.begin(), all.end());
        ++tests;
        return true;
    }

    const Tuning& tuning_;
    Variables changed_;
    std::map<const ir::Variable*, bool> truths_;
};

/// What is printed should stay in the order of the threads.
bool prints(const Block& body) {
    return ir::any_expr(body, [](const Expr& expr) {
        return expr.is(Expr::Kind::Log) || is(expr, Id::AssertFailedIn) || (expr.callee && prints(expr.callee->body));
    });
}

/// It is left as it is.
Stmt border_loop(Tuning& tuning, const Stmt& loop, Expr begin) {
    Stmt border = tuning.make_loop(loop, std::move(begin), end_of(loop), loop.body);
    border.trivia.leading = {"// The threads at the border."};
    border.hints = {.unroll = 1};
    tuning.counters.erase(counter_of(border));
    return border;
}

}  // namespace

Rewritten split_off_interior(Tuning& tuning, const Stmt& loop) {
    const std::size_t size = count_expressions(loop.body);
    const analysis::Range rounds = tuning.ranges.of(*counter_of(loop));
    if (size > largest_body || rounds.greatest - rounds.least < widest_margin) return {};
    Folder folder(tuning, loop);
    Block body = loop.body;
    folder.fold(body);
    if (folder.tests * worth_of_a_test < std::max<std::size_t>(size, 1) || prints(loop.body)) return {};
    drop_unused(body);

    Block out;
    Tuning::Interval interior = tuning.solve(loop, folder.forms, folder.needs, "interior", out);
    if (interior.condition) {
        Expr end =
            ir::conditional(*interior.condition, ir::exactly(counter_of(loop)->type, interior.end), interior.begin);
        interior.end = tuning.declare_bound("interior_end", std::move(end), loop, out);
    }
    const bool has_border = !out.empty();
    if (has_border && rounds.greatest < warp_size && ir::constant_value(begin_of(loop)) == 0) {
        // A warp is all interior or none: its loop then keeps a length that the compiler knows.
        Expr is_whole = ir::binary(Op::Equal, interior.end, end_of(loop));
        if (!ir::same_expression(interior.begin, begin_of(loop)))
            is_whole = ir::binary(Op::And, ir::binary(Op::Equal, interior.begin, begin_of(loop)), std::move(is_whole));
        Stmt& choice = out.emplace_back(ir::make(Kind::If, std::move(is_whole)));
        choice.body = {tuning.make_loop(loop, begin_of(loop), end_of(loop), std::move(body))};
        choice.otherwise = {border_loop(tuning, loop, begin_of(loop))};
        return out;
    }
    out.push_back(tuning.make_loop(loop, interior.begin, interior.end, std::move(body)));
    if (!has_border) return out;

    const bool starts_inside = ir::same_expression(interior.begin, begin_of(loop));
    const auto past_interior = [&](Expr thread) {
        return call_support("cu2cl_skip", {std::move(thread), interior.begin, interior.end});
    };
    Stmt& border =
        out.emplace_back(border_loop(tuning, loop, starts_inside ? interior.end : past_interior(begin_of(loop))));
    const Expr thread = ir::reference(counter_of(border));
    if (!starts_inside) border.step = ir::assign(thread, past_interior(ir::binary(Op::Add, thread, ir::integer(1))));
    return out;
}

}  // namespace cu2cl::passes
