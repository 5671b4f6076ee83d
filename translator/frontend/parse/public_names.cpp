#include "frontend/parse/public_names.hpp"

#include <clang/AST/DeclTemplate.h>

namespace cu2cl::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// CUB's functions are the capitalised members of its classes.
void add_members(const clang::CXXRecordDecl& record, const std::string& name, std::set<std::string>& names) {
    names.insert(name);
    for (const clang::Decl* member : record.decls()) {
        const clang::FunctionDecl* method = member->getAsFunction();
        if (!method || member->getAccess() != clang::AS_public || !method->getIdentifier()) continue;
        if (llvm::isUpper(method->getName().front())) names.insert(name + "::" + method->getName().str());
    }
}

}  // namespace

std::set<std::string> public_names_in(const clang::DeclContext& scope, const SourceIndex& index) {
    std::set<std::string> names;
    for (const clang::Decl* declaration : scope.decls()) {
        const auto* named = dyn_cast<clang::NamedDecl>(declaration);
        if (!named || !named->getIdentifier() || named->isImplicit() || !index.is_stand_in(named->getLocation()))
            continue;
        const std::string name = named->getQualifiedNameAsString();
        if (name.starts_with("cu2cl") || name.starts_with("std::") || isa<clang::NamespaceAliasDecl>(named)) continue;

        const auto* pattern = dyn_cast<clang::ClassTemplateDecl>(named);
        const auto* record = pattern ? pattern->getTemplatedDecl() : dyn_cast<clang::CXXRecordDecl>(named);
        if (const auto* inner = dyn_cast<clang::NamespaceDecl>(named)) {
            names.merge(public_names_in(*inner, index));
        } else if (!record) {
            names.insert(name);
        } else if (record->isThisDeclarationADefinition() && !isa<clang::ClassTemplateSpecializationDecl>(record)) {
            add_members(*record, name, names);
        }
    }
    return names;
}

}  // namespace cu2cl::frontend
