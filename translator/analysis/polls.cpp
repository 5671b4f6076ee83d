#include "analysis/polls.hpp"

#include <algorithm>
#include <set>

#include "analysis/accesses.hpp"
#include "analysis/synchronization.hpp"
#include "ir/labels.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using builtins::Effect;
using builtins::Id;
using ir::Expr;
using ir::Space;
using ir::Stmt;
using Kind = Stmt::Kind;

Poll reach_of(Space space) {
    if (space == Space::Private || space == Space::Constant) return Poll::None;
    return space == Space::Local ? Poll::Block : Poll::Grid;
}

bool is_atomic(const Expr& expr) { return expr.builtin && expr.builtin->effect == Effect::Atomic; }

/// An atomic that only counts up, where nothing in `code` counts down again.
template <class Tree>
bool draws_from_counter(const Expr& call, const Tree& code) {
    if (!is(call, Id::AtomicAdd) && !is(call, Id::AtomicIncrement)) return false;
    const Expr& amount = ir::as_printed(call[1]);
    const bool is_size = amount.is(Expr::Kind::WorkItem) && amount.query == ir::Query::LocalSize;
    const auto is_rival = [&](const Expr& other) {
        return is_atomic(other) && ir::same_expression(other[0], call[0]) && !ir::same_expression(other, call);
    };
    return (is(call, Id::AtomicIncrement) || is_size || ir::constant_value(amount).value_or(0) > 0) &&
           !ir::any_expr(code, is_rival);
}

/// Of the built-ins and calls in one expression, and its volatile loads.
template <class Tree>
Poll fresh_reads(const Expr& full, const Tree& code, Polls& polls) {
    Poll widest = Poll::None;
    for_each_access(full, [&](const Expr& place, bool is_store) {
        if (!is_store && place.type->is_volatile && polls.counts(place))
            widest = std::max(widest, reach_of(ir::space_of_place(place)));
    });
    ir::for_each_expr(full, [&](const Expr& expr) {
        if (expr.callee) widest = std::max(widest, polls.reads_in(*expr.callee));
        // So the threads of a block wait side by side, and not one after another.
        if (is(expr, Id::Clock)) widest = std::max(widest, Poll::Block);
        const bool is_fresh = is_atomic(expr) || (expr.builtin && expr.builtin->effect == Effect::Ordered);
        if (!is_fresh || expr.operands.empty() || !expr[0].type->is_pointer() || expr.type->is_void()) return;
        if (!is(expr, Id::HasFailed) && polls.counts(expr) && !draws_from_counter(expr, code))
            widest = std::max(widest, reach_of(expr[0].type->space));
    });
    return widest;
}

const Expr& bits_of(const Expr& expr) {
    const bool keeps_bits =
        expr.is(Expr::Kind::Paren) || expr.is(Expr::Kind::Cast) || (expr.builtin && expr.builtin->is_bit_cast());
    return keeps_bits ? bits_of(expr[0]) : expr;
}

/// `do { assumed = old; old = atomicCAS(p, assumed, ...); } while (assumed != old);` and its like.
class Retry {
public:
    explicit Retry(const Stmt& loop) : loop_(loop) {
        ir::for_each_stmt(loop.body, [&](const Stmt& stmt) {
            for (const auto& [variable, initializer] : stmt.declarators) {
                if (initializer) stores_.emplace_back(variable, &bits_of(*initializer));
            }
        });
        ir::for_each_expr(loop, [&](const Expr& expr) {
            if (is(expr, Id::CompareAndSwap)) swaps_.push_back(&expr);
            if (ir::is_write(expr))
                stores_.emplace_back(expr[0].variable, expr.op == ir::Op::None ? &bits_of(expr[1]) : &expr);
        });
    }

    bool is_lock_free() const {
        if (swaps_.size() != 1 || !assumed()) return false;
        const auto is_set = [&](const auto& store) { return store.first == assumed(); };
        const auto is_guess = [&](const auto& store) {
            const Expr& value = *store.second;
            return is_set(store) && !is_found(value) && (value.variable || !ir::is_place(value));
        };
        if (std::ranges::none_of(stores_, is_set) || std::ranges::any_of(stores_, is_guess)) return false;
        const auto leaves_on_success = [&](const Stmt& stmt) {
            return stmt.is(Kind::If) && has_test(*stmt.value, ir::Op::Or, ir::Op::Equal) && !stmt.body.empty() &&
                   (stmt.body.back().is(Kind::Break) || stmt.body.back().is(Kind::Return));
        };
        return (loop_.value && has_test(*loop_.value, ir::Op::And, ir::Op::NotEqual)) ||
               std::ranges::any_of(loop_.body, leaves_on_success);
    }

private:
    const ir::Variable* assumed() const { return bits_of((*swaps_[0])[1]).variable; }

    bool is_found(const Expr& value) const {
        if (value.is(Expr::Kind::Assign)) return is_found(bits_of(value[1]));
        return &value == swaps_[0] || (value.variable && std::ranges::any_of(stores_, [&](const auto& store) {
                                           return store.first == value.variable && store.second == swaps_[0];
                                       }));
    }

    bool has_test(const Expr& condition, ir::Op joint, ir::Op comparison) const {
        const Expr& test = bits_of(condition);
        if (test.is(joint)) return has_test(test[0], joint, comparison) || has_test(test[1], joint, comparison);
        const auto compares = [&](std::size_t side) {
            return bits_of(test[side]).variable == assumed() && is_found(bits_of(test[1 - side]));
        };
        return test.is(comparison) && (compares(0) || compares(1));
    }

    const Stmt& loop_;
    std::vector<const Expr*> swaps_;
    std::vector<std::pair<const ir::Variable*, const Expr*>> stores_;
};

/// Follows what is read afresh through a loop's variables and branches, to its exits.
class Taint {
public:
    Taint(const Stmt& loop, Polls& polls)
        : loop_(loop), polls_(polls), has_fence_(ir::any_expr(loop, [](const Expr& expr) { return fences(expr); })) {}

    Poll of_exits() {
        do {
            changed_ = false;
            if (loop_.value) raise(exits_, visit(*loop_.value, Poll::None));
            visit(loop_.body, Poll::None, false);
            if (loop_.step) visit(*loop_.step, Poll::None);
        } while (changed_);
        return exits_;
    }

private:
    static bool fences(const Expr& expr) {
        const auto has_fence = [](const ir::Function* function) {
            return ir::any_expr(function->body, [](const Expr& inner) { return is(inner, Id::Fence); });
        };
        return is(expr, Id::Fence) || (expr.callee && std::ranges::any_of(ir::call_tree(expr.callee), has_fence));
    }

    void raise(Poll& known, Poll found) {
        changed_ |= found > known;
        known = std::max(known, found);
    }

    Poll& state_of(const Expr& place) {
        const ir::Variable* variable = ir::root_variable(place);
        // An array is also reached through pointers.
        const bool is_array = variable && variable->type->is_array();
        if (variable && variable->storage == ir::Storage::Automatic && !is_array) return variables_[variable];
        const Space space = ir::space_of_place(place);
        if (space != Space::Global && space != Space::Constant) return spaces_[space];
        // Loops read their bounds from buffers beside those that they write, so here only the same words count.
        const auto found = std::ranges::find_if(
            global_places_, [&](const auto& known) { return ir::same_expression(*known.first, place); });
        return (found != global_places_.end() ? *found : global_places_.emplace_back(&place, Poll::None)).second;
    }

    Poll visit(const Expr& full, Poll control) {
        Poll value = fresh_reads(full, loop_, polls_);
        for_each_access(full, [&](const Expr& place, bool is_store) {
            if (!is_store) value = std::max(value, state_of(place));
            // A fence makes the compiler load again.
            if (has_fence_ && !is_store && polls_.counts(place))
                value = std::max(value, reach_of(ir::space_of_place(place)));
        });
        ir::for_each_expr(full, [&](const Expr& expr) {
            const bool lends_address = expr.is(Expr::Kind::AddressOf) && ir::space_of_place(expr[0]) == Space::Private;
            if (lends_address) value = std::max(value, state_of(expr[0]));
            if (ir::is_write(expr) || lends_address) raise(state_of(expr[0]), std::max(value, control));
            for (const Expr& argument : expr.operands) {
                if (expr.callee && argument.type->is_pointer() && argument.type->space != Space::Global)
                    raise(spaces_[argument.type->space], std::max(polls_.reads_in(*expr.callee), control));
            }
        });
        return value;
    }

    /// Returns what decides the jumps in it, and so whether the statements after it run.
    Poll visit(const ir::Block& block, Poll control, bool is_nested) {
        Poll jumps = Poll::None;
        for (const Stmt& stmt : block) {
            const Poll here = std::max(control, jumps);
            visit(stmt.init, here, is_nested);
            for (const auto& [variable, initializer] : stmt.declarators) {
                if (!initializer) continue;
                const Poll value = visit(*initializer, here);
                raise(variable->type->is_array() ? spaces_[Space::Private] : variables_[variable], value);
            }
            const Poll inside = std::max(here, stmt.value ? visit(*stmt.value, here) : Poll::None);
            if (stmt.step) visit(*stmt.step, inside);
            const bool leaves = stmt.is(Kind::Return) || stmt.is(Kind::Goto) || (stmt.is(Kind::Break) && !is_nested);
            if (leaves && !stmt.after_failure) raise(exits_, here);
            if (stmt.is_jump() && !stmt.after_failure) jumps = here;
            const Poll inner = std::max(visit(stmt.body, inside, is_nested || stmt.is_loop() || stmt.is(Kind::Switch)),
                                        visit(stmt.otherwise, inside, is_nested));
            if (!stmt.is_loop()) jumps = std::max(jumps, inner);
        }
        return jumps;
    }

    const Stmt& loop_;
    Polls& polls_;
    bool has_fence_;
    std::map<const ir::Variable*, Poll> variables_;
    std::map<Space, Poll> spaces_;
    std::vector<std::pair<const Expr*, Poll>> global_places_;
    Poll exits_ = Poll::None;
    bool changed_ = false;
};

/// The places in global memory and the built-ins with effects, in the code and all that it calls.
template <class Tree>
std::set<const Expr*> reads_within(const Tree& code) {
    std::set<const Expr*> reads;
    const auto add = [&](const Expr& expr) {
        const bool is_global = ir::is_place(expr) && reach_of(ir::space_of_place(expr)) == Poll::Grid;
        if (is_global || (expr.builtin && expr.builtin->has_side_effects())) reads.insert(&expr);
    };
    ir::for_each_expr(code, [&](const Expr& expr) {
        add(expr);
        if (!expr.callee) return;
        for (const ir::Function* callee : ir::call_tree(expr.callee)) ir::for_each_expr(callee->body, add);
    });
    return reads;
}

}  // namespace

Poll Polls::of_loop(const Stmt& loop) {
    const Poll found = Taint(loop, *this).of_exits();
    if (found == Poll::None || Retry(loop).is_lock_free()) return Poll::None;
    // A barrier in each round lets the rest of the block run anyway.
    Synchronization barriers(Synchronization::Scope::Block);
    const auto always_waits = [&](const Stmt& stmt) { return !stmt.is(Kind::If) && barriers.is_in(stmt); };
    return found == Poll::Block && std::ranges::any_of(loop.body, always_waits) ? Poll::None : found;
}

Poll Polls::reads_in(const ir::Block& code) {
    Poll widest = Poll::None;
    ir::for_each_stmt(code, [&](const Stmt& stmt) {
        ir::for_each_own_expr(stmt, [&](const Expr& full) {
            const bool is_unused = stmt.is(Kind::Expression) && is_atomic(full);
            if (!is_unused) widest = std::max(widest, fresh_reads(full, code, *this));
        });
    });
    return widest;
}

Poll Polls::reads_in(const ir::Function& function) {
    if (const auto known = functions_.find(&function); known != functions_.end()) return known->second;
    return functions_[&function] = reads_in(function.body);
}

PollFinder::PollFinder(const ir::Function& function, Polls& polls) : polls_(polls) {
    std::set<std::string> labels;
    ir::for_each_stmt(function.body, [&](const Stmt& stmt) {
        if (stmt.is(Kind::Label) && !stmt.label.starts_with(ir::bounded_label_prefix)) labels.insert(stmt.label);
        if (stmt.is(Kind::Goto) && labels.contains(stmt.label)) loop_labels_.insert(stmt.label);
    });
    if (!loop_labels_.empty()) of_function_ = polls.reads_in(function);
}

Poll PollFinder::of(const Stmt& stmt) const {
    if (stmt.is_loop()) return polls_.of_loop(stmt);
    return stmt.is(Kind::Label) && loop_labels_.contains(stmt.label) ? of_function_ : Poll::None;
}

std::set<const Expr*> awaited_reads(ir::Function* root) {
    std::set<const Expr*> awaited;
    Polls polls;
    for (const ir::Function* function : ir::call_tree(root)) {
        const PollFinder finder(*function, polls);
        ir::for_each_stmt(function->body, [&](const Stmt& stmt) {
            if (finder.of(stmt) != Poll::Grid) return;
            for (const Expr* read : stmt.is_loop() ? reads_within(stmt) : reads_within(function->body)) {
                Polls alone(read);
                if (PollFinder(*function, alone).of(stmt) == Poll::Grid) awaited.insert(read);
            }
        });
    }
    return awaited;
}

}  // namespace cu2cl::analysis
