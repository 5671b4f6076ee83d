#include "analysis/uniformity.hpp"

#include <algorithm>

#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using builtins::Effect;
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

}  // namespace

Jumps& Jumps::operator|=(const Jumps& other) {
    returns |= other.returns;
    breaks |= other.breaks;
    continues |= other.continues;
    goes_to |= other.goes_to;
    return *this;
}

Uniformity::Uniformity(const ir::Module& module, Earlier proofs) : trusts_proofs_(proofs == Earlier::Trusted) {
    const std::vector<ir::Function*> functions = ir::reachable_functions(module);
    for (const ir::Function* function : functions) {
        const auto depends = [&](const Expr& expr) {
            return differs_by_thread(expr) || thread_dependent_.contains(expr.callee);
        };
        if (ir::any_expr(function->body, depends)) thread_dependent_.insert(function);
    }
    do {
        changed_ = false;
        for (const ir::Function* function : functions) {
            visit(*function, function->body, divergent_jumps(function->body, false).goes_to);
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
    if (differs_by_thread(expr) || varying_.contains(expr.variable)) return true;
    if (expr.callee && !varying_results_.contains(expr.callee)) return false;
    return thread_dependent_.contains(expr.callee) ||
           std::ranges::any_of(expr.operands, [&](const Expr& operand) { return is_varying(operand); });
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
    Jumps jumps{stmt.is(Stmt::Kind::Return), stmt.is(Stmt::Kind::Break), stmt.is(Stmt::Kind::Continue),
                stmt.is(Stmt::Kind::Goto)};
    if (jumps.any()) return is_divergent ? jumps : Jumps{};

    const bool captures = stmt.is_loop() || stmt.is(Stmt::Kind::Switch);
    is_divergent = is_divergent || (!stmt.body.empty() && stmt.value && is_varying(*stmt.value)) ||
                   (!stmt.otherwise.empty() && is_varying(*stmt.value));
    jumps = divergent_jumps(stmt.body, is_divergent);
    jumps |= divergent_jumps(stmt.otherwise, is_divergent);
    // Once some threads have left a loop, no later jump inside it is taken by all.
    if (captures && !is_divergent && (jumps.breaks || jumps.continues)) jumps = divergent_jumps(stmt.body, true);
    if (captures) jumps.breaks = false;
    if (stmt.is_loop()) jumps.continues = false;
    return jumps;
}

void Uniformity::visit(const ir::Function& function, const ir::Block& block, bool is_divergent) {
    for (const Stmt& stmt : block) {
        visit(function, stmt.init, is_divergent);
        const bool inside_is_divergent = is_divergent || diverges(stmt);
        for (const auto& [variable, initializer] : stmt.declarators) {
            if (initializer && (is_divergent || is_varying(*initializer))) mark_varying(variable);
        }
        ir::for_each_own_expr(
            stmt, [&](const Expr& full) { visit(full, stmt.is_loop() ? inside_is_divergent : is_divergent); });
        const bool is_proved = trusts_proofs_ && function.has_uniform_result;
        if (stmt.is(Stmt::Kind::Return) && stmt.value && !is_proved && (is_divergent || is_varying(*stmt.value))) {
            changed_ |= varying_results_.insert(&function).second;
        }
        visit(function, stmt.body, inside_is_divergent);
        visit(function, stmt.otherwise, inside_is_divergent);
    }
}

void Uniformity::visit(const Expr& expr, bool is_divergent) {
    const bool short_circuits = expr.is(ir::Op::And) || expr.is(ir::Op::Or) || expr.is(Expr::Kind::Conditional);
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
        const Expr& operand = expr[i];
        const bool is_subscript = expr.is(Expr::Kind::Index) && operand.is(Expr::Kind::Decay);
        if (is_subscript) {
            visit(operand[0], is_divergent);
        } else {
            visit(operand, is_divergent || (short_circuits && i > 0 && is_varying(expr[0])));
        }
        if (expr.callee && is_varying(operand)) mark_varying(expr.callee->parameters[i]);
    }
    const bool takes_address = expr.is(Expr::Kind::AddressOf) || expr.is(Expr::Kind::Decay);
    if (!takes_address && !ir::is_write(expr)) return;
    const ir::Variable* target = ir::root_variable(expr[0]);
    if (target && target->storage == ir::Storage::Automatic && (takes_address || is_divergent || is_varying(expr))) {
        mark_varying(target);
    }
}

}  // namespace cu2cl::analysis
