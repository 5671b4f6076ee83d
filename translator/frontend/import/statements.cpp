// Statements, with their comments.
#include <clang/AST/Attr.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/import/importer.hpp"
#include "frontend/source/cuda_declarations.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"

namespace cu2cl::frontend {
namespace {

using StmtKind = ir::Stmt::Kind;

bool has_blank_line(llvm::StringRef gap) {
    llvm::SmallVector<llvm::StringRef> lines;
    gap.split(lines, '\n');
    return lines.size() > 2 && std::any_of(lines.begin() + 1, lines.end() - 1, [](auto l) { return l.trim().empty(); });
}

bool declares(const ir::Block& block) {
    return std::ranges::any_of(block, [](const ir::Stmt& stmt) { return stmt.is(StmtKind::Declaration); });
}

std::optional<std::int64_t> unroll_count(const clang::AttributedStmt& stmt, const clang::ASTContext& context) {
    for (const clang::Attr* attribute : stmt.getAttrs()) {
        const auto* hint = dyn_cast<clang::LoopHintAttr>(attribute);
        if (hint && hint->getOption() == clang::LoopHintAttr::UnrollCount) {
            return hint->getValue()->EvaluateKnownConstInt(context).getExtValue();
        }
        if (hint && hint->getOption() == clang::LoopHintAttr::Unroll) {
            return hint->getState() == clang::LoopHintAttr::Disable ? 1 : ir::LoopHints::fully;
        }
    }
    return {};
}

}  // namespace

ir::Trivia Importer::take_comments_before(clang::SourceLocation where) {
    ir::Trivia trivia;
    const auto [file, offset] = index_.manager().getDecomposedExpansionLoc(where);
    if (scope_.file.isInvalid() || file != scope_.file || offset < scope_.comments_from) return trivia;
    const llvm::StringRef text = index_.manager().getBufferData(file);
    const auto note_gap = [&](unsigned end) {
        if (!has_blank_line(text.slice(scope_.comments_from, end))) return;
        if (trivia.leading.empty()) {
            trivia.blank_line_before = true;
        } else {
            trivia.leading.emplace_back();
        }
    };
    for (SourceIndex::Comment& comment : index_.comments_in(file, {scope_.comments_from, offset})) {
        note_gap(comment.span.begin);
        trivia.leading.push_back(std::move(comment.text));
        scope_.comments_from = comment.span.end;
    }
    note_gap(offset);
    scope_.comments_from = offset;
    return trivia;
}

ir::Block Importer::body(const clang::Stmt& stmt, ir::Stmt* owner) {
    ir::Block outer_temporaries = std::exchange(scope_.temporaries, {});
    ir::Block block;
    scope_.frames.push_back({stmt.getEndLoc()});
    const auto* compound = dyn_cast<clang::CompoundStmt>(&stmt);
    if (compound) {
        for (const clang::Stmt* inner : compound->body()) add_statement(*inner, block);
        ir::Stmt last_comments;
        last_comments.trivia = take_comments_before(compound->getRBracLoc());
        if (!last_comments.trivia.leading.empty()) block.push_back(std::move(last_comments));
    } else {
        add_statement(stmt, block);
    }
    leave_frame(block);
    if (owner) {
        const auto [file, offset] = index_.manager().getDecomposedExpansionLoc(stmt.getBeginLoc());
        const llvm::StringRef before = index_.manager().getBufferData(file).take_front(offset).rtrim(" \t");
        owner->braced = compound != nullptr;
        owner->same_line = !before.ends_with("\n") || stmt.getBeginLoc().isMacroID();
    }
    scope_.temporaries = std::move(outer_temporaries);
    return block;
}

void Importer::add_statement(const clang::Stmt& stmt, ir::Block& into) {
    constexpr unsigned max_depth = 4096;
    if (++depth_ > max_depth) refuse(stmt.getBeginLoc(), "statements are nested too deeply here");
    ir::Trivia trivia = take_comments_before(stmt.getBeginLoc());
    ir::Block added;
    add_bare_statement(stmt, added);
    --depth_;
    for (ir::Stmt& one : added) {
        if (!one.where.file) one.where = locate(stmt.getBeginLoc());
    }

    const bool is_simple =
        isa<clang::Expr, clang::DeclStmt, clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt>(stmt);
    const clang::SourceLocation last = index_.manager().getExpansionRange(stmt.getEndLoc()).getEnd();
    std::string trailing;
    if (is_simple && index_.manager().getFileID(last) == scope_.file && stmt.getBeginLoc().isValid()) {
        // Comments inside an expression move above it.
        for (std::string& comment : take_comments_before(last).leading) trivia.leading.push_back(std::move(comment));
        const unsigned end = index_.manager().getFileOffset(last) + index_.token_length(last);
        const auto comment = index_.trailing_comment(scope_.file, end);
        if (comment && comment->span.begin >= scope_.comments_from) {
            trailing = comment->text;
            scope_.comments_from = comment->span.end;
        }
    }

    ir::Block all = std::exchange(scope_.temporaries, {});
    if (added.empty() && !trailing.empty()) trivia.leading.push_back(std::exchange(trailing, {}));
    append(all, std::move(added));
    if (all.empty() && trivia.leading.empty()) return;
    if (all.empty()) all.emplace_back();
    ir::Trivia& first = all.front().trivia;
    first.blank_line_before |= trivia.blank_line_before;
    first.leading.insert(first.leading.begin(), trivia.leading.begin(), trivia.leading.end());
    if (!trailing.empty()) all.back().trivia.trailing = std::move(trailing);
    append(into, std::move(all));
}

void Importer::add_bare_statement(const clang::Stmt& stmt, ir::Block& into) {
    if (const auto* expr = dyn_cast<clang::Expr>(&stmt)) {
        add_expression_statement(*expr, into);
        return append(into, take_expiring());
    }
    if (const auto* branch = dyn_cast<clang::IfStmt>(&stmt)) return add_if(*branch, into);
    if (const auto* choice = dyn_cast<clang::SwitchStmt>(&stmt)) return add_switch(*choice, into);
    if (const auto* range = dyn_cast<clang::CXXForRangeStmt>(&stmt)) return add_range_for(*range, into);
    if (const auto* counted = dyn_cast<clang::ForStmt>(&stmt)) return add_for(*counted, into);
    if (const auto* repeated = dyn_cast<clang::DoStmt>(&stmt)) return add_do(*repeated, into);
    if (const auto* declarations = dyn_cast<clang::DeclStmt>(&stmt)) return add_declarations(*declarations, into);
    if (const auto* label = dyn_cast<clang::SwitchCase>(&stmt)) return add_case(*label, into);
    if (const auto* leave = dyn_cast<clang::ReturnStmt>(&stmt)) return add_return(*leave, into);
    if (const auto* assembly = dyn_cast<clang::GCCAsmStmt>(&stmt)) return add_assembly(*assembly, into);
    if (isa<clang::NullStmt>(stmt)) return;

    if (isa<clang::CompoundStmt>(stmt)) {
        into.push_back(ir::make(StmtKind::Block, {}, body(stmt)));
    } else if (const auto* tested = dyn_cast<clang::WhileStmt>(&stmt)) {
        into.push_back(loop(StmtKind::While, tested->getConditionVariableDeclStmt(), tested->getCond(), nullptr,
                            *tested->getBody()));
    } else if (const auto* target = dyn_cast<clang::LabelStmt>(&stmt)) {
        into.push_back(ir::make(StmtKind::Label));
        into.back().label = target->getName();
        add_statement(*target->getSubStmt(), into);
    } else if (const auto* jump = dyn_cast<clang::GotoStmt>(&stmt)) {
        append(into, destruction_before(jump));
        into.push_back(ir::make(StmtKind::Goto));
        into.back().label = jump->getLabel()->getName();
    } else if (isa<clang::BreakStmt, clang::ContinueStmt>(stmt)) {
        append(into, destruction_before(&stmt));
        into.push_back(ir::make(isa<clang::BreakStmt>(stmt) ? StmtKind::Break : StmtKind::Continue));
    } else if (const auto* hinted = dyn_cast<clang::AttributedStmt>(&stmt)) {
        add_statement(*hinted->getSubStmt(), into);
        if (!into.empty() && into.back().is_loop()) into.back().hints.unroll = unroll_count(*hinted, context_);
    } else {
        refuse(stmt.getBeginLoc(), fmt::format("this statement ({}) is not supported", stmt.getStmtClassName()));
    }
}

ir::Expr Importer::statement_expression(const clang::StmtExpr& expr) {
    std::optional<ir::Expr> result;
    const auto then = [&](ir::Expr next) {
        result = result ? ir::sequence(*std::move(result), std::move(next)) : std::move(next);
    };
    for (const clang::Stmt* stmt : expr.getSubStmt()->body()) {
        if (const auto* inner = dyn_cast<clang::Expr>(stmt)) {
            if (isa<clang::ExprWithCleanups>(inner) &&
                llvm::cast<clang::ExprWithCleanups>(inner)->cleanupsHaveSideEffects())
                refuse(inner->getExprLoc(), "a temporary with a destructor is not supported inside ({ })",
                       "use a function");
            then(value(*inner));
        } else if (const auto* group = dyn_cast<clang::DeclStmt>(stmt); group && scope_.function) {
            for (const clang::Decl* declaration : group->decls()) {
                const auto* local = dyn_cast<clang::VarDecl>(declaration);
                if (!local) continue;
                if (!local->hasLocalStorage() || local->getType()->isArrayType() || local->getType().isDestructedType())
                    refuse(local->getLocation(), "this kind of variable is not supported inside ({ })",
                           "use a function");
                ir::Block declared;
                declare_local(*local, declared);
                if (declared.size() != 1)
                    refuse(local->getLocation(), "this initialiser is not supported inside ({ })", "use a function");
                auto& [variable, initializer] = declared[0].declarators.at(0);
                variable->type = ir::modified(variable->type, [](ir::Type& type) { type.is_const = false; });
                scope_.temporaries.push_back(ir::declare(variable));
                if (initializer) then(ir::assign(ir::reference(variable), *std::move(initializer)));
            }
        } else if (!isa<clang::NullStmt>(stmt)) {
            refuse(stmt->getBeginLoc(), "only declarations and expressions are supported inside ({ })",
                   "use a function");
        }
    }
    return result ? *std::move(result) : ir::integer(0);
}

void Importer::add_declarations(const clang::DeclStmt& stmt, ir::Block& into) {
    for (const clang::Decl* declaration : stmt.decls()) {
        if (const auto* local = dyn_cast<clang::VarDecl>(declaration)) declare_local(*local, into);
        const auto* parts = dyn_cast<clang::DecompositionDecl>(declaration);
        if (!parts) continue;
        for (const clang::BindingDecl* binding : parts->bindings()) {
            if (binding->getHoldingVar()) declare_local(*binding->getHoldingVar(), into);
            scope_.places.insert_or_assign(binding, place(*binding->getBinding()));
        }
    }
}

void Importer::add_case(const clang::SwitchCase& label, ir::Block& into) {
    const auto* numbered = dyn_cast<clang::CaseStmt>(&label);
    into.push_back(numbered ? ir::make(StmtKind::Case, constant_expression(*numbered->getLHS()))
                            : ir::make(StmtKind::Default));
    if (numbered && numbered->caseStmtIsGNURange()) {
        refuse(label.getBeginLoc(), "a range of cases is not supported; nvcc does not match all of it in device code",
               "list the cases");
    }
    add_statement(*label.getSubStmt(), into);
}

void Importer::add_return(const clang::ReturnStmt& stmt, ir::Block& into) {
    const clang::Expr* written = stmt.getRetValue();
    const clang::VarDecl* named = stmt.getNRVOCandidate();
    std::optional<ir::Expr> result = scope_.constructed;
    if (written && written->getType()->isVoidType()) {
        add_expression_statement(*written, into);
    } else if (named && named->isNRVOVariable()) {
        // The variable is the result itself, so it is neither copied nor destroyed.
        result = scope_.places.at(named);
        if (pinned_records_.contains(result->type->record) && !named->getType().isTriviallyCopyableType(context_)) {
            refuse(stmt.getBeginLoc(), "an object that may keep its own address cannot be returned",
                   "pass it by reference");
        }
    } else if (written) {
        const auto* axis = dyn_cast<clang::MemberExpr>(written->IgnoreParens());
        if (scope_.returns_reference && query_of(axis ? *axis->getBase() : *written))
            refuse(stmt.getBeginLoc(), "a built-in variable has no address to return", "return it by value");
        result = scope_.returns_reference ? ir::address_of(place(*written)) : value(*written);
    }
    ir::Block endings = take_expiring();
    append(endings, destruction_before(&stmt));
    if (!endings.empty() && result && !ir::is_constant_expression(*result) && !scope_.constructed &&
        !(named && named->isNRVOVariable())) {
        ir::Variable* holder = module_.add_variable("result", scope_.function->result);
        into.push_back(ir::declare(holder, std::exchange(result, ir::reference(holder))));
    }
    append(into, std::move(endings));
    into.push_back(ir::make(StmtKind::Return, std::move(result)));
}

void Importer::add_expression_statement(const clang::Expr& expr, ir::Block& into) {
    ir::Expr effect = discarded(expr);
    while (effect.is(ir::Expr::Kind::Paren) || effect.is(ir::Expr::Kind::Cast) ||
           (effect.is(ir::Expr::Kind::Deref) && effect[0].is(ir::Expr::Kind::Call))) {
        effect = ir::Expr(std::move(effect[0]));
    }
    if (!ir::has_side_effects(effect)) return;

    const bool is_assert = effect.is(ir::Expr::Kind::Conditional) && is(effect[2], builtins::Id::AssertFailed);
    if (!is_assert) return into.push_back(ir::statement(std::move(effect)));

    ir::Expr condition = ir::without_parens(effect[0]);
    if (condition.is(ir::Expr::Kind::Cast)) condition.implicit = true;
    into.push_back(ir::if_then(ir::logical_not(std::move(condition)), {ir::statement(effect[2])}));
}

void Importer::add_scoped(ir::Block first, ir::Block rest, ir::Block& into) {
    append(first, std::move(rest));
    leave_frame(first);
    if (!declares(first)) return append(into, std::move(first));
    into.push_back(ir::make(StmtKind::Block, {}, std::move(first)));
}

void Importer::add_if(const clang::IfStmt& stmt, ir::Block& into) {
    scope_.frames.push_back({stmt.getEndLoc()});
    ir::Block first;
    if (stmt.getInit()) add_statement(*stmt.getInit(), first);
    if (stmt.getConditionVariable()) add_statement(*stmt.getConditionVariableDeclStmt(), first);
    if (stmt.isConstexpr()) {
        const clang::Stmt* taken = stmt.getNondiscardedCase(context_).value_or(nullptr);
        const auto skip = [&](const clang::Stmt* branch) {
            if (branch && branch != taken) take_comments_before(branch->getEndLoc());
        };
        skip(stmt.getThen());
        if (taken) append(first, body(*taken));
        skip(stmt.getElse());
        return add_scoped(std::move(first), {}, into);
    }
    ir::Block rest(1);
    ir::Stmt& result = rest[0] = ir::make(StmtKind::If, finished(value(*stmt.getCond())));
    result.body = body(*stmt.getThen(), &result);
    if (stmt.getElse()) result.otherwise = body(*stmt.getElse());
    add_scoped(std::move(first), std::move(rest), into);
}

void Importer::add_switch(const clang::SwitchStmt& stmt, ir::Block& into) {
    if (is_wide(stmt.getCond()->getType()))
        refuse(stmt.getBeginLoc(), "a switch on a 128-bit integer is not supported", "use if statements");
    scope_.frames.push_back({stmt.getEndLoc(), true});
    ir::Block first;
    if (stmt.getInit()) add_statement(*stmt.getInit(), first);
    if (stmt.getConditionVariable()) add_statement(*stmt.getConditionVariableDeclStmt(), first);
    ir::Block rest{ir::make(StmtKind::Switch, finished(value(*stmt.getCond())))};
    rest[0].body = body(*stmt.getBody());
    add_scoped(std::move(first), std::move(rest), into);
}

}  // namespace cu2cl::frontend
