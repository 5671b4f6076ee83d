// --single-precision. Doubles that the host or a pointer can reach keep their 8 bytes; all arithmetic is in float.
//
//     double gain = 0.1 * sin(phase[i]);   ->  float gain = 0.1f * sin((float)phase[i]);
//
// Each expression that becomes a float is first widened again, so that the tree stays well typed. Whatever takes it as
// a float then drops that cast.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/common/float_constants.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Op;
using ir::Scalar;
using ir::Stmt;
using Kind = Expr::Kind;
using Functions = std::set<const ir::Function*>;
using Variables = std::set<ir::Variable*>;

bool is_double(const Expr& expr) { return expr.type->is(Scalar::Double); }
bool points_to_double(const Expr& expr) { return expr.type->is_pointer() && expr.type->element->is(Scalar::Double); }
bool is_widened(const Expr& expr) { return expr.is(Kind::Cast) && is_double(expr) && expr[0].type->is(Scalar::Float); }

bool handles_bits_of_double(const Expr& expr) {
    if (!expr.builtin) return false;
    const std::string& pattern = expr.builtin->pattern;
    const bool sees_bits = pattern.starts_with("as_") || pattern.starts_with("(int)(as_") ||
                           pattern.starts_with("(int)as_") || is(expr, builtins::Id::InlinePtx);
    return sees_bits && (is_double(expr) || std::ranges::any_of(expr.operands, is_double));
}

/// Rounding would break these, as it would a loop of atomicCAS: they handle a double's bits, or use the result of one
/// that does.
Functions needing_doubles(const std::vector<ir::Function*>& callees_first) {
    Functions handlers;
    Functions all;
    for (ir::Function* function : callees_first) {
        std::set<const Expr*> discarded;
        ir::for_each_stmt(function->body, [&](const Stmt& stmt) {
            if (stmt.is(Stmt::Kind::Expression) && stmt.value) discarded.insert(&*stmt.value);
        });
        const auto handles_bits = [&](const Expr& expr) {
            return handles_bits_of_double(expr) ||
                   (handlers.contains(expr.callee) && is_double(expr) && !discarded.contains(&expr));
        };
        if (!ir::any_expr(function->body, handles_bits)) continue;
        handlers.insert(function);
        for (const ir::Function* called : ir::call_tree(function)) all.insert(called);
    }
    return all;
}

/// Finds the doubles, and arrays of them, that are only ever read and written by name.
class NarrowVariables {
public:
    void add(const ir::Function& function, bool keeps_doubles) {
        for (ir::Variable* variable : ir::variables_of(function)) (keeps_doubles ? kept_ : found_).insert(variable);
        ir::for_each_stmt(function.body, [&](const Stmt& stmt) {
            ir::for_each_own_expr(stmt, [&](const Expr& full) {
                visit(full, keeps_doubles);
                keep_if_pointed_to(full);
            });
        });
    }

    void keep(const std::vector<ir::Variable*>& variables) { kept_.insert(variables.begin(), variables.end()); }

    Variables result() {
        for (std::size_t known = 0; std::exchange(known, kept_.size()) != kept_.size();) {
            for (const auto& group : written_together_) {
                if (std::ranges::any_of(group, [&](ir::Variable* one) { return kept_.contains(one); })) keep(group);
            }
        }
        std::erase_if(found_, [&](ir::Variable* variable) {
            const bool is_own = variable->storage == ir::Storage::Automatic ||
                                variable->storage == ir::Storage::Shared || variable->storage == ir::Storage::ReadOnly;
            return !is_own || kept_.contains(variable) || !ir::innermost(variable->type)->is(Scalar::Double);
        });
        return found_;
    }

private:
    void visit(const Expr& expr, bool keeps_doubles) {
        if (expr.variable) (keeps_doubles ? kept_ : found_).insert(expr.variable);
        // sincos and its kin write through pointers of one type.
        const bool is_maths = expr.builtin && !expr.operands.empty() && is_double(expr[0]);
        std::vector<ir::Variable*> outputs;
        for (const Expr& operand : expr.operands) {
            visit(operand, keeps_doubles);
            const bool names_output = operand.is(Kind::AddressOf) && operand[0].variable;
            if (is_maths && points_to_double(operand)) outputs.push_back(names_output ? operand[0].variable : nullptr);
            const bool is_by_name = (is_maths && names_output) || (operand.is(Kind::Decay) && expr.is(Kind::Index));
            if (!is_by_name) keep_if_pointed_to(operand);
        }
        if (!outputs.empty()) written_together_.push_back(outputs);
        if (!expr.type->is_array() || expr.is(Kind::Variable) || expr.is(Kind::Index)) return;
        for (const Expr& operand : expr.operands) kept_.insert(ir::root_variable(operand));
    }

    void keep_if_pointed_to(const Expr& expr) {
        if (expr.is(Kind::AddressOf) || expr.is(Kind::Decay)) kept_.insert(ir::root_variable(expr[0]));
    }

    Variables found_;
    /// Null stands for any place that is no variable.
    Variables kept_{nullptr};
    std::vector<std::vector<ir::Variable*>> written_together_;
};

ir::TypeRef narrowed(const ir::TypeRef& type) {
    return ir::modified(type, [](ir::Type& changed) {
        changed.alias = nullptr;
        if (changed.is_array()) changed.element = narrowed(changed.element);
        if (changed.is(Scalar::Double)) changed.scalar = Scalar::Float;
    });
}

class Rewriter {
public:
    explicit Rewriter(ir::Module& module) : module_(module) {}

    void run(ir::Function& function) {
        ir::for_each_expr(function.body, [&](Expr& expr) { rewrite(expr); });
        ir::for_each_stmt(function.body, [&](Stmt& stmt) {
            for (auto& [variable, initializer] : stmt.declarators) {
                if (initializer) fit(*initializer, variable->type);
            }
            if (stmt.is(Stmt::Kind::Return) && stmt.value) fit(*stmt.value, function.result);
            if (stmt.is(Stmt::Kind::Expression) && stmt.value) discard(*stmt.value);
            if (stmt.step) discard(*stmt.step);
        });
    }

    /// For a place of that type, which may have become float.
    void fit(Expr& value, const ir::TypeRef& type) {
        if (!ir::innermost(type)->is(Scalar::Float)) return;
        if (!type->is_array()) return narrow(value);
        for (Expr& part : value.operands) fit(part, type->element);
        value.type = type;
    }

private:
    static void discard(Expr& value) {
        if (is_widened(value)) value = Expr(std::move(value[0]));
    }

    void narrow(Expr& value) {
        if (!is_double(value)) return;
        if (const std::optional<double> constant = real_value(value)) {
            value = narrow_constant(value, *constant);
        } else {
            value = is_widened(value) ? std::move(value[0]) : ir::cast(single_, std::move(value));
        }
    }

    /// A huge or tiny constant stands for "huge" or "tiny", not for infinity or zero.
    Expr narrow_constant(const Expr& constant, double value) {
        const double magnitude = std::abs(value);
        const bool is_in_range = magnitude == 0 || std::isinf(value) || (magnitude >= FLT_MIN && magnitude <= FLT_MAX);
        if (is_in_range && magnitude != DBL_EPSILON) return nearest_float(module_, constant);
        const double limit = is_in_range ? FLT_EPSILON : std::clamp<double>(magnitude, FLT_MIN, FLT_MAX);
        return ir::floating(std::copysign(limit, value), Scalar::Float);
    }

    void narrow_operands(Expr& expr) {
        for (Expr& operand : expr.operands) narrow(operand);
    }

    /// Its operands are rewritten.
    void rewrite(Expr& expr) {
        const bool was_double = is_double(expr);
        if (was_double && real_value(expr)) return;
        if (narrow_node(expr) && was_double) {
            if (is_double(expr)) expr.type = narrowed(expr.type);
            expr = ir::implicit_cast(ir::scalar_type(Scalar::Double), std::move(expr));
        }
    }

    /// Returns whether a result that was a double is a float now.
    bool narrow_node(Expr& expr) {
        switch (expr.kind) {
        case Kind::Variable: return adopt(expr, expr.variable->type);
        case Kind::Index: return adopt(expr, expr[0].type->element);
        case Kind::Decay:
        case Kind::AddressOf: {
            if (is_widened(expr[0])) expr[0] = Expr(std::move(expr[0][0]));
            const ir::TypeRef& target = expr.is(Kind::Decay) ? expr[0].type->element : expr[0].type;
            if (!ir::same_shape(*target, *expr.type->element)) expr.type = ir::with_element(expr.type, target);
            return false;
        }
        case Kind::Call:
            for (std::size_t i = 0; i < expr.operands.size(); ++i) fit(expr[i], expr.callee->parameters[i]->type);
            return adopt(expr, expr.callee->result);
        case Kind::Builtin: return narrow_builtin(expr);
        case Kind::Assign: return narrow_assignment(expr);
        case Kind::Cast: return narrow_cast(expr);
        case Kind::Paren:
            if (!is_widened(expr[0])) return false;
            [[fallthrough]];
        case Kind::Unary:
        case Kind::Binary:
        case Kind::Conditional:
            if (expr.is(Op::Comma)) discard(expr[0]);
            if (expr.is(Op::Comma) && !is_widened(expr[1])) return false;
            narrow_operands(expr);
            return true;
        default: return false;
        }
    }

    static bool adopt(Expr& expr, const ir::TypeRef& type) {
        if (ir::same_shape(*expr.type, *type)) return false;
        expr.type = type;
        return true;
    }

    bool narrow_cast(Expr& cast) {
        if (cast.type->is_void()) discard(cast[0]);
        if (!cast.type->is_floating() || is_widened(cast)) return false;
        if (!is_double(cast[0])) {
            // C would choose an overload, or divide, by the operand's own type.
            if (is_double(cast)) cast = ir::cast(single_, std::move(cast[0]));
            return true;
        }
        narrow(cast[0]);
        cast = Expr(std::move(cast[0]));
        return true;
    }

    bool narrow_assignment(Expr& assignment) {
        discard(assignment[0]);
        if (!is_double(assignment[0])) {
            narrow(assignment[1]);
            return true;
        }
        if (assignment.op == Op::None) return false;
        narrow(assignment[1]);
        // Where the place cannot be named twice, this one operation stays a double's.
        if (ir::has_side_effects(assignment[0]) || ir::has_side_effects(assignment[1])) return false;
        Expr result = ir::binary(assignment.op, ir::cast(single_, assignment[0]), std::move(assignment[1]));
        assignment[1] = ir::implicit_cast(assignment.type, std::move(result));
        assignment.op = Op::None;
        return false;
    }

    bool narrow_builtin(Expr& call) {
        const auto is_stored_double = [](const Expr& operand) {
            return !operand.type->is(ir::Type::Kind::Scalar) &&
                   (!operand.type->is_pointer() || operand.type->element->scalar == Scalar::Double);
        };
        const builtins::Builtin* row = nullptr;
        const bool has_doubles = is_double(call) || std::ranges::any_of(call.operands, is_double);
        if (has_doubles && std::ranges::none_of(call.operands, is_stored_double)) {
            const std::string& name = call.builtin->name;
            for (const std::string& twin : {name + "f", replace_all(name, "double", "float"), name}) {
                if (!row) row = builtins::find(twin, single_);
            }
        }
        if (row) {
            call.builtin = row;
            narrow_operands(call);
        }
        for (Expr& operand : call.operands) operand.implicit &= !is_widened(operand);
        return row != nullptr;
    }

    ir::Module& module_;
    const ir::TypeRef single_ = ir::scalar_type(Scalar::Float);
};

}  // namespace

void use_single_precision(ir::Module& module) {
    const std::vector<ir::Function*> functions = ir::reachable_functions(module);
    const Functions kept = needing_doubles(functions);
    NarrowVariables variables;
    for (const ir::Function* function : functions) variables.add(*function, kept.contains(function));
    for (const ir::Kernel& kernel : module.kernels) variables.keep(kernel.body->parameters);

    Rewriter rewriter(module);
    for (ir::Variable* variable : variables.result()) {
        variable->type = narrowed(variable->type);
        if (variable->initializer) rewriter.fit(*variable->initializer, variable->type);
    }
    for (ir::Function* function : functions) {
        if (kept.contains(function)) {
            if (ir::any_expr(function->body, is_double))
                function->trivia.leading.emplace_back("// Stays in double, since the bits of its doubles matter.");
            continue;
        }
        if (function->result->is(Scalar::Double)) function->result = narrowed(function->result);
        rewriter.run(*function);
    }
    module.banner.insert(module.banner.begin(),
                         "// With --single-precision: what CUDA computes in double is a float here.");
}

}  // namespace cu2cl::passes
