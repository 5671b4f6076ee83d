// The proof behind `#pragma ivdep`. A wrong one passes on the emulator, and fails on hardware.
#include <algorithm>

#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Variable;

bool is_id_along_x(const Expr& expr) {
    return expr.is(Expr::Kind::WorkItem) && expr.query == ir::Query::GlobalId && expr.integer == 0;
}

class Row {
public:
    Row(const ir::Kernel& kernel, const ir::Block& body) : body_(body), definitions_(body) {
        fixed_.insert(kernel.body->parameters.begin(), kernel.body->parameters.end());
        ir::for_each_stmt(body, [&](const ir::Stmt& stmt) {
            for (const ir::Declarator& one : stmt.declarators) {
                const Expr* value = definitions_.of(one.variable);
                if (value && is_fixed(*value)) fixed_.insert(one.variable);
            }
        });
    }

    /// Whether the pointer is only ever indexed, by one expression that differs in all threads of a row.
    bool has_own_elements(const Variable* pointer) const {
        const Expr* position = nullptr;
        int other_uses = 0;
        ir::for_each_expr(body_, [&](const Expr& expr) {
            other_uses += static_cast<int>(expr.variable == pointer);
            if (expr.is(Expr::Kind::Index) && expr[0].variable == pointer && follows_id(expr[1])) {
                if (!position) position = &definitions_.origin_of(expr[1]);
                other_uses -= static_cast<int>(ir::same_expression(*position, definitions_.origin_of(expr[1])));
            }
            const bool takes_address = expr.is(Expr::Kind::AddressOf) || expr.is(Expr::Kind::Decay);
            const Expr* through = takes_address ? ir::root_pointer(expr[0]) : nullptr;
            other_uses += static_cast<int>(through && through->variable == pointer);
        });
        return other_uses == 0;
    }

private:
    bool is_fixed(const Expr& value) const {
        return analysis::is_settled(value) && !ir::any_expr(value, [&](const Expr& part) {
                   return is_id_along_x(part) || (part.variable && !fixed_.contains(part.variable));
               });
    }

    /// The id, plus something that the row has in common. In 32 bits or more, such sums differ even if they wrap.
    bool follows_id(const Expr& index) const {
        const Expr& value = definitions_.origin_of(index);
        if (!value.type->is_integer() || size_of(*value.type) < 4 || size_of(*index.type) < 4) return false;
        if (!value.is(ir::Op::Add) && !value.is(ir::Op::Subtract)) return is_id_along_x(value);
        return (follows_id(value[0]) && is_fixed(value[1])) || (is_fixed(value[0]) && follows_id(value[1]));
    }

    const ir::Block& body_;
    analysis::Definitions definitions_;
    /// The same in all threads of a row.
    Variables fixed_;
};

}  // namespace

bool has_independent_rows(const ir::Kernel& kernel, const ir::Block& body) {
    const Row row(kernel, body);
    const auto is_unshared = [&](const ir::PointerArgument& pointer) {
        return !pointer.access.writes || row.has_own_elements(kernel.body->parameters[pointer.parameter]);
    };
    return kernel.form.has_distinct_buffers && std::ranges::all_of(kernel.pointers, is_unshared) &&
           std::ranges::none_of(kernel.variable_access, [](const auto& one) { return one.second.writes; });
}

}  // namespace cu2cl::passes
