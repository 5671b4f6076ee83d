#include "passes/schedule/inline_meetings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/synchronization.hpp"
#include "analysis/variables.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/schedule/isolate.hpp"
#include "passes/schedule/lower_recursion.hpp"
#include "passes/schedule/split_choices.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;

/// Each level of calls can double a kernel.
constexpr std::size_t most_inlined_statements = 30000;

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
        if (!body.empty() && body.back().is(Kind::Return) && !body.back().after_failure) {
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
            // A thread that has failed leaves the kernel at once.
            if (stmt.after_failure) stmt.value.reset();
            if (stmt.is(Kind::Return) && !stmt.after_failure) {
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

class Inliner {
public:
    explicit Inliner(ir::Module& module) : module_(module) {}

    Block block(Block in) {
        split_switches(in);
        return isolate(
            module_, std::move(in), [&](const Expr& expr) { return waits_.waits(expr); },
            [&](Expr call, Variable* result, Block& out) {
                if (call.callee) ir::for_each_stmt(call.callee->body, [&](const Stmt& /*stmt*/) { ++inlined_; });
                if (!call.callee || is_too_large()) return place_call(std::move(call), result, out);
                inline_call(std::move(call), result, out);
            });
    }

    bool is_too_large() const { return inlined_ > most_inlined_statements; }

private:
    void split_switches(Block& block) {
        ir::for_each_stmt(block, [&](Stmt& stmt) {
            if (!stmt.is(Kind::Switch) || !waits_.is_in(stmt.body) || !can_split_switch(stmt)) return;
            ir::Trivia trivia = stmt.trivia;
            Variable* selector = module_.add_variable("selector", ir::unqualified(stmt.value->type));
            Variable* running = module_.add_variable("in_case", ir::scalar_type(ir::Scalar::Bool));
            stmt = ir::make(Kind::Block, {}, split_switch(std::move(stmt), selector, running));
            stmt.trivia = std::move(trivia);
        });
    }

    /// A user who reads of a deadlock wants their own line, and not one of a library's header.
    void attribute_meetings(Block& body, const Location& caller) {
        ir::for_each_expr(body, [&](Expr& expr) {
            if (caller.file && expr.where.file != caller.file && waits_.waits(expr)) expr.where = caller;
        });
    }

    void inline_call(Expr call, Variable* result, Block& out) {
        ir::Function& callee = *module_.clone(*call.callee);
        fix_stack(callee);
        const analysis::Variables changed = analysis::changed_variables(callee.body);
        attribute_meetings(callee.body, call.where);
        ++copies_;
        ir::for_each_stmt(callee.body, [&](Stmt& stmt) {
            if (!stmt.label.empty()) stmt.label += fmt::format("_{}", copies_);
        });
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
        const auto stays = [&](const Stmt& stmt) {
            return waits_.is_in(stmt) || ir::has_statement(stmt, Kind::Label) || ir::has_statement(stmt, Kind::Goto);
        };
        const auto tail = std::find_if(body.rbegin(), body.rend(), stays).base();
        Block rest(std::make_move_iterator(tail), std::make_move_iterator(body.end()));
        body.erase(tail, body.end());
        Exits exits(module_, result);
        if (!rest.empty()) append(body, flattened(exits.enclose(std::move(rest))));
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
    std::size_t copies_ = 0;
};

}  // namespace

std::optional<Block> inline_meetings(ir::Module& module, Block body) {
    Inliner inliner(module);
    body = inliner.block(std::move(body));
    return inliner.is_too_large() ? std::nullopt : std::optional(std::move(body));
}

}  // namespace cu2cl::passes
