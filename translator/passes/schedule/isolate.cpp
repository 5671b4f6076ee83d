#include "passes/schedule/isolate.hpp"

#include <algorithm>
#include <utility>

#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/schedule/split_choices.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;

class Isolator {
public:
    Isolator(ir::Module& module, const IsChosen& is_chosen, const PlaceCall& place)
        : module_(module), is_chosen_(is_chosen), place_(place) {}

    Block block(Block in) {
        Block out;
        for (Stmt& stmt : in) {
            if (!holds_one(stmt)) {
                out.push_back(std::move(stmt));
                continue;
            }
            const std::size_t first = out.size();
            ir::Trivia trivia = std::exchange(stmt.trivia, {});
            add(std::move(stmt), out);
            out.back().trivia.trailing = std::move(trivia.trailing);
            std::vector<std::string>& leading = out[first].trivia.leading;
            leading.insert(leading.begin(), trivia.leading.begin(), trivia.leading.end());
            out[first].trivia.blank_line_before = trivia.blank_line_before;
        }
        return out;
    }

private:
    template <class Tree>
    bool holds_one(const Tree& tree) const {
        return ir::any_expr(tree, is_chosen_);
    }

    void add(Stmt stmt, Block& out) {
        if (stmt.is_loop()) return add_loop(std::move(stmt), out);
        if (stmt.is(Kind::Declaration)) {
            for (auto& [variable, initializer] : stmt.declarators)
                add_declaration(variable, std::move(initializer), out);
            return;
        }
        if (stmt.is(Kind::Expression) && is_chosen_(*stmt.value)) return place(std::move(*stmt.value), nullptr, out);
        if (stmt.value) hoist(*stmt.value, out);
        const bool is_spent = stmt.value && stmt.value->type->is_void() && !ir::has_side_effects(*stmt.value);
        if (stmt.is(Kind::Return) && is_spent) stmt.value.reset();
        if (stmt.is(Kind::Expression) && !ir::has_side_effects(*stmt.value)) return;
        stmt.body = block(std::move(stmt.body));
        stmt.otherwise = block(std::move(stmt.otherwise));
        stmt.braced = stmt.braced || stmt.body.size() != 1;
        out.push_back(std::move(stmt));
    }

    void add_declaration(Variable* variable, std::optional<Expr> initializer, Block& out) {
        const bool can_receive = !variable->type->is_const && !variable->type->is_volatile;
        if (initializer && is_chosen_(*initializer) && can_receive && same_shape(*variable->type, *initializer->type))
            return place(*std::move(initializer), variable, out);
        if (initializer) hoist(*initializer, out);
        out.push_back(ir::declare(variable, std::move(initializer)));
    }

    void add_loop(Stmt loop, Block& out) {
        const bool moves_step = loop.step && holds_one(*loop.step);
        Block scope;
        if (moves_step || (loop.value && holds_one(*loop.value))) {
            scope = block(open_loop(module_, std::move(loop), moves_step));
        } else {
            if (holds_one(loop.init)) scope = block(std::exchange(loop.init, {}));
            loop.body = block(std::move(loop.body));
            loop.braced = loop.braced || loop.body.size() != 1;
            scope.push_back(std::move(loop));
        }
        out.push_back(scope.size() == 1 ? std::move(scope[0]) : ir::make(Kind::Block, {}, std::move(scope)));
    }

    void place(Expr call, Variable* result, Block& out) {
        for (Expr& operand : call.operands) hoist(operand, out);
        place_(std::move(call), result, out);
    }

    /// Moves the chosen calls out of `expr`, into statements before it.
    void hoist(Expr& expr, Block& out) {
        if (!holds_one(expr)) return;
        const auto holds = [&](const Expr& operand) { return holds_one(operand); };
        if (is_sequenced(expr) && std::any_of(expr.operands.begin() + 1, expr.operands.end(), holds)) {
            Variable* chosen = expr.is(ir::Op::Comma) ? nullptr : holder("chosen", expr);
            append(out, block(split_expression(expr, chosen)));
            return hoist(expr, out);
        }
        if (!is_chosen_(expr)) {
            for (Expr& operand : expr.operands) hoist(operand, out);
            return;
        }
        Variable* result = holder(expr.callee ? "result" : "exchanged", expr);
        place(std::exchange(expr, result ? ir::reference(result) : ir::cast(ir::void_type(), ir::integer(0))), result,
              out);
    }

    /// Null for a void expression.
    Variable* holder(const char* name, const Expr& expr) {
        return expr.type->is_void() ? nullptr : module_.add_variable(name, ir::unqualified(expr.type));
    }

    ir::Module& module_;
    const IsChosen& is_chosen_;
    const PlaceCall& place_;
};

}  // namespace

void place_call(Expr call, Variable* result, Block& out) {
    out.push_back(result ? ir::declare(result, std::move(call)) : ir::statement(std::move(call)));
}

Block isolate(ir::Module& module, Block block, const IsChosen& is_chosen, const PlaceCall& place) {
    return Isolator(module, is_chosen, place).block(std::move(block));
}

Block open_loop(ir::Module& module, Stmt loop, bool moves_step) {
    Block out = std::exchange(loop.init, {});
    Block before, between;
    if (loop.value) {
        (loop.is(Kind::DoWhile) ? between : before)
            .push_back(ir::if_then(ir::logical_not(*std::exchange(loop.value, {})), {ir::make(Kind::Break)}));
    }
    if (loop.step && moves_step) between.push_back(ir::statement(*std::exchange(loop.step, {})));
    if (!between.empty() && analysis::jumps_out_of(loop.body).continues) {
        // A continue would skip the end of the body, so that part begins the next round.
        Variable* repeats = module.add_variable("repeats", ir::scalar_type(ir::Scalar::Bool));
        out.push_back(ir::declare(repeats, ir::boolean(false)));
        before.insert(before.begin(), {ir::if_then(ir::reference(repeats), std::exchange(between, {})),
                                       ir::statement(ir::assign(ir::reference(repeats), ir::boolean(true)))});
    }
    append(before, std::move(loop.body));
    append(before, std::move(between));
    loop.kind = Kind::For;
    loop.body = std::move(before);
    loop.braced = true;
    loop.hints = {};
    out.push_back(std::move(loop));
    return out;
}

}  // namespace cu2cl::passes
