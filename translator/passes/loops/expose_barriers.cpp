// A body can be cut only at barriers that are statements of its own. All threads reach each of them, so what is moved
// out of an expression here is moved by all.
#include <algorithm>
#include <utility>

#include "analysis/synchronization.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "passes/loops/thread_loops.hpp"
#include "passes/schedule/split_choices.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;

/// Each level of calls can double a kernel. Past this many statements, calls stay.
constexpr std::size_t most_inlined = 4000;

Stmt leave_unless(Expr condition) {
    return ir::if_then(ir::logical_not(std::move(condition)), {ir::make(Kind::Break)});
}

/// The address of a variable, which no thread needs to keep.
bool is_fixed(const Expr& expr) {
    if (!expr.type->is_pointer()) return false;
    if (expr.is(Expr::Kind::Cast)) return is_fixed(expr[0]);
    const bool is_address = expr.is(Expr::Kind::AddressOf) || expr.is(Expr::Kind::Decay);
    return is_address && expr[0].is(Expr::Kind::Variable);
}

/// Replaces the returns of an inlined body with breaks out of a loop that runs once.
class Exits {
public:
    Exits(ir::Module& module, Variable* result) : module_(module), result_(result) {}

    Block enclose(Block body) {
        Block last;
        if (!body.empty() && body.back().is(Kind::Return)) {
            last = give(body.back());
            body.pop_back();
        }
        const bool returns_early = replace(body, false);
        append(body, std::move(last));
        if (!returns_early) return {ir::make(Kind::Block, {}, std::move(body))};
        Block out;
        if (returned_) out.push_back(ir::declare(std::exchange(returned_, nullptr), ir::boolean(false)));
        out.push_back(ir::make(Kind::DoWhile, ir::boolean(false), std::move(body)));
        return out;
    }

private:
    Block give(Stmt& leave) {
        if (!leave.value) return {};
        return result_ ? ir::store(module_, ir::reference(result_), *leave.value) : Block{ir::statement(*leave.value)};
    }

    /// Returns whether it met a return. `is_nested` in a loop or switch, a break must be passed on.
    bool replace(Block& block, bool is_nested) {
        bool found = false;
        Block out;
        for (Stmt& stmt : block) {
            if (stmt.is(Kind::Return)) {
                append(out, give(stmt));
                if (is_nested) out.push_back(ir::statement(ir::assign(returned(), ir::boolean(true))));
                out.push_back(ir::make(Kind::Break));
                found = true;
                continue;
            }
            const bool captures = stmt.is_loop() || stmt.is(Kind::Switch);
            bool holds_one = replace(stmt.body, is_nested || captures);
            holds_one |= replace(stmt.otherwise, is_nested);
            out.push_back(std::move(stmt));
            if (holds_one && captures) out.push_back(ir::if_then(returned(), {ir::make(Kind::Break)}));
            found |= holds_one;
        }
        block = std::move(out);
        return found;
    }

    Expr returned() {
        if (!returned_) returned_ = module_.add_variable("returned", ir::scalar_type(ir::Scalar::Bool));
        return ir::reference(returned_);
    }

    ir::Module& module_;
    Variable* result_;
    Variable* returned_ = nullptr;
};

class Exposer {
public:
    explicit Exposer(ir::Module& module) : module_(module) {}

    Block block(Block in) {
        Block out;
        for (Stmt& stmt : in) add(std::move(stmt), out);
        return out;
    }

private:
    void add(Stmt stmt, Block& out) {
        if (!waits_.is_in(stmt)) return out.push_back(std::move(stmt));
        if (stmt.is_loop()) return add_loop(std::move(stmt), out);
        if (stmt.is(Kind::Declaration)) {
            for (auto& [variable, initializer] : stmt.declarators) {
                if (initializer) hoist(*initializer, out);
                out.emplace_back(ir::declare(variable, std::move(initializer))).trivia = std::exchange(stmt.trivia, {});
            }
            return;
        }
        if (stmt.value) hoist(*stmt.value, out);
        if (stmt.is(Kind::Expression) && !ir::has_side_effects(*stmt.value)) return;
        stmt.body = block(std::move(stmt.body));
        stmt.otherwise = block(std::move(stmt.otherwise));
        stmt.braced = stmt.braced || stmt.body.size() != 1;
        out.push_back(std::move(stmt));
    }

    void add_loop(Stmt loop, Block& out) {
        Block scope = waits_.is_in(loop.init) ? block(std::exchange(loop.init, {})) : Block{};
        const bool tests_last = loop.is(Kind::DoWhile);
        if (loop.value && waits_.is_in(*loop.value) && !(tests_last && ir::has_statement(loop.body, Kind::Continue))) {
            Stmt test = leave_unless(*std::exchange(loop.value, ir::boolean(true)));
            loop.body = {ir::make(Kind::Block, {}, std::move(loop.body))};
            loop.body.insert(tests_last ? loop.body.end() : loop.body.begin(), std::move(test));
        }
        loop.body = block(std::move(loop.body));
        loop.braced = true;
        if (scope.empty()) return out.push_back(std::move(loop));
        scope.push_back(std::move(loop));
        out.push_back(ir::make(Kind::Block, {}, std::move(scope)));
    }

    /// Moves what waits out of `expr`, into statements before it.
    void hoist(Expr& expr, Block& out) {
        if (!waits_.is_in(expr)) return;
        const auto waits = [&](const Expr& operand) { return waits_.is_in(operand); };
        if (is_sequenced(expr) && std::any_of(expr.operands.begin() + 1, expr.operands.end(), waits)) {
            Variable* chosen = expr.is(ir::Op::Comma) ? nullptr : holder("chosen", expr);
            append(out, block(split_expression(expr, chosen)));
            return hoist(expr, out);
        }
        for (Expr& operand : expr.operands) hoist(operand, out);
        if (!waits_.waits(expr)) return;

        Variable* result = holder(expr.callee ? "result" : "exchanged", expr);
        Expr call = std::exchange(expr, result ? ir::reference(result) : ir::cast(ir::void_type(), ir::integer(0)));
        if (call.callee && can_inline(*call.callee)) return inline_call(std::move(call), result, out);
        out.push_back(result ? ir::declare(result, std::move(call)) : ir::statement(std::move(call)));
    }

    /// Null for a void expression.
    Variable* holder(const char* name, const Expr& expr) {
        return expr.type->is_void() ? nullptr : module_.add_variable(name, ir::unqualified(expr.type));
    }

    bool can_inline(const ir::Function& callee) {
        ir::for_each_stmt(callee.body, [&](const Stmt&) { ++inlined_; });
        return inlined_ <= most_inlined && !ir::has_statement(callee.body, Kind::Label);
    }

    void inline_call(Expr call, Variable* result, Block& out) {
        ir::Function& callee = *module_.clone(*call.callee);
        const Variables changed = changed_variables(callee.body);
        Block scope;
        for (std::size_t i = 0; i < callee.parameters.size(); ++i) {
            Variable* parameter = callee.parameters[i];
            parameter->stands_for = nullptr;
            if (changed.contains(parameter) || !is_fixed(call[i])) {
                scope.push_back(ir::declare(parameter, std::move(call[i])));
                continue;
            }
            // Only where the types agree in print too: a pointer to const or volatile stays one.
            const Expr fixed =
                is_same_pointer(*call[i].type, *parameter->type) ? call[i] : ir::cast(parameter->type, call[i]);
            ir::for_each_expr(callee.body, [&](Expr& expr) {
                if (expr.variable == parameter) expr = fixed;
                if (expr.is(Expr::Kind::Deref) && expr[0].is(Expr::Kind::AddressOf)) expr = Expr(std::move(expr[0][0]));
            });
        }

        // After the last barrier each thread may leave by itself, so that part gets exits of its own.
        Block body = block(std::move(callee.body));
        const auto tail =
            std::find_if(body.rbegin(), body.rend(), [&](const Stmt& stmt) { return waits_.is_in(stmt); }).base();
        Block rest(std::make_move_iterator(tail), std::make_move_iterator(body.end()));
        body.erase(tail, body.end());
        Exits exits(module_, result);
        if (!rest.empty()) append(body, exits.enclose(std::move(rest)));
        append(scope, flattened(exits.enclose(std::move(body))));

        if (result) out.push_back(ir::declare(result));
        out.emplace_back(ir::make(Kind::Block, {}, std::move(scope))).trivia.leading = {"// " + callee.name};
    }

    static bool is_same_pointer(const ir::Type& argument, const ir::Type& parameter) {
        const ir::Type& wanted = *ir::innermost(parameter.element);
        return ir::same_shape(argument, parameter) && !wanted.is_volatile && !wanted.may_alias;
    }

    static Block flattened(Block block) {
        return block.size() == 1 && block[0].is(Kind::Block) ? std::move(block[0].body) : std::move(block);
    }

    ir::Module& module_;
    analysis::Synchronization waits_;
    std::size_t inlined_ = 0;
};

}  // namespace

void expose_barriers(ir::Module& module) {
    for (ir::Kernel& kernel : module.kernels) kernel.body->body = Exposer(module).block(std::move(kernel.body->body));
}

}  // namespace cu2cl::passes
