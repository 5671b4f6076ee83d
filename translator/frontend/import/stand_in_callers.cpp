#include "frontend/import/stand_in_callers.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/SetVector.h>

#include <utility>

namespace cu2cl::frontend {
namespace {

class MentionFinder : public clang::DynamicRecursiveASTVisitor {
public:
    MentionFinder(const SourceIndex& index, StandInCallers::Mentions& mentions) : index_(index), mentions_(mentions) {
        ShouldVisitTemplateInstantiations = true;
    }

    bool TraverseDecl(clang::Decl* declaration) override {
        if (!declaration) return true;
        const bool is_unit = llvm::isa<clang::TranslationUnitDecl>(declaration);
        if (!is_unit && index_.owner(declaration->getLocation()) != Owner::User) return true;
        const clang::Decl* outer = inside_;
        if (llvm::isa<clang::FunctionDecl>(declaration)) inside_ = declaration->getCanonicalDecl();
        clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
        inside_ = outer;
        return true;
    }

    bool VisitDeclRefExpr(clang::DeclRefExpr* name) override { return note(name->getDecl(), name->getLocation()); }
    bool VisitMemberExpr(clang::MemberExpr* name) override { return note(name->getMemberDecl(), name->getMemberLoc()); }
    bool VisitCXXConstructExpr(clang::CXXConstructExpr* made) override {
        // One that `using` brings in has no code of its own to visit.
        const clang::CXXConstructorDecl* called = made->getConstructor();
        while (called->isInheritingConstructor()) called = called->getInheritedConstructor().getConstructor();
        return note(called, made->getLocation());
    }

private:
    bool note(const clang::Decl* named, clang::SourceLocation where) {
        if (llvm::isa<clang::FunctionDecl>(named) && index_.is_stand_in(named->getLocation())) {
            mentions_.emplace(named->getCanonicalDecl(), StandInCallers::Mention{inside_, where});
        }
        return true;
    }

    const SourceIndex& index_;
    StandInCallers::Mentions& mentions_;
    const clang::Decl* inside_ = nullptr;
};

}  // namespace

clang::SourceLocation StandInCallers::cause_of(const clang::FunctionDecl& function) {
    if (!index_.is_stand_in(function.getLocation())) return function.getLocation();
    if (!mentions_) MentionFinder(index_, mentions_.emplace()).TraverseDecl(context_.getTranslationUnitDecl());

    llvm::SetVector<const clang::Decl*> reached;
    reached.insert(function.getCanonicalDecl());
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const auto [begin, end] = mentions_->equal_range(reached[next]);
        for (const auto& [named, mention] : llvm::make_range(begin, end)) {
            if (index_.is_programs_own(mention.where)) return mention.where;
            reached.insert(mention.inside);
        }
    }
    // Nothing names a destructor, for one, and every kernel needs a place in the program.
    return index_.manager().getLocForStartOfFile(index_.manager().getMainFileID());
}

}  // namespace cu2cl::frontend
