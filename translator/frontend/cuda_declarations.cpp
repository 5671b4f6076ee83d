#include "frontend/cuda_declarations.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

#include "support/text.hpp"

namespace cu2cl::frontend {
namespace {

template <class Attribute>
bool has_written(const clang::Decl& declaration) {
    const auto* attribute = declaration.getAttr<Attribute>();
    return attribute && !attribute->isImplicit();
}

clang::PrintingPolicy policy_for(const clang::Decl& declaration) {
    clang::PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    policy.FullyQualifiedName = true;
    policy.SuppressTagKeyword = true;
    policy.PrintAsCanonical = true;
    policy.AlwaysIncludeTypeForTemplateArgument = true;
    return policy;
}

}  // namespace

bool is_kernel(const clang::FunctionDecl& function) { return function.hasAttr<clang::CUDAGlobalAttr>(); }

bool is_device_only(const clang::FunctionDecl& function) {
    return has_written<clang::CUDADeviceAttr>(function) && !has_written<clang::CUDAHostAttr>(function);
}

bool is_symbol(const clang::VarDecl& variable) {
    return !variable.hasAttr<clang::CUDASharedAttr>() &&
           (has_written<clang::CUDADeviceAttr>(variable) || has_written<clang::CUDAConstantAttr>(variable));
}

std::string cuda_name_of(const clang::NamedDecl& declaration) {
    std::string name;
    llvm::raw_string_ostream out(name);
    declaration.printQualifiedName(out, policy_for(declaration));
    return name;
}

std::string host_name_of(const clang::NamedDecl& declaration) {
    std::string name;
    llvm::raw_string_ostream out(name);
    declaration.getNameForDiagnostic(out, policy_for(declaration), true);
    return name;
}

std::string signature_of(const clang::FunctionDecl& kernel) {
    std::vector<std::string> parameters;
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
        const clang::QualType type = parameter->getType().getCanonicalType().getUnqualifiedType();
        parameters.push_back(replace_all(type.getAsString(policy_for(kernel)), " *", "*"));
    }
    return "void(" + join(parameters, ", ") + ")";
}

}  // namespace cu2cl::frontend
