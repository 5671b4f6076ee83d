// A pointer to a function becomes its number, and a call through one goes to a chooser; see ir/choices.hpp.
#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Lexer.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "format/runtime_variables.hpp"
#include "frontend/import/importer.hpp"
#include "frontend/source/cuda_declarations.hpp"
#include "frontend/source/host_names.hpp"

namespace cu2cl::frontend {
namespace {

bool reaches_function(clang::QualType type, std::set<const clang::CXXRecordDecl*>& seen) {
    type = type.getNonReferenceType();
    while (type->isPointerType() || type->isArrayType())
        type = clang::QualType(type->getPointeeOrArrayElementType(), 0);
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || !seen.insert(record).second) return type->isFunctionType();
    return record->isDynamicClass() ||
           llvm::any_of(record->fields(),
                        [&](const clang::FieldDecl* field) { return reaches_function(field->getType(), seen); }) ||
           llvm::any_of(record->bases(),
                        [&](const clang::CXXBaseSpecifier& base) { return reaches_function(base.getType(), seen); });
}

/// The operator() that the function of a lambda without captures stands for.
const clang::CXXMethodDecl& operator_behind(const clang::CXXMethodDecl& invoker) {
    const clang::CXXMethodDecl* call = invoker.getParent()->getLambdaCallOperator();
    const clang::TemplateArgumentList* arguments = invoker.getTemplateSpecializationArgs();
    if (!arguments) return *call;
    void* position = nullptr;
    return *llvm::cast<clang::CXXMethodDecl>(
        call->getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(), position));
}

}  // namespace

void Importer::require_not_shared_with_cuda(clang::QualType shared, clang::SourceLocation use) {
    std::set<const clang::CXXRecordDecl*> seen;
    if (!is_hybrid || !reaches_function(shared, seen)) return;
    refuse(use, "CUDA and OpenCL cannot share a pointer to a function, or an object with virtual functions",
           "port the whole program, or leave this kernel out of --only");
}

std::string Importer::identity_of(const clang::NamedDecl& declaration) {
    const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
    if (declaration.isExternallyVisible() && !declaration.getParentFunctionOrMethod() &&
        !clang::isLambdaCallOperator(function)) {
        return function ? linkage_key(*function) : host_name_of(declaration);
    }
    // Another file, or another function, may have its own of that name.
    const clang::SourceManager& manager = index_.manager();
    const std::filesystem::path file = manager.getFilename(manager.getLocForStartOfFile(manager.getMainFileID())).str();
    const llvm::StringRef text = clang::Lexer::getSourceText(manager.getExpansionRange(declaration.getSourceRange()),
                                                             manager, context_.getLangOpts());
    const std::string own = fmt::format("{} {} {}", name_of(declaration), file.filename().string(), text.str());
    std::vector<const clang::Decl*>& namesakes = namesakes_[own];
    if (std::ranges::count(namesakes, declaration.getCanonicalDecl()) == 0)
        namesakes.push_back(declaration.getCanonicalDecl());
    return fmt::format("{} {}", own, std::ranges::find(namesakes, declaration.getCanonicalDecl()) - namesakes.begin());
}

std::string Importer::choice_key(clang::QualType function_type) const {
    return context_.getFunctionTypeWithExceptionSpec(function_type, {}).getCanonicalType().getAsString();
}

void Importer::add_choice(const std::string& key, const ir::Choice& choice, clang::SourceLocation use) {
    std::vector<ir::Choice>& choices = linkage.choices[key];
    const auto known = std::ranges::find(choices, choice.number, &ir::Choice::number);
    if (known == choices.end()) return choices.push_back(choice);
    if (known->name == choice.name) return;
    refuse(use, fmt::format("{} and {} get the same number", known->name, choice.name), "rename one of the two");
}

ir::Function* Importer::lambda_as_function(const clang::CXXMethodDecl& call, clang::SourceLocation use) {
    ir::Function* target = function(call, use);
    return generated(&call, target->name + "_function", target->result, use, [&](ir::Function& own) {
        ir::Variable* closure = module_.add_variable("closure", ir::unqualified(target->parameters[0]->type->element));
        std::vector<ir::Expr> values{ir::address_of(ir::reference(closure))};
        for (const ir::Variable* parameter : llvm::drop_begin(target->parameters))
            values.push_back(add_parameter(parameter->name, parameter->type));
        own.body = {ir::declare(closure), returned(ir::call(target, std::move(values)))};
    });
}

ir::Expr Importer::function_number(const clang::FunctionDecl& declaration, clang::SourceLocation use) {
    if (is_kernel(declaration)) return kernel_number(declaration, use);
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&declaration);
    const bool is_lambda = method && method->isLambdaStaticInvoker();
    const clang::FunctionDecl& named = is_lambda ? operator_behind(*method) : declaration;
    const bool has_own_code = index_.owner(named.getLocation()) == Owner::User &&
                              (named.isDefined() || !index_.is_stand_in(named.getLocation()));
    if (!has_own_code) {
        refuse(use, fmt::format("'{}' has no address in OpenCL C", named.getNameAsString()),
               "call it in a __device__ function of your own, and point to that");
    }
    ir::Function* target =
        is_lambda ? lambda_as_function(llvm::cast<clang::CXXMethodDecl>(named), use) : function(named, use);
    const ir::Choice choice{"FUNCTION_" + target->name, format::number_for(identity_of(named)), target};
    add_choice(choice_key(declaration.getType()), choice, use);
    return ir::named_number(module_, choice.name, choice.number);
}

std::vector<ir::Expr> Importer::arguments(const clang::FunctionProtoType& prototype,
                                          llvm::ArrayRef<const clang::Expr*> written) {
    std::vector<ir::Expr> values;
    for (const auto [parameter, argument] : llvm::zip(prototype.param_types(), written))
        values.push_back(is_passed_by_address(parameter) ? ir::address_of(place(*argument)) : value(*argument));
    return values;
}

ir::TypeRef Importer::parameter_type(clang::QualType parameter, clang::SourceLocation use) {
    const ir::TypeRef own = ir::unqualified(type(parameter, use));
    return needs_destruction(parameter) ? ir::pointer_to(own) : own;
}

ir::Expr Importer::indirect_call(const clang::CallExpr& expr) {
    const clang::SourceLocation where = expr.getExprLoc();
    const clang::QualType pointer = expr.getCallee()->getType();
    const auto* prototype =
        pointer->isPointerType() ? pointer->getPointeeType()->getAs<clang::FunctionProtoType>() : nullptr;
    if (!prototype || prototype->isVariadic()) {
        refuse(where, "OpenCL C has no pointers to members or variadic functions",
               "point to a function or a lambda that makes this call");
    }

    std::vector<ir::Expr> values{value(*expr.getCallee())};
    std::ranges::move(arguments(*prototype, {expr.getArgs(), expr.getNumArgs()}), std::back_inserter(values));
    const std::string key = choice_key(pointer->getPointeeType());
    if (!choosers_.contains(key)) {
        ir::Function* made =
            module_.add_function("call_function", ir::unqualified(type(prototype->getReturnType(), where)));
        made->where = locate(where);
        made->chooses = key;
        made->parameters.push_back(module_.add_variable("function", ir::unqualified(values[0].type)));
        for (const clang::QualType parameter : prototype->param_types())
            made->parameters.push_back(module_.add_variable("argument", parameter_type(parameter, where)));
        choosers_[key].function = made;
    }
    ir::Expr result = ir::call(choosers_.at(key).function, std::move(values));
    result.where = locate(where);
    return is_object_reference(prototype->getReturnType()) ? ir::deref(std::move(result)) : result;
}

}  // namespace cu2cl::frontend
