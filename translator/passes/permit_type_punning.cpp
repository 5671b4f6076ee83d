// nvcc assumes that pointers to different types may overlap; PoCL, Intel's compiler and Oclgrind assume that they do
// not, and have no option against it. So the result of a reinterpreting cast points to a may_alias type, and so does
// every variable that it reaches.
#include <algorithm>
#include <map>

#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using Kind = Expr::Kind;

const ir::Type& pointee_of(const ir::Type& pointer) { return *ir::innermost(pointer.element); }

/// Compilers let these overlap anything.
bool aliases_everything(const ir::Type& type) {
    return type.is_void() || type.is(ir::Type::Kind::Vector) || (size_of(type) == 1 && !type.is_record());
}

/// Looks through byte arithmetic, as in `(float*)((char*)image + y * pitch)`.
const Expr& before_byte_arithmetic(const Expr& pointer) {
    const bool is_bytes = pointer.type->is_pointer() && size_of(pointee_of(*pointer.type)) == 1;
    const bool passes_on =
        pointer.is(Kind::Cast) || pointer.is(Kind::Paren) || pointer.is(ir::Op::Add) || pointer.is(ir::Op::Subtract);
    return is_bytes && passes_on ? before_byte_arithmetic(pointer[0]) : pointer;
}

bool reinterprets(const Expr& cast) {
    const ir::Type& to = pointee_of(*cast.type);
    const Expr& source = before_byte_arithmetic(cast[0]);
    // A pointer from the table has the type that it was stored with.
    if (aliases_everything(to) || source.builtin || ir::is_null(source)) return false;
    if (!source.type->is_pointer()) return true;
    const ir::Type& from = pointee_of(*source.type);
    const bool is_lane = from.is(ir::Type::Kind::Vector) && to.is(from.scalar);
    const bool differs_in_sign = from.is_integer() && to.is_integer() && size_of(from) == size_of(to);
    return from.may_alias || !(is_lane || differs_in_sign || ir::same_shape(from, to));
}

class Marker {
public:
    void visit(ir::Function& function) {
        ir::for_each_expr(function.body, [&](Expr& expr) { visit(expr); });
        ir::for_each_stmt(function.body, [&](ir::Stmt& stmt) {
            for (auto& [variable, initializer] : stmt.declarators) {
                if (initializer) flow(*initializer, variable->type);
            }
            if (stmt.is(ir::Stmt::Kind::Return) && stmt.value) flow(*stmt.value, function.result);
        });
    }

    bool changed = false;
    /// For each space, the alignment of the widest type that memory there is reinterpreted as.
    std::map<ir::Space, std::uint64_t> alignments;

private:
    static bool is_marked(const ir::TypeRef& type) {
        const ir::Type& inner = *ir::innermost(type);
        return inner.is_pointer() && pointee_of(inner).may_alias;
    }

    /// Through arrays, the first pointer, and the arrays that it points to.
    static ir::TypeRef marked(const ir::TypeRef& type, bool is_pointee = false) {
        if (type->is_array() || !is_pointee)
            return ir::with_element(type, marked(type->element, is_pointee || !type->is_array()));
        return ir::modified(type, [](ir::Type& pointee) { pointee.may_alias = true; });
    }

    void mark(ir::TypeRef& type) {
        if (!ir::innermost(type)->is_pointer() || is_marked(type)) return;
        const ir::Type& pointee = pointee_of(*ir::innermost(type));
        if (aliases_everything(pointee) || pointee.is_pointer()) return;
        type = marked(type);
        changed = true;
    }

    void flow(const Expr& source, ir::TypeRef& target) {
        if (is_marked(source.type)) mark(target);
    }

    void flow(const Expr& source, Expr& place) {
        if (place.is(Kind::Index) && place[0].is(Kind::Decay)) flow(source, place[0][0]);
        if (place.variable) flow(source, place.variable->type);
        if (place.field) flow(source, place.field->type);
    }

    void visit(Expr& expr) {
        if (expr.is(Kind::Assign)) flow(expr[1], expr[0]);
        for (std::size_t i = 0; i < expr.operands.size(); ++i) {
            if (expr.callee) flow(expr[i], expr.callee->parameters[i]->type);
            if (expr.is(Kind::Aggregate) && expr.type->is_record() && !expr.field) {
                flow(expr[i], expr.type->record->fields[i]->type);
            }
        }
        if (expr.is(Kind::Cast) && expr.type->is_pointer()) {
            if (reinterprets(expr)) mark(expr.type);
            const std::uint64_t needed = alignment_of(*expr.type->element);
            if (expr[0].type->is_pointer() && needed > alignment_of(*expr[0].type->element)) {
                alignments[expr.type->space] = std::max(alignments[expr.type->space], needed);
            }
            return;
        }

        bool inherits = (expr.variable && is_marked(expr.variable->type)) ||
                        (expr.callee && is_marked(expr.callee->result)) ||
                        (expr.is(Kind::Member) && is_marked(expr.field->type));
        if (expr.is(Kind::AddressOf) || expr.is(Kind::Decay)) {
            const Expr* through = ir::root_pointer(expr[0]);
            inherits = is_marked(expr[0].type) || (through && is_marked(through->type));
        } else if (!expr.callee) {
            inherits |= std::ranges::any_of(expr.operands, [](const Expr& operand) { return is_marked(operand.type); });
        }
        if (inherits) mark(expr.type);
    }
};

}  // namespace

void permit_type_punning(ir::Module& module) {
    const std::vector<ir::Function*> functions = ir::reachable_functions(module);
    Marker marker;
    do {
        marker.changed = false;
        for (ir::Function* function : functions) marker.visit(*function);
    } while (marker.changed);

    // nvcc's placement of arrays usually makes a float4 view of them work, and programs count on it.
    for (ir::Variable& variable : module.variables) {
        const std::uint64_t needed =
            std::max(marker.alignments[ir::space_of(variable.storage)], marker.alignments[ir::Space::Any]);
        const bool is_object = variable.type->is_array() || variable.type->is_record();
        if (is_object && needed > alignment_of(*variable.type) && size_of(*variable.type) >= needed) {
            variable.alignment = std::max(variable.alignment, needed);
        }
    }
}

}  // namespace cu2cl::passes
