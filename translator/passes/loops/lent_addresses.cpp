#include "passes/loops/lent_addresses.hpp"

#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::passes {
namespace {

using analysis::Variables;
using ir::Expr;
using Kind = Expr::Kind;

class Finder {
public:
    explicit Finder(bool counts_writes) : counts_writes_(counts_writes) {}

    struct Escapes {
        Variables objects;
        /// Pointer variables, by what they point to.
        Variables pointees;
    };

    Escapes in(const ir::Block& body) {
        Escapes found;
        ir::for_each_stmt(body, [&](const ir::Stmt& stmt) {
            ir::for_each_own_expr(stmt, [&](const Expr& full) { visit(full, true, found); });
        });
        return found;
    }

private:
    /// `escapes` speaks of what the value points to.
    void visit(const Expr& expr, bool escapes, Escapes& found) {
        if (expr.is(Kind::AddressOf) || expr.is(Kind::Decay)) return visit_place(expr[0], escapes, found);
        if (expr.variable && escapes) found.pointees.insert(expr.variable);
        if (expr.is(Kind::Deref) || expr.is(Kind::Index)) return visit_place(expr, false, found);
        const bool moves = expr.type->is_pointer() && (expr.is(Kind::Paren) || expr.is(Kind::Cast) ||
                                                       expr.is(ir::Op::Add) || expr.is(ir::Op::Subtract));
        for (std::size_t i = 0; i < expr.operands.size(); ++i) {
            if (i == 0 && ir::is_write(expr)) {
                visit_place(expr[0], counts_writes_, found);
                // `*p++` and `q = p += 1` hand the pointer on.
                if (expr[0].variable) visit(expr[0], true, found);
            } else {
                visit(expr[i], moves ? escapes : keeps(expr, i), found);
            }
        }
    }

    void visit_place(const Expr& place, bool escapes, Escapes& found) {
        if (place.is(Kind::Deref) || place.is(Kind::Index)) {
            for (const Expr& operand : place.operands) visit(operand, escapes, found);
        } else if (place.is(Kind::Member) || place.is(Kind::Lane) || place.is(Kind::Paren)) {
            visit_place(place[0], escapes, found);
        } else if (!place.variable) {
            visit(place, true, found);
        } else if (escapes) {
            found.objects.insert(place.variable);
            found.pointees.insert(place.variable);
        }
    }

    bool keeps(const Expr& user, std::size_t position) {
        if (user.builtin) return !user.type->is_floating() || (counts_writes_ && user.builtin->has_side_effects());
        if (!user.callee) return true;
        if (!callees_.contains(user.callee)) callees_.emplace(user.callee, in(user.callee->body).pointees);
        return callees_.at(user.callee).contains(user.callee->parameters.at(position));
    }

    bool counts_writes_;
    std::map<const ir::Function*, Variables> callees_;
};

}  // namespace

Variables escaping_variables(const ir::Block& body) { return Finder(false).in(body).objects; }

Variables written_variables(const ir::Block& body) { return Finder(true).in(body).objects; }

}  // namespace cu2cl::passes
