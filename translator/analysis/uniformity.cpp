#include "analysis/uniformity.hpp"

#include <algorithm>

#include "analysis/exact_values.hpp"
#include "analysis/synchronization.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using builtins::Effect;
using builtins::Id;
using ir::Expr;
using ir::Stmt;

/// Whatever its operands are.
bool differs_by_thread(const Expr& expr) {
    if (expr.is(Expr::Kind::WorkItem)) return expr.query == ir::Query::LocalId || expr.query == ir::Query::GlobalId;
    if (expr.builtin) return expr.builtin->has_side_effects() && expr.builtin->effect != Effect::BlockVote;
    const ir::Expr* through = ir::root_pointer(expr);
    const bool is_private =
        through && (through->type->space == ir::Space::Private || through->type->space == ir::Space::Any);
    return expr.type->is_volatile || is_private;
}

bool may_load(const Expr& expr) {
    return expr.callee || (ir::is_place(expr) && ir::space_of_place(expr) != ir::Space::Private);
}

/// Of the jumps in its body, those that a statement lets out.
Jumps passed_on(const Stmt& stmt, Jumps jumps) {
    if (stmt.is_loop() || stmt.is(Stmt::Kind::Switch)) jumps.breaks = false;
    if (stmt.is_loop()) jumps.continues = false;
    if (stmt.flow != Stmt::Flow::Structured) jumps.goes_to = false;
    return jumps;
}

}  // namespace

Jumps jumps_out_of(const Stmt& stmt) {
    Jumps jumps{stmt.is(Stmt::Kind::Return), stmt.is(Stmt::Kind::Break), stmt.is(Stmt::Kind::Continue),
                stmt.is(Stmt::Kind::Goto)};
    jumps |= jumps_out_of(stmt.body);
    jumps |= jumps_out_of(stmt.otherwise);
    return passed_on(stmt, jumps);
}

Jumps jumps_out_of(const ir::Block& block) {
    Jumps jumps;
    for (const Stmt& stmt : block) jumps |= jumps_out_of(stmt);
    return jumps;
}

Jumps& Jumps::operator|=(const Jumps& other) {
    returns |= other.returns;
    breaks |= other.breaks;
    continues |= other.continues;
    goes_to |= other.goes_to;
    return *this;
}

Uniformity::Uniformity(const ir::Module& module, Earlier proofs) : trusts_proofs_(proofs == Earlier::Trusted) {
    solve(ir::reachable_functions(module));
}

Uniformity::Uniformity(ir::Function& kernel, Among among, unsigned group)
    : among_(among), group_(group), definitions_(kernel.body) {
    solve(ir::call_tree(&kernel));
}

void Uniformity::solve(const std::vector<ir::Function*>& functions) {
    for (const ir::Function* function : functions) {
        const auto depends = [&](const Expr& expr) {
            return differs_by_thread(expr) || thread_dependent_.contains(expr.callee);
        };
        if (ir::any_expr(function->body, depends)) thread_dependent_.insert(function);
    }
    do {
        changed_ = false;
        for (const ir::Function* function : functions) {
            has_polls_ = ir::any_expr(function->body, is_poll);
            visit(*function, function->body, divergent_jumps(function->body, false).goes_to ? function : nullptr);
        }
    } while (changed_);
}

void Uniformity::record(ir::Module& module) const {
    for (ir::Function* function : ir::reachable_functions(module)) {
        function->has_uniform_result = !varying_results_.contains(function);
        for (ir::Variable* variable : ir::variables_of(*function)) variable->is_uniform = !is_varying(*variable);
    }
}

void Uniformity::mark_varying(const ir::Variable* variable) {
    if (!trusts_proofs_ || !variable->is_uniform) changed_ |= varying_.insert(variable).second;
}

bool Uniformity::is_varying(const Expr& expr) const {
    if (expr.builtin && expr.builtin->effect == Effect::BlockVote) return false;
    if (among_ >= Among::Warp && is_same_in_warp(expr)) return false;
    if (differs_by_thread(expr) || varying_.contains(expr.variable)) return true;
    if (expr.callee && !varying_results_.contains(expr.callee)) return false;
    return thread_dependent_.contains(expr.callee) ||
           std::ranges::any_of(expr.operands, [&](const Expr& operand) { return is_varying(operand); });
}

bool Uniformity::is_same_in_warp(const Expr& expr) const {
    if (!expr.builtin) return among_ == Among::WholeWarp && (names_warp(expr) || names_group(expr));
    if (expr.builtin->effect != Effect::WarpExchange || (expr.builtin->takes_mask && is_varying(expr[0]))) return false;
    if (is(expr, Id::Shuffle)) {
        const std::size_t source = expr.builtin->takes_mask ? 2 : 1;
        return !is_varying(expr[source]) && ir::constant_value(definitions_.origin_of(expr[source + 1])) == 32;
    }
    return !is(expr, Id::ShuffleUp) && !is(expr, Id::ShuffleDown) && !is(expr, Id::ShuffleXor) &&
           !is(expr, Id::MatchAny);
}

/// `threadIdx.x / 32`, `threadIdx.x < 64` and their like.
bool Uniformity::names_warp(const Expr& expr) const {
    if (!expr.is(Expr::Kind::Binary)) return false;
    const Expr& left = definitions_.origin_of(expr[0]);
    if (!left.is(Expr::Kind::WorkItem) || left.query != ir::Query::LocalId || left.integer != 0) return false;
    const std::int64_t right = ir::constant_value(definitions_.origin_of(expr[1])).value_or(1);
    if (expr.is(ir::Op::ShiftRight)) return right >= 5;
    return (expr.is(ir::Op::Divide) || expr.is(ir::Op::Less) || expr.is(ir::Op::GreaterEqual)) && right % 32 == 0;
}

bool Uniformity::names_group(const Expr& expr) const {
    constexpr std::int64_t most_threads = 1024;
    if (group_ == 0 || !expr.is(Expr::Kind::Binary)) return false;
    const auto [entry, is_new] = names_group_.emplace(&expr, true);
    std::optional<std::int64_t> first;
    for (std::int64_t thread = 0; is_new && entry->second && thread < most_threads; ++thread) {
        const std::optional<std::int64_t> value = exact_value(expr, definitions_, thread);
        if (thread % group_ == 0) first = value;
        entry->second = value && value == first;
    }
    return entry->second;
}

bool Uniformity::is_same_in_whole_warp(const Expr& expr) const {
    const Expr& value = definitions_.origin_of(expr);
    return names_warp(value) ||
           (!value.is(Expr::Kind::WorkItem) &&
            std::ranges::all_of(value.operands, [&](const Expr& part) { return is_same_in_whole_warp(part); }));
}

bool Uniformity::diverges(const Stmt& stmt) const {
    if (!stmt.is(Stmt::Kind::If) && !stmt.is(Stmt::Kind::Switch) && !stmt.is_loop()) return false;
    if (stmt.value && is_varying(*stmt.value)) return true;
    if (stmt.is(Stmt::Kind::If)) return false;
    const Jumps inner = divergent_jumps(stmt.body, false);
    return inner.breaks || (stmt.is_loop() && inner.continues);
}

Jumps Uniformity::divergent_jumps(const ir::Block& block, bool is_divergent) const {
    Jumps jumps;
    for (const Stmt& stmt : block) jumps |= divergent_jumps(stmt, is_divergent);
    return jumps;
}

Jumps Uniformity::divergent_jumps(const Stmt& stmt, bool is_divergent) const {
    if (stmt.body.empty() && stmt.otherwise.empty()) return is_divergent ? jumps_out_of(stmt) : Jumps{};
    // Loops over threads cannot be cut inside a switch or among gotos, so there each thread jumps for itself.
    const bool is_tangled = stmt.is(Stmt::Kind::Switch) || stmt.flow != Stmt::Flow::Structured;
    if (is_divergent || is_tangled || (stmt.value && is_varying(*stmt.value))) return jumps_out_of(stmt);
    Jumps jumps = divergent_jumps(stmt.body, false);
    jumps |= divergent_jumps(stmt.otherwise, false);
    // Once some threads have left a loop, no later jump inside it is taken by all.
    return stmt.is_loop() && (jumps.breaks || jumps.continues) ? jumps_out_of(stmt) : passed_on(stmt, jumps);
}

void Uniformity::note_store(const ir::Variable* variable, const Expr& value, Branch branch) {
    const Branch home = among_ == Among::Block ? nullptr : declared_in_[variable];
    if (branch != home || is_varying(value) || (has_polls_ && ir::any_expr(value, may_load))) mark_varying(variable);
}

void Uniformity::visit(const ir::Function& function, const ir::Block& block, Branch branch) {
    for (const Stmt& stmt : block) {
        const Branch inside = diverges(stmt) || stmt.flow == Stmt::Flow::Gotos ? &stmt : branch;
        visit(function, stmt.init, branch);
        // The threads that are still in a loop have counted alike.
        if (among_ != Among::Block && !stmt.init.empty() && !divergent_jumps(stmt.body, false).continues) {
            for (const ir::Declarator& counter : stmt.init[0].declarators) declared_in_[counter.variable] = inside;
        }
        for (const auto& [variable, initializer] : stmt.declarators) {
            declared_in_[variable] = branch;
            if (initializer) note_store(variable, *initializer, branch);
        }
        ir::for_each_own_expr(stmt, [&](const Expr& full) { visit(full, stmt.is_loop() ? inside : branch); });
        const bool is_settled = stmt.after_failure || (trusts_proofs_ && function.has_uniform_result);
        if (stmt.is(Stmt::Kind::Return) && stmt.value && !is_settled && (branch || is_varying(*stmt.value))) {
            changed_ |= varying_results_.insert(&function).second;
        }
        visit(function, stmt.body, inside);
        visit(function, stmt.otherwise, inside);
    }
}

void Uniformity::visit(const Expr& expr, Branch branch) {
    const bool short_circuits = expr.is(ir::Op::And) || expr.is(ir::Op::Or) || expr.is(Expr::Kind::Conditional);
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
        const Expr& operand = expr[i];
        const bool is_subscript = expr.is(Expr::Kind::Index) && operand.is(Expr::Kind::Decay);
        if (is_subscript) {
            visit(operand[0], branch);
        } else {
            visit(operand, short_circuits && i > 0 && is_varying(expr[0]) ? &expr : branch);
        }
        if (expr.callee && is_varying(operand)) mark_varying(expr.callee->parameters[i]);
    }
    const bool takes_address = expr.is(Expr::Kind::AddressOf) || expr.is(Expr::Kind::Decay);
    if (!takes_address && !ir::is_write(expr)) return;
    const ir::Variable* target = ir::root_variable(expr[0]);
    if (!target || target->storage != ir::Storage::Automatic) return;
    takes_address ? mark_varying(target) : note_store(target, expr, branch);
}

}  // namespace cu2cl::analysis
