#include "passes/loops/tuning/inline_call.hpp"

#include <algorithm>

#include "ir/build.hpp"
#include "ir/query.hpp"
#include "passes/loops/tuning/tuning.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Stmt;
using Kind = Stmt::Kind;
using Values = std::map<const ir::Variable*, Expr>;

constexpr std::size_t most_expressions = 200;

class Inliner {
public:
    explicit Inliner(const ir::Function& callee) : callee_(callee) {}

    std::optional<Expr> result_of(const Block& block, Values values) {
        for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
            if (stmt->is(Kind::Return) && stmt->value) return value_of(*stmt->value, callee_.result, values);
            if (run(*stmt, values)) continue;
            // Each way through it goes on with the rest.
            const auto then_rest = [&](Block way) {
                way.insert(way.end(), stmt + 1, block.end());
                return result_of(way, values);
            };
            if (stmt->is(Kind::Block)) return then_rest(stmt->body);
            if (!stmt->is(Kind::If) || !stmt->value || ++branches_ > 8) return {};
            const auto test = value_of(*stmt->value, stmt->value->type, values);
            const auto then = then_rest(stmt->body), otherwise = then_rest(stmt->otherwise);
            return test && then && otherwise ? std::optional(ir::conditional(*test, *then, *otherwise)) : std::nullopt;
        }
        return {};
    }

private:
    /// Returns whether the statement only sets variables. If not, `values` is as it was.
    bool run(const Stmt& stmt, Values& values) const {
        Values after = values;
        const auto set = [&](const ir::Variable* variable, const std::optional<Expr>& value) {
            const auto known = value ? value_of(*value, variable->type, after) : std::nullopt;
            return known && variable->storage == ir::Storage::Automatic && (after[variable] = *known, true);
        };
        const auto run_all = [&](const Block& block, Values& in) {
            return std::ranges::all_of(block, [&](const Stmt& inner) { return run(inner, in); });
        };
        bool is_plain = stmt.is(Kind::Empty) || (stmt.is(Kind::Block) && run_all(stmt.body, after));
        if (stmt.is(Kind::Declaration)) {
            is_plain =
                std::ranges::all_of(stmt.declarators, [&](auto& one) { return set(one.variable, one.initializer); });
        } else if (stmt.is(Kind::Expression) && stmt.value) {
            const Expr& store = *stmt.value;
            is_plain = store.is(Expr::Kind::Assign) && store.op == ir::Op::None && store[0].variable &&
                       set(store[0].variable, store[1]);
        } else if (stmt.is(Kind::If) && stmt.value) {
            Values then = values, otherwise = values;
            const auto test = value_of(*stmt.value, stmt.value->type, values);
            is_plain = test && run_all(stmt.body, then) && run_all(stmt.otherwise, otherwise);
            for (auto& [variable, value] : after) {
                if (is_plain && !ir::same_expression(then.at(variable), otherwise.at(variable)))
                    value = ir::conditional(*test, then.at(variable), otherwise.at(variable));
            }
        }
        if (is_plain) values = std::move(after);
        return is_plain;
    }

    static std::optional<Expr> value_of(Expr expr, const ir::TypeRef& type, const Values& values) {
        if (!is_pure(expr) || (!type->is(ir::Type::Kind::Scalar) && !type->is_pointer())) return {};
        bool is_known = true;
        ir::for_each_expr(expr, [&](Expr& part) {
            if (!part.variable || part.variable->storage != ir::Storage::Automatic) return;
            is_known &= values.contains(part.variable);
            if (is_known) part = values.at(part.variable);
        });
        if (!is_known || count_expressions({ir::statement(expr)}) > most_expressions) return {};
        return as_value_of(type, std::move(expr));
    }

    const ir::Function& callee_;
    int branches_ = 0;
};

}  // namespace

std::optional<Expr> inline_call(const Expr& call) {
    const ir::Function& callee = *call.callee;
    // A compiler may fuse a product and a sum that stand in one expression, and so round otherwise.
    const auto may_fuse = [](const Expr& part) { return part.is(ir::Op::Multiply) && part.type->is_floating(); };
    if (count_expressions(callee.body) > most_expressions || !analysis::addressed_variables(callee.body).empty() ||
        ir::any_expr(callee.body, may_fuse) || ir::any_expr(call, may_fuse))
        return {};
    Values values;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
        if (!is_pure(call[i])) return {};
        values[callee.parameters[i]] = as_value_of(callee.parameters[i]->type, call[i]);
    }
    return Inliner(callee).result_of(callee.body, std::move(values));
}

}  // namespace cu2cl::passes
