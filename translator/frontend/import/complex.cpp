// GNU C's _Complex, of which the C++ library makes std::complex. It becomes a struct, since it is less aligned than a
// vector; its arithmetic is the textbook's, as in CUDA.
#include "frontend/import/importer.hpp"

namespace cu2cl::frontend {
namespace {

ir::Expr part(const ir::Expr& number, std::size_t which) {
    return ir::member(number, number.type->record->fields[which].get());
}

}  // namespace

ir::TypeRef Importer::complex_type(clang::QualType written, clang::SourceLocation use) {
    const ir::TypeRef real = ir::unqualified(type(written->castAs<clang::ComplexType>()->getElementType(), use));
    if (!real->is_floating()) refuse(use, "complex integers are not supported");
    ir::Record*& record = complex_records_[real->scalar];
    if (!record) {
        record = &module_.records.emplace_back();
        record->name = "parts_" + ir::word_for(*real);
        record->alignment = ir::size_of(*real);
        record->size = 2 * record->alignment;
        record->fields.push_back(std::make_unique<ir::Field>(ir::Field{"re", real, 0, {}}));
        record->fields.push_back(std::make_unique<ir::Field>(ir::Field{"im", real, record->alignment, {}}));
    }
    return ir::record_type(record);
}

ir::Expr Importer::as_complex(const ir::TypeRef& wanted, ir::Expr number) {
    if (ir::same_shape(*wanted, *number.type)) return number;
    const ir::TypeRef& real = wanted->record->fields[0]->type;
    if (!number.type->is_record())
        return ir::make(ir::Expr::Kind::Aggregate, wanted,
                        {ir::implicit_cast(real, std::move(number)), ir::zero(real)});
    const ir::Expr holder = ir::reference(new_temporary(number.type, number.where));
    return ir::sequence(ir::assign(holder, std::move(number)),
                        ir::make(ir::Expr::Kind::Aggregate, wanted,
                                 {ir::implicit_cast(real, part(holder, 0)), ir::implicit_cast(real, part(holder, 1))}));
}

ir::Expr Importer::complex_operation(const clang::BinaryOperator& expr, ir::Op op) {
    using ir::Op;
    ir::Block steps;
    const auto once = [&](ir::Expr operand) {
        if (!ir::has_side_effects(operand)) return operand;
        return held(std::move(operand), steps);
    };
    const ir::Expr right = once(value(*expr.getRHS()));
    const ir::Expr left =
        expr.isAssignmentOp() ? ir::deref(once(ir::address_of(place(*expr.getLHS())))) : once(value(*expr.getLHS()));
    if (!left.type->is_record() || (op != Op::Add && op != Op::Subtract && op != Op::Multiply && op != Op::Divide)) {
        refuse(expr.getExprLoc(), "this operation on _Complex numbers is not supported", "use std::complex");
    }

    const ir::TypeRef whole = ir::unqualified(left.type);
    const ir::TypeRef& real = whole->record->fields[0]->type;
    const auto each = [&](ir::Expr re, ir::Expr im) {
        return ir::make(ir::Expr::Kind::Aggregate, whole,
                        {ir::implicit_cast(real, std::move(re)), ir::implicit_cast(real, std::move(im))});
    };
    const bool scales = op == Op::Multiply || op == Op::Divide;
    ir::Expr result;
    if (!right.type->is_record()) {
        result =
            each(ir::binary(op, part(left, 0), right), scales ? ir::binary(op, part(left, 1), right) : part(left, 1));
    } else if (!scales) {
        result = each(ir::binary(op, part(left, 0), part(right, 0)), ir::binary(op, part(left, 1), part(right, 1)));
    } else {
        const ir::TypeRef pair = ir::vector_type(real->scalar, 2);
        const auto packed = [&](const ir::Expr& number) {
            return ir::make(ir::Expr::Kind::Aggregate, pair, {part(number, 0), part(number, 1)});
        };
        const ir::Expr outcome = ir::reference(new_temporary(pair, left.where));
        steps.push_back(ir::statement(ir::assign(
            outcome, ir::call_builtin(op == Op::Multiply ? "cuCmul" : "cuCdiv", pair, {packed(left), packed(right)}))));
        result = each(ir::lane(outcome, 0), ir::lane(outcome, 1));
    }
    return joined(std::move(steps), expr.isAssignmentOp() ? ir::assign(left, std::move(result)) : result, false,
                  expr.getExprLoc());
}

}  // namespace cu2cl::frontend
