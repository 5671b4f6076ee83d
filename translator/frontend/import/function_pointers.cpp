// OpenCL C has no pointers to functions. One becomes a number, and a call through it a choice among the functions of
// its type whose addresses the file takes. The numbers mean nothing outside the file's own device code.
#include <fmt/core.h>

#include <algorithm>

#include "frontend/import/importer.hpp"
#include "frontend/source/cuda_declarations.hpp"
#include "ir/host_pointers.hpp"
#include "ir/walk.hpp"

namespace cu2cl::frontend {
namespace {

bool reaches_function(clang::QualType type, std::set<const clang::CXXRecordDecl*>& seen) {
    type = type.getNonReferenceType();
    while (type->isPointerType() || type->isArrayType())
        type = clang::QualType(type->getPointeeOrArrayElementType(), 0);
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || !seen.insert(record).second) return type->isFunctionType();
    return llvm::any_of(record->fields(),
                        [&](const clang::FieldDecl* field) { return reaches_function(field->getType(), seen); }) ||
           llvm::any_of(record->bases(),
                        [&](const clang::CXXBaseSpecifier& base) { return reaches_function(base.getType(), seen); });
}

}  // namespace

void Importer::require_no_function_pointers(clang::QualType shared, clang::SourceLocation use) {
    std::set<const clang::CXXRecordDecl*> seen;
    if (!reaches_function(shared, seen)) return;
    refuse(use, "a pointer to a function cannot be shared with the host or another file",
           "pass a number, and choose the function with a switch");
}

Importer::Dispatch& Importer::dispatch_for(clang::QualType function_type) {
    return dispatches_[context_.getFunctionTypeWithExceptionSpec(function_type, {}).getCanonicalType().getAsString()];
}

ir::Expr Importer::function_number(const clang::FunctionDecl& declaration, clang::SourceLocation use) {
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&declaration);
    if (method && method->isLambdaStaticInvoker())
        refuse(use, "a lambda cannot become a pointer to a function", "pass the lambda itself");
    if (index_.owner(declaration.getLocation()) != Owner::User || is_kernel(declaration)) {
        refuse(use, fmt::format("'{}' has no address in OpenCL C", declaration.getNameAsString()),
               "wrap it in a __device__ function");
    }
    ir::Function* target = function(declaration, use);
    auto& choices = dispatch_for(declaration.getType()).choices;
    const auto known = std::ranges::find(choices, target, [](const auto& choice) { return choice.first; });
    if (known != choices.end()) return known->second;
    const ir::Expr number = ir::integer(static_cast<std::int64_t>(choices.size()) + 1, ir::host_address_scalar());
    return choices.emplace_back(target, named_constant("FUNCTION_" + target->name, number, {})).second;
}

ir::Expr Importer::indirect_call(const clang::CallExpr& expr) {
    const clang::SourceLocation where = expr.getExprLoc();
    const clang::QualType pointer = expr.getCallee()->getType();
    const auto* prototype =
        pointer->isPointerType() ? pointer->getPointeeType()->getAs<clang::FunctionProtoType>() : nullptr;
    if (!prototype || prototype->isVariadic())
        refuse(where, "OpenCL C has no pointers to members or variadic functions");

    std::vector<ir::Expr> values{value(*expr.getCallee())};
    std::vector<ir::Variable*> parameters{module_.add_variable("function", values[0].type)};
    for (const auto [parameter, argument] : llvm::zip(prototype->param_types(), expr.arguments())) {
        values.push_back(is_passed_by_address(parameter) ? ir::address_of(place(*argument)) : value(*argument));
        const ir::TypeRef own = ir::unqualified(type(parameter, where));
        parameters.push_back(
            module_.add_variable("argument", needs_destruction(parameter) ? ir::pointer_to(own) : own));
    }
    ir::Function*& chooser = dispatch_for(pointer->getPointeeType()).chooser;
    if (!chooser) {
        chooser = module_.add_function("call_function", ir::unqualified(type(prototype->getReturnType(), where)));
        chooser->where = locate(where);
        chooser->parameters = std::move(parameters);
    }
    ir::Expr result = ir::call(chooser, std::move(values));
    return prototype->getReturnType()->isReferenceType() ? ir::deref(std::move(result)) : result;
}

void Importer::finish_dispatches() {
    for (auto& [key, dispatch] : dispatches_) {
        ir::Function* chooser = dispatch.chooser;
        if (!chooser) continue;
        const auto leaving = [&](std::optional<ir::Expr> result) -> ir::Block {
            if (!chooser->result->is_void()) return {ir::make(ir::Stmt::Kind::Return, std::move(result))};
            return {ir::statement(*std::move(result)), ir::make(ir::Stmt::Kind::Return)};
        };
        std::vector<ir::Expr> values;
        for (ir::Variable* parameter : llvm::drop_begin(chooser->parameters))
            values.push_back(ir::reference(parameter));
        for (const auto& [target, number] : dispatch.choices) {
            if (std::ranges::count(ir::call_tree(target), chooser) > 0) {
                throw Refusal(chooser->where,
                              fmt::format("'{}' may call itself through this pointer, which OpenCL C does not allow",
                                          target->name),
                              leave_in_cuda);
            }
            chooser->body.push_back(
                ir::if_then(ir::binary(ir::Op::Equal, ir::reference(chooser->parameters[0]), number),
                            leaving(ir::call(target, values))));
        }
        chooser->body.push_back(
            ir::statement(ir::call_builtin("cu2cl_trap", ir::void_type(), {ir::decay(ir::reference(module_.log()))})));
        if (!chooser->result->is_void()) ir::append(chooser->body, leaving(ir::zero(chooser->result)));
    }
}

}  // namespace cu2cl::frontend
