// Destructors: at the end of a block, before a jump out of it, and at the end of a full expression.
#include <algorithm>
#include <ranges>
#include <utility>

#include "frontend/import/importer.hpp"

namespace cu2cl::frontend {
namespace {

using StmtKind = ir::Stmt::Kind;

}  // namespace

bool Importer::needs_destruction(clang::QualType object) {
    const clang::CXXRecordDecl* record = object->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || record->hasTrivialDestructor()) return false;
    const clang::CXXDestructorDecl* destructor = record->getDestructor();
    const clang::Stmt* body = destructor ? destructor->getBody() : nullptr;
    if (destructor && destructor->isUserProvided() && (!body || !body->children().empty())) return true;
    const auto is_needy = [](const auto* field) { return needs_destruction(field->getType()); };
    return !record->isUnion() &&
           (llvm::any_of(record->fields(), is_needy) ||
            llvm::any_of(record->bases(), [&](const clang::CXXBaseSpecifier& base) { return is_needy(&base); }));
}

bool Importer::is_passed_by_address(clang::QualType parameter) {
    return is_object_reference(parameter) || needs_destruction(parameter);
}

ir::Block Importer::destruction(const ir::Expr& object, clang::QualType written, clang::SourceLocation use) {
    if (!needs_destruction(written)) return {};
    if (const clang::ArrayType* array = context_.getAsArrayType(written)) {
        const ir::Expr counter = ir::reference(module_.add_variable("i", ir::scalar_type(ir::Scalar::Int)));
        ir::Stmt loop = ir::make(StmtKind::For, ir::binary(ir::Op::GreaterEqual, counter, ir::integer(0)),
                                 destruction(ir::index(ir::decay(object), counter), array->getElementType(), use));
        loop.init.push_back(
            ir::declare(counter.variable, ir::integer(static_cast<std::int64_t>(object.type->count) - 1)));
        loop.step = ir::unary(ir::Op::PostDecrement, counter);
        return {std::move(loop)};
    }
    ir::Expr address = ir::address_of(object);
    if (object.type->is_const) address = ir::cast(ir::pointer_to(ir::unqualified(object.type)), std::move(address));
    return {
        ir::statement(ir::call(function(*written->getAsCXXRecordDecl()->getDestructor(), use), {std::move(address)}))};
}

ir::Block Importer::destruction_of_parts(const clang::CXXDestructorDecl& destructor) {
    const clang::CXXRecordDecl& record = *destructor.getParent();
    const clang::SourceLocation where = destructor.getLocation();
    const ir::Expr self = ir::deref(*scope_.this_pointer);
    ir::Block out;
    const auto add_first = [&](ir::Block part) { out.insert(out.begin(), part.begin(), part.end()); };
    for (const clang::CXXBaseSpecifier& base : record.bases()) {
        if (needs_destruction(base.getType()))
            add_first(destruction(base_part(self, base.getType(), where), base.getType(), where));
    }
    for (const clang::FieldDecl* field : record.fields()) {
        if (record.isUnion() || !needs_destruction(field->getType())) continue;
        add_first(destruction(field_of(self, *field, where), field->getType(), where));
    }
    return out;
}

ir::Expr Importer::temporary(const clang::Expr& initializer, const clang::ValueDecl* owner) {
    const clang::QualType written = initializer.getType();
    const clang::SourceLocation where = initializer.getExprLoc();
    const bool in_place = needs_its_place(initializer);
    if (!in_place && !needs_destruction(written)) return materialized(value(initializer));

    const ir::Expr object = ir::reference(new_temporary(type(initializer), locate(where)));
    object.variable->is_temporary = false;
    ir::Block making = initialization(object, initializer, in_place);
    ir::Block ending = destruction(object, written, where);
    if (ending.empty()) return joined(std::move(making), object, true, where);

    ir::Variable* is_made = nullptr;
    if (scope_.conditions > 0) {
        is_made = module_.add_variable("is_made", ir::scalar_type(ir::Scalar::Bool));
        scope_.temporaries.push_back(ir::declare(is_made, ir::boolean(false)));
        making.push_back(ir::statement(ir::assign(ir::reference(is_made), ir::boolean(true))));
    }
    if (const auto* reference = dyn_cast_or_null<clang::VarDecl>(owner)) {
        if (is_made) ending = {ir::if_then(ir::reference(is_made), std::move(ending))};
        scope_.frames.back().objects.push_back({reference, std::move(ending)});
    } else if (written->isArrayType()) {
        refuse(where, "a temporary array of objects with destructors is not supported", "give it a name");
    } else {
        scope_.expiring.push_back({*ending[0].value, is_made});
    }
    return joined(std::move(making), object, true, where);
}

ir::Expr Importer::discarded(const clang::Expr& expr) {
    const auto* step = dyn_cast<clang::UnaryOperator>(expr.IgnoreParens());
    if (step && step->isPostfix() && step->getType()->isRealFloatingType()) return float_step(*step, false);
    if (expr.isGLValue() || (!needs_destruction(expr.getType()) && !needs_its_place(expr))) return value(expr);
    return ir::address_of(temporary(expr));
}

ir::Expr Importer::conditionally(const std::function<ir::Expr()>& import) {
    ++scope_.conditions;
    ir::Expr result = import();
    --scope_.conditions;
    return result;
}

ir::Block Importer::take_expiring() {
    ir::Block out;
    for (const std::vector<Expiring> all = std::exchange(scope_.expiring, {});
         const Expiring& one : all | std::views::reverse) {
        ir::Stmt call = ir::statement(one.destruction);
        out.push_back(one.is_made ? ir::if_then(ir::reference(one.is_made), {std::move(call)}) : std::move(call));
    }
    return out;
}

ir::Expr Importer::finished(ir::Expr expr) {
    if (scope_.expiring.empty()) return expr;
    std::optional<ir::Expr> result;
    if (!expr.type->is_void()) {
        result = ir::reference(new_temporary(expr.type, expr.where));
        expr = ir::assign(*result, std::move(expr));
    }
    for (const std::vector<Expiring> all = std::exchange(scope_.expiring, {});
         const Expiring& one : all | std::views::reverse) {
        ir::Expr call = one.destruction;
        if (one.is_made) {
            // A loop's condition comes round again, and must find the flag cleared.
            const ir::Expr flag = ir::reference(one.is_made);
            call = ir::binary(ir::Op::And, flag, ir::sequence(std::move(call), ir::assign(flag, ir::boolean(false))));
        }
        expr = ir::sequence(std::move(expr), std::move(call));
    }
    return result ? ir::sequence(std::move(expr), *std::move(result)) : expr;
}

void Importer::leave_frame(ir::Block& block) {
    const auto last =
        std::find_if(block.rbegin(), block.rend(), [](const ir::Stmt& stmt) { return !stmt.is(StmtKind::Empty); });
    if (last == block.rend() || !last->is_jump()) {
        for (const Living& object : scope_.frames.back().objects | std::views::reverse)
            ir::append(block, object.destruction);
    }
    scope_.frames.pop_back();
}

ir::Block Importer::destruction_before(const clang::Stmt* jump) {
    const auto* going = dyn_cast_or_null<clang::GotoStmt>(jump);
    const auto* leaving = dyn_cast_or_null<clang::ReturnStmt>(jump);
    const clang::VarDecl* returned = leaving ? leaving->getNRVOCandidate() : nullptr;
    const auto outlives = [&](const Living& object, const Frame& frame) {
        if (!object.declaration) return going != nullptr;
        if (!going) return object.declaration == returned && returned->isNRVOVariable();
        const clang::SourceLocation label = going->getLabel()->getStmt()->getBeginLoc();
        return index_.manager().isPointWithin(label, object.declaration->getLocation(), frame.end);
    };
    ir::Block out;
    for (const Frame& frame : scope_.frames | std::views::reverse) {
        if (frame.takes_break && llvm::isa_and_nonnull<clang::BreakStmt>(jump)) break;
        if (frame.takes_continue && llvm::isa_and_nonnull<clang::ContinueStmt>(jump)) break;
        for (const Living& object : frame.objects | std::views::reverse) {
            if (!outlives(object, frame)) ir::append(out, object.destruction);
        }
    }
    return out;
}

}  // namespace cu2cl::frontend
