// Conversions, written or not.
#include <clang/AST/RecordLayout.h>
#include <fmt/core.h>

#include "frontend/importer.hpp"

namespace cu2cl::frontend {

namespace {

bool is_spelt_out(const clang::CastExpr& expr) {
    const auto* step = dyn_cast<clang::ImplicitCastExpr>(&expr);
    return !step || step->isPartOfExplicitCast();
}

}  // namespace

ir::Expr Importer::converted(const ir::TypeRef& target, ir::Expr number) {
    if (!number.type->is_floating() || !target->is_integer()) return ir::implicit_cast(target, std::move(number));
    if (target->is(ir::Scalar::Bool)) {
        const ir::TypeRef own = number.type;
        return ir::binary(ir::Op::NotEqual, std::move(number), ir::implicit_cast(own, ir::integer(0)));
    }
    // C leaves a value out of range undefined. The GPU saturates, at 32 bits or more, and programs count on it.
    ir::TypeRef wide = ir::scalar_type(target->scalar);
    if (ir::size_of(*target) < 4) wide = ir::scalar_type(target->is_signed() ? ir::Scalar::Int : ir::Scalar::UInt);
    const ir::TypeRef own = number.type;
    ir::Expr whole =
        ir::call_builtin("cu2cl_saturate_" + ir::word_for(*wide), wide, {ir::exactly(own, std::move(number))});
    return ir::implicit_cast(target, std::move(whole));
}

ir::Expr Importer::base_of(ir::Expr object, const clang::CastExpr& expr) {
    for (const clang::CXXBaseSpecifier* step : expr.path())
        object = base_part(std::move(object), step->getType(), expr.getExprLoc());
    return object;
}

ir::Expr Importer::conversion(const clang::CastExpr& expr) {
    const clang::Expr& operand = *expr.getSubExpr();
    const bool is_written = isa<clang::ExplicitCastExpr>(expr);
    const auto target = [&] { return ir::unqualified(type(expr)); };
    const auto shown_if_written = [&](ir::Expr result) {
        if (is_written && result.is(ir::Expr::Kind::Cast)) {
            result.implicit = false;
            result.type = target();
        }
        return result;
    };

    switch (expr.getCastKind()) {
    case clang::CK_FunctionToPointerDecay:
    case clang::CK_LValueToRValue:
    case clang::CK_ConstructorConversion:
    case clang::CK_UserDefinedConversion: return value(operand);
    case clang::CK_NoOp: {
        if (is_written && expr.isLValue()) return place(expr);
        ir::Expr same = value(operand);
        if (!same.type->is_pointer() || expr.isGLValue() || ir::is_null(same)) return shown_if_written(std::move(same));
        // C adds qualifiers by itself only to what a pointer points to directly.
        const ir::Type& from = *same.type->element;
        const ir::Type& to = *target()->element;
        const bool differs = from.is_const != to.is_const || from.is_volatile != to.is_volatile;
        if (is_written && differs) return ir::cast(target(), std::move(same));
        return to.element ? ir::cast(target(), std::move(same)) : shown_if_written(std::move(same));
    }
    case clang::CK_ArrayToPointerDecay: return ir::decay(place(operand));
    case clang::CK_NullToPointer: return ir::zero(target());
    case clang::CK_ToVoid: return ir::cast(ir::void_type(), discarded(operand));
    case clang::CK_FloatingRealToComplex:
    case clang::CK_FloatingComplexCast: return as_complex(target(), value(operand));
    case clang::CK_FloatingToIntegral:
    case clang::CK_FloatingCast:
        // Literals of long double, which the C library's limits are made of, and constants that may size an array.
        // `T(0.5)` becomes `0.5f`, which needs no doubles.
        if (operand.getType()->isSpecificBuiltinType(clang::BuiltinType::LongDouble) ||
            (isa<clang::FloatingLiteral>(operand.IgnoreParens()) &&
             (expr.getCastKind() == clang::CK_FloatingToIntegral ||
              (is_spelt_out(expr) && operand.getBeginLoc().isFileID())))) {
            if (std::optional<ir::Expr> constant = evaluated(expr)) return *std::move(constant);
        }
        [[fallthrough]];
    case clang::CK_IntegralCast:
    case clang::CK_IntegralToFloating:
    case clang::CK_IntegralToBoolean:
    case clang::CK_FloatingToBoolean:
    case clang::CK_PointerToBoolean: return shown_if_written(converted(target(), value(operand)));
    case clang::CK_BitCast: {
        if (expr.getType()->isFunctionPointerType() || operand.getType()->isFunctionPointerType()) {
            refuse(expr.getExprLoc(), "a pointer to a function cannot change its type in OpenCL C");
        }
        ir::Expr result = ir::cast(target(), value(operand));
        result.implicit = !is_written && result.type->element->is_void();
        return result;
    }
    case clang::CK_PointerToIntegral:
    case clang::CK_IntegralToPointer: return ir::cast(target(), value(operand));
    case clang::CK_LValueBitCast:
    case clang::CK_LValueToRValueBitCast:
        return ir::deref(ir::cast(ir::pointer_to(type(expr)), ir::address_of(place(operand))));
    case clang::CK_DerivedToBase:
    case clang::CK_UncheckedDerivedToBase:
        if (!expr.getType()->isPointerType()) return base_of(value(operand), expr);
        return ir::address_of(base_of(ir::deref(value(operand)), expr));
    case clang::CK_BaseToDerived: {
        const bool is_pointer = expr.getType()->isPointerType();
        const clang::CXXRecordDecl* derived =
            (is_pointer ? expr.getType()->getPointeeType() : expr.getType())->getAsCXXRecordDecl();
        std::int64_t offset = 0;
        for (const clang::CXXBaseSpecifier* step : expr.path()) {
            const clang::CXXRecordDecl* base = step->getType()->getAsCXXRecordDecl();
            if (!base->isEmpty()) offset += context_.getASTRecordLayout(derived).getBaseClassOffset(base).getQuantity();
            derived = base;
        }
        ir::Expr pointer = is_pointer ? value(operand) : ir::address_of(place(operand));
        if (offset != 0) {
            if (is_pointer && !isa<clang::CXXThisExpr>(operand.IgnoreParenImpCasts())) {
                refuse(expr.getExprLoc(),
                       "a cast of a pointer from a second base to the derived class is not supported",
                       "cast a reference");
            }
            pointer = ir::binary(ir::Op::Subtract,
                                 ir::cast(ir::pointer_to(ir::scalar_type(ir::Scalar::Char)), std::move(pointer)),
                                 ir::integer(offset));
        }
        return is_pointer ? ir::cast(target(), std::move(pointer))
                          : ir::deref(ir::cast(ir::pointer_to(type(expr)), std::move(pointer)));
    }
    default:
        type(expr);
        refuse(expr.getExprLoc(), fmt::format("this conversion ({}) is not supported", expr.getCastKindName()));
    }
}

}  // namespace cu2cl::frontend
