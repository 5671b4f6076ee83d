#include "frontend/import/stand_in_callers.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include <utility>

#include "base/text.hpp"
#include "frontend/source/host_names.hpp"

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

std::string algorithm_word(const clang::FunctionDecl& function) {
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
    if (!method) return function.getIdentifier() ? function.getName().str() : "compare";
    // A vector's members are those of its base.
    const std::string owner = replace_all(method->getParent()->getNameAsString(), "vector_base", "vector");
    return function.getIdentifier() ? owner + "_" + function.getName().str() : owner;
}

/// What a kernel that only calls a functor for each index does is told by that functor.
std::string step_word(const clang::FunctionDecl& kernel) {
    if (kernel.getName() != "for_each_index") return kernel.getName().str();
    const clang::TagDecl* functor = tags_in(kernel).at(0);
    const auto* scope = llvm::dyn_cast<clang::NamespaceDecl>(functor->getDeclContext());
    const bool is_step = scope && scope->getName() == "parallel";
    return is_step ? llvm::convertToSnakeFromCamelCase(functor->getName()) : "";
}

std::string subject_word(const clang::FunctionDecl& kernel, const clang::FunctionDecl& algorithm,
                         const SourceIndex& index) {
    const std::vector<const clang::TagDecl*> tags = tags_in(kernel);
    for (const clang::TagDecl* tag : llvm::reverse(tags)) {
        if (!index.is_programs_own(tag->getLocation())) continue;
        if (!is_closure(tag)) return tag->getNameAsString();
        return "lambda_" + std::to_string(index.manager().getExpansionLineNumber(tag->getLocation()));
    }
    std::vector<const clang::TemplateArgumentList*> lists{kernel.getTemplateSpecializationArgs()};
    std::vector<const clang::TagDecl*> of_call = tags_in(algorithm);
    if (const auto* owner = llvm::dyn_cast<clang::TagDecl>(algorithm.getDeclContext())) of_call.push_back(owner);
    for (const clang::TagDecl* tag : llvm::concat<const clang::TagDecl* const>(of_call, tags)) {
        const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(tag);
        if (instance) lists.push_back(&instance->getTemplateArgs());
    }
    for (const clang::TemplateArgumentList* list : lists) {
        for (const clang::TemplateArgument& argument :
             list ? list->asArray() : llvm::ArrayRef<clang::TemplateArgument>()) {
            if (argument.getKind() != clang::TemplateArgument::Type) continue;
            const clang::Type* type = argument.getAsType()->getPointeeOrArrayElementType();
            if (!type->isBuiltinType() || type->isVoidType()) continue;
            const std::string name = clang::QualType(type, 0).getCanonicalType().getAsString();
            return join(words_in(replace_all(replace_all(name, "unsigned ", "u"), "long long", "long")), "_");
        }
    }
    return {};
}

}  // namespace

std::optional<StandInCallers::Entry> StandInCallers::entry_to(const clang::FunctionDecl& function) {
    if (!mentions_) MentionFinder(index_, mentions_.emplace()).TraverseDecl(context_.getTranslationUnitDecl());

    llvm::SetVector<const clang::Decl*> reached;
    reached.insert(function.getCanonicalDecl());
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const auto [begin, end] = mentions_->equal_range(reached[next]);
        for (const auto& [named, mention] : llvm::make_range(begin, end)) {
            if (index_.is_programs_own(mention.where)) return Entry{named->getAsFunction(), mention.where};
            reached.insert(mention.inside);
        }
    }
    return {};
}

clang::SourceLocation StandInCallers::cause_of(const clang::FunctionDecl& function) {
    if (!index_.is_stand_in(function.getLocation())) return function.getLocation();
    const std::optional<Entry> entry = entry_to(function);
    // Nothing names a destructor, for one, and every kernel needs a place in the program.
    return entry ? entry->where : index_.manager().getLocForStartOfFile(index_.manager().getMainFileID());
}

std::optional<std::string> StandInCallers::name_of(const clang::FunctionDecl& kernel) {
    if (!index_.is_stand_in(kernel.getLocation())) return {};
    const std::optional<Entry> entry = entry_to(kernel);
    std::vector<std::string> words{entry ? algorithm_word(*entry->function) : "destroy", step_word(kernel),
                                   subject_word(kernel, entry ? *entry->function : kernel, index_)};
    if (words[1].starts_with(words[0])) words[0].clear();
    std::erase(words, "");
    return join(words, "_");
}

}  // namespace cu2cl::frontend
