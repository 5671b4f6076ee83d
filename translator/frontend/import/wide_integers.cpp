// OpenCL C has no __int128. It becomes a ulong2, which has its size and alignment, and each operator a function.
#include "frontend/import/importer.hpp"

namespace cu2cl::frontend {
namespace {

using ir::Op;

ir::Expr wide_call(const std::string& name, const ir::TypeRef& result, std::vector<ir::Expr> operands) {
    return ir::call_builtin("cu2cl_" + name + "128", ir::unqualified(result), std::move(operands));
}

std::string by_sign(clang::QualType type, const char* name) {
    return (type->isSignedIntegerOrEnumerationType() ? "" : "u") + std::string(name);
}

/// Both have the type `working`, but for the count of a shift.
ir::Expr wide_arithmetic(Op op, clang::QualType working, ir::Expr a, ir::Expr b) {
    const ir::TypeRef truth = ir::scalar_type(ir::Scalar::Bool);
    if (op == Op::Greater || op == Op::LessEqual) std::swap(a, b);
    const auto call = [&](const std::string& name, const ir::TypeRef& result) {
        return wide_call(name, result, {a, b});
    };
    switch (op) {
    case Op::Equal: return call("equal", truth);
    case Op::NotEqual: return ir::logical_not(call("equal", truth));
    case Op::Less:
    case Op::Greater: return call(by_sign(working, "less"), truth);
    case Op::LessEqual:
    case Op::GreaterEqual: return ir::logical_not(call(by_sign(working, "less"), truth));
    case Op::Add: return call("add", a.type);
    case Op::Subtract: return call("subtract", a.type);
    case Op::Multiply: return call("multiply", a.type);
    case Op::Divide: return call(by_sign(working, "divide"), a.type);
    case Op::Remainder: return call(by_sign(working, "remainder"), a.type);
    case Op::ShiftLeft: return call("left", a.type);
    case Op::ShiftRight: return call(by_sign(working, "right"), a.type);
    case Op::BitAnd: return call("and", a.type);
    case Op::BitOr: return call("or", a.type);
    case Op::BitXor: return call("xor", a.type);
    default: throw InternalError("no such operator for 128 bits");
    }
}

}  // namespace

bool Importer::is_wide(clang::QualType type) {
    if (const clang::EnumDecl* enumeration = type->getAsEnumDecl(); enumeration && enumeration->isComplete())
        return is_wide(enumeration->getIntegerType());
    return type->isSpecificBuiltinType(clang::BuiltinType::Int128) ||
           type->isSpecificBuiltinType(clang::BuiltinType::UInt128);
}

ir::TypeRef Importer::wide_type(clang::QualType written) {
    const std::string name = by_sign(written, "int128");
    const ir::TypeRef plain = ir::vector_type(ir::Scalar::ULong, 2);
    ir::Alias*& alias = wide_aliases_[name];
    if (!alias) alias = &module_.aliases.emplace_back(ir::Alias{name, plain, {}});
    return ir::modified(plain, [&](ir::Type& named) { named.alias = alias; });
}

ir::Expr Importer::wide_constant(const llvm::APSInt& number, const ir::TypeRef& type) {
    const llvm::APInt bits = number.extOrTrunc(128);
    const auto word = [&](unsigned first) {
        return ir::integer(static_cast<std::int64_t>(bits.extractBitsAsZExtValue(64, first)), ir::Scalar::ULong);
    };
    return ir::make(ir::Expr::Kind::Aggregate, type, {word(0), word(64)});
}

ir::Expr Importer::narrow_value(const clang::Expr& expr) {
    if (!is_wide(expr.getType())) return value(expr);
    return wide_conversion(value(expr), expr.getType(), context_.LongLongTy, expr.getExprLoc());
}

ir::Expr Importer::wide_conversion(ir::Expr number, clang::QualType from, clang::QualType to,
                                   clang::SourceLocation use) {
    const ir::TypeRef target = ir::unqualified(type(to, use));
    if (is_wide(from) == is_wide(to)) return is_wide(to) ? number : converted(target, std::move(number));
    if (is_wide(to)) {
        if (number.type->is_floating()) return wide_call(ir::word_for(*number.type) + "_to", target, {number});
        if (number.type->is_pointer()) number = ir::cast(ir::scalar_type(ir::Scalar::ULong), std::move(number));
        return wide_call(by_sign(from, "widen"), target, {std::move(number)});
    }
    if (target->is(ir::Scalar::Bool)) return wide_call("is_nonzero", target, {std::move(number)});
    if (target->is_floating()) {
        return wide_call(ir::word_for(*target) + (from->isSignedIntegerOrEnumerationType() ? "_of" : "_of_u"), target,
                         {std::move(number)});
    }
    return ir::cast(target, ir::lane(std::move(number), 0));
}

std::optional<ir::Expr> Importer::wide_cast(const clang::CastExpr& expr) {
    const clang::Expr& operand = *expr.getSubExpr();
    const auto is_number = [](clang::QualType type) { return type->isArithmeticType() || type->isEnumeralType(); };
    const bool converts = expr.getCastKind() == clang::CK_PointerToIntegral ||
                          expr.getCastKind() == clang::CK_IntegralToPointer ||
                          (operand.isPRValue() && is_number(operand.getType()) && is_number(expr.getType()));
    if (!converts || (!is_wide(expr.getType()) && !is_wide(operand.getType()))) return {};
    if (isa<clang::IntegerLiteral>(operand.IgnoreParens())) return evaluated(expr);
    return wide_conversion(value(operand), operand.getType(), expr.getType(), expr.getExprLoc());
}

ir::Expr Importer::wide_unary(const clang::UnaryOperator& expr) {
    const clang::Expr& operand = *expr.getSubExpr();
    const ir::TypeRef result = ir::unqualified(type(expr));
    if (expr.getOpcode() == clang::UO_Plus) return value(operand);
    if (!expr.isIncrementDecrementOp())
        return wide_call(expr.getOpcode() == clang::UO_Minus ? "negate" : "complement", result, {value(operand)});
    ir::Block first;
    ir::Expr target = place(operand);
    if (ir::has_side_effects(target)) target = ir::deref(held(ir::address_of(std::move(target)), first));
    const ir::Expr old = expr.isPostfix() ? held(target, first) : target;
    const ir::Expr step =
        ir::assign(target, wide_arithmetic(expr.isIncrementOp() ? Op::Add : Op::Subtract, expr.getType(), old,
                                           wide_constant(llvm::APSInt::get(1), result)));
    if (expr.isPostfix()) first.push_back(ir::statement(step));
    return joined(std::move(first), expr.isPostfix() ? old : step, false, expr.getExprLoc());
}

std::optional<ir::Expr> Importer::wide_binary(const clang::BinaryOperator& expr, ir::Op op) {
    const clang::Expr& left = *expr.getLHS();
    const clang::Expr& right = *expr.getRHS();
    const bool is_shift = op == Op::ShiftLeft || op == Op::ShiftRight;
    const bool has_count = is_shift || left.getType()->isPointerType() || right.getType()->isPointerType();
    const bool applies =
        has_count ? is_shift && is_wide(left.getType()) : is_wide(left.getType()) || is_wide(right.getType());
    if (!applies || op == Op::None || op == Op::Comma) return {};
    const clang::SourceLocation where = expr.getExprLoc();
    const auto* update = dyn_cast<clang::CompoundAssignOperator>(&expr);
    if (!update) {
        ir::Expr a = value(left);
        return wide_arithmetic(op, left.getType(), std::move(a), is_shift ? narrow_value(right) : value(right));
    }
    if (left.refersToBitField())
        refuse(where, "a bit-field cannot be updated with a 128-bit integer", "cast that to long long");
    ir::Block first;
    ir::Expr operand = is_shift ? narrow_value(right) : value(right);
    if (ir::has_side_effects(operand)) operand = held(std::move(operand), first);
    ir::Expr target = place(left);
    if (ir::has_side_effects(target)) target = ir::deref(held(ir::address_of(std::move(target)), first));
    const clang::QualType working = update->getComputationLHSType();
    ir::Expr result = wide_conversion(target, left.getType(), working, where);
    result = is_wide(working) ? wide_arithmetic(op, working, std::move(result), std::move(operand))
                              : ir::binary(op, std::move(result), std::move(operand));
    result = ir::assign(target, wide_conversion(std::move(result), working, left.getType(), where));
    return joined(std::move(first), std::move(result), false, where);
}

}  // namespace cu2cl::frontend
