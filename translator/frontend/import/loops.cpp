// Loops.
#include <algorithm>
#include <utility>

#include "frontend/import/importer.hpp"
#include "ir/walk.hpp"

namespace cu2cl::frontend {
namespace {

using StmtKind = ir::Stmt::Kind;

/// Whether an array stays the same one whatever a loop over it does.
bool is_fixed_array(const clang::Expr& written) {
    const clang::Expr* array = written.IgnoreParenImpCasts();
    const auto* member = dyn_cast<clang::MemberExpr>(array);
    if (!member) return isa<clang::DeclRefExpr>(array);
    return member->isArrow() ? isa<clang::CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())
                             : is_fixed_array(*member->getBase());
}

}  // namespace

ir::Stmt Importer::loop(StmtKind kind, const clang::Stmt* test, const clang::Expr* condition, const clang::Expr* step,
                        const clang::Stmt& inner) {
    ir::Stmt result = ir::make(kind);
    scope_.frames.push_back({inner.getEndLoc(), true, true});
    scope_.frames.push_back({inner.getEndLoc()});
    if (test) {
        // It is declared anew for each pass.
        add_statement(*test, result.body);
        const clang::BreakStmt leave(test->getBeginLoc());
        ir::Expr fails = ir::logical_not(finished(value(*condition)));
        ir::Block leaving = destruction_before(&leave);
        leaving.push_back(ir::make(StmtKind::Break));
        result.body.push_back(ir::if_then(std::move(fails), std::move(leaving)));
        result.value = ir::boolean(true);
    } else if (condition) {
        result.value = finished(value(*condition));
    }
    if (step) {
        result.step = discarded(*step);
        if (!scope_.expiring.empty()) result.step = finished(ir::cast(ir::void_type(), *std::move(result.step)));
    }
    if (test && step) {
        const ir::Variable* tested =
            ir::root_variable(scope_.places.at(llvm::cast<clang::DeclStmt>(test)->getSingleDecl()));
        const bool uses_test =
            !tested || ir::any_expr(*result.step, [&](const ir::Expr& part) { return part.variable == tested; });
        if (uses_test || !scope_.frames.back().objects.empty()) {
            refuse(test->getBeginLoc(), "a declaration as this for loop's condition is not supported",
                   "declare it before the loop");
        }
    }
    append(result.body, body(inner, &result));
    leave_frame(result.body);
    scope_.frames.pop_back();
    return result;
}

void Importer::add_for(const clang::ForStmt& stmt, ir::Block& into) {
    scope_.frames.push_back({stmt.getEndLoc()});
    ir::Block first;
    if (stmt.getInit()) add_bare_statement(*stmt.getInit(), first);
    ir::Block rest(1);
    rest[0] = loop(StmtKind::For, stmt.getConditionVariableDeclStmt(), stmt.getCond(), stmt.getInc(), *stmt.getBody());
    const bool fits_head =
        first.size() == 1 && (first[0].is(StmtKind::Declaration) || first[0].is(StmtKind::Expression));
    if (fits_head && scope_.frames.back().objects.empty()) rest[0].init = std::exchange(first, {});
    add_scoped(std::move(first), std::move(rest), into);
}

void Importer::add_do(const clang::DoStmt& stmt, ir::Block& into) {
    ir::Stmt result = loop(StmtKind::DoWhile, nullptr, stmt.getCond(), nullptr, *stmt.getBody());
    // `do { ... } while (0)` only makes a macro into one statement.
    const ir::Expr& condition = ir::as_printed(*result.value);
    const bool jumps =
        ir::any_stmt(result.body, [](const ir::Stmt& s) { return s.is(StmtKind::Break) || s.is(StmtKind::Continue); });
    if (!condition.is(ir::Expr::Kind::Literal) || condition.integer != 0 || jumps)
        return into.push_back(std::move(result));
    scope_.frames.emplace_back();
    add_scoped(std::move(result.body), {}, into);
}

void Importer::add_range_for(const clang::CXXForRangeStmt& stmt, ir::Block& into) {
    const auto add_unspelt = [&](const clang::Stmt* part, ir::Block& block) {
        if (!part) return;
        ir::Block added;
        add_bare_statement(*part, added);
        append(block, std::exchange(scope_.temporaries, {}));
        append(block, std::move(added));
    };
    scope_.frames.push_back({stmt.getEndLoc(), true});
    ir::Block first;
    ir::Block rest{ir::make(StmtKind::For)};
    ir::Stmt& result = rest[0];
    add_unspelt(stmt.getInit(), first);
    const clang::Expr& range = *stmt.getRangeInit();
    const auto* list = dyn_cast<clang::CXXStdInitializerListExpr>(range.IgnoreImplicit());
    const bool is_plain_list = list && !needs_destruction(list->getSubExpr()->getType());
    if (is_plain_list || (range.getType()->isConstantArrayType() && is_fixed_array(range))) {
        // A counter reads better than two pointers.
        const ir::Expr array =
            is_plain_list ? ir::reference(module_.add_variable("items", type(*list->getSubExpr()))) : place(range);
        if (is_plain_list) first.push_back(ir::declare(array.variable, value(*list->getSubExpr())));
        append(first, take_expiring());
        const ir::Expr counter = ir::reference(module_.add_variable("i", ir::scalar_type(ir::Scalar::Int)));
        scope_.places.insert_or_assign(stmt.getBeginStmt()->getSingleDecl(),
                                       ir::address_of(ir::index(ir::decay(array), counter)));
        const ir::Expr count =
            array.type->bound ? *array.type->bound : ir::integer(static_cast<std::int64_t>(array.type->count));
        result.init.push_back(ir::declare(counter.variable, ir::integer(0)));
        result.value = ir::binary(ir::Op::Less, counter, count);
        result.step = ir::unary(ir::Op::PostIncrement, counter);
    } else {
        for (const clang::Stmt* part : {stmt.getRangeStmt(), stmt.getBeginStmt(), stmt.getEndStmt()})
            add_unspelt(part, first);
        result.value = finished(value(*stmt.getCond()));
        result.step = finished(discarded(*stmt.getInc()));
    }

    scope_.frames.push_back({stmt.getEndLoc(), true, true});
    scope_.frames.push_back({stmt.getEndLoc()});
    add_unspelt(stmt.getLoopVarStmt(), result.body);
    append(result.body, body(*stmt.getBody()));
    leave_frame(result.body);
    scope_.frames.pop_back();
    add_scoped(std::move(first), std::move(rest), into);
}

}  // namespace cu2cl::frontend
