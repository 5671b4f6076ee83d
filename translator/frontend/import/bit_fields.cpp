// OpenCL C has no bit-fields. A run of them is an array of bytes, which support code reads and writes.
#include "frontend/import/importer.hpp"

namespace cu2cl::frontend {

namespace {

std::vector<ir::Expr> description(ir::Expr bytes, const clang::FieldDecl& declaration) {
    const std::uint64_t first = declaration.getASTContext().getFieldOffset(&declaration) - 8 * bytes.field->offset;
    return {ir::decay(std::move(bytes)), ir::integer(static_cast<std::int64_t>(first)),
            ir::integer(declaration.getBitWidthValue()),
            ir::boolean(declaration.getType()->isSignedIntegerOrEnumerationType())};
}

ir::Expr written_bits(std::vector<ir::Expr> arguments, ir::Expr bits) {
    // The support code takes any integer, so C would not convert to bool by itself.
    if (bits.is(ir::Expr::Kind::Cast) && bits.type->is(ir::Scalar::Bool)) bits.implicit = false;
    arguments.push_back(std::move(bits));
    return ir::call_builtin("cu2cl_write_bits", ir::scalar_type(ir::Scalar::Long), std::move(arguments));
}

}  // namespace

ir::Expr Importer::write_bits(ir::Expr bytes, const clang::FieldDecl& declaration, ir::Expr bits) {
    return written_bits(description(std::move(bytes), declaration), std::move(bits));
}

std::vector<ir::Expr> Importer::bit_field(const clang::Expr& access) {
    const auto* part = dyn_cast<clang::MemberExpr>(access.IgnoreParens());
    if (!part) refuse(access.getExprLoc(), "this way of choosing a bit-field is not supported", "use an if statement");
    const auto& declaration = *llvm::cast<clang::FieldDecl>(part->getMemberDecl());
    ir::Expr object = part->isArrow() ? ir::deref(value(*part->getBase())) : place(*part->getBase());
    return description(field_of(std::move(object), declaration, access.getExprLoc()), declaration);
}

ir::Expr Importer::read_bit_field(const clang::Expr& access) {
    // A narrow one is promoted to int even if it is unsigned, which C cannot know from the cast.
    const clang::QualType promoted = context_.isPromotableBitField(const_cast<clang::Expr*>(&access));
    const bool stays = promoted.isNull() || access.getType()->isBooleanType();
    return ir::cast(stays ? type(access) : type(promoted, access.getExprLoc()),
                    ir::call_builtin("cu2cl_read_bits", ir::scalar_type(ir::Scalar::Long), bit_field(access)));
}

ir::Expr Importer::write_bit_field(const clang::Expr& access, ir::Op op, ir::Expr operand, bool yields_old_value) {
    std::vector<ir::Expr> arguments = bit_field(access);
    const ir::Expr old = read_bit_field(access);
    std::optional<ir::Expr> kept;
    if (op != ir::Op::None) {
        if (ir::has_side_effects(arguments[0])) {
            refuse(access.getExprLoc(), "changing a bit-field through an expression with side effects is not supported",
                   "split it into two statements");
        }
        if (yields_old_value) kept = materialized(old);
        const ir::TypeRef working = operand.type->is_floating() ? operand.type : old.type;
        operand = ir::binary(op, ir::implicit_cast(working, kept.value_or(old)), std::move(operand));
        operand = converted(ir::unqualified(type(access)), std::move(operand));
    }
    ir::Expr written = written_bits(std::move(arguments), std::move(operand));
    if (!kept) return ir::cast(old.type, std::move(written));
    return ir::binary(ir::Op::Comma, std::move(written), ir::deref((*kept)[0][1]));
}

void Importer::add_bits(ir::Expr& bytes, const clang::FieldDecl& declaration, const ir::Expr& bits) {
    if (ir::has_side_effects(bits)) {
        throw Refusal(bits.where, "a bit-field's initialiser with side effects is not supported",
                      "assign it afterwards");
    }
    const auto first =
        static_cast<std::int64_t>(context_.getFieldOffset(&declaration) - 8 * fields_.at(&declaration)->offset);
    const std::int64_t width = declaration.getBitWidthValue();
    const ir::TypeRef wide = ir::scalar_type(ir::Scalar::ULong);
    bytes.operands.resize(bytes.type->count, ir::integer(0));
    for (std::int64_t byte = first / 8; byte * 8 < first + width; ++byte) {
        const std::int64_t shift = byte * 8 - first;
        const std::int64_t mask =
            (0xFF << std::max<std::int64_t>(-shift, 0)) & (0xFF >> std::max<std::int64_t>(shift + 8 - width, 0));
        ir::Expr moved = ir::binary(shift < 0 ? ir::Op::ShiftLeft : ir::Op::ShiftRight, ir::cast(wide, bits),
                                    ir::integer(std::abs(shift)));
        ir::Expr part = ir::binary(ir::Op::BitAnd, std::move(moved), ir::integer(mask));
        ir::Expr& whole = bytes[byte];
        whole = whole.is(ir::Expr::Kind::Literal) ? std::move(part) : ir::binary(ir::Op::BitOr, whole, std::move(part));
    }
}

}  // namespace cu2cl::frontend
