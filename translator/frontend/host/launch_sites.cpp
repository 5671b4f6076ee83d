#include "frontend/host/launch_sites.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <fmt/core.h>

#include "base/text.hpp"
#include "frontend/source/cuda_declarations.hpp"

namespace cu2cl::frontend {
namespace {

/// Where the callee begins, in the innermost macro body, macro argument or file that also holds the `<<<`.
clang::SourceLocation callee_beside(clang::SourceLocation callee, clang::SourceLocation chevrons,
                                    const clang::SourceManager& manager) {
    clang::SourceLocation callee_use;
    clang::SourceLocation chevrons_use;
    while (manager.isMacroArgExpansion(callee, &callee_use) && manager.isMacroArgExpansion(chevrons, &chevrons_use) &&
           callee_use == chevrons_use) {
        callee = manager.getImmediateSpellingLoc(callee);
        chevrons = manager.getImmediateSpellingLoc(chevrons);
    }
    const auto outward = [&](clang::SourceLocation where) {
        return manager.getImmediateExpansionRange(where).getBegin();
    };
    for (;; chevrons = outward(chevrons)) {
        for (clang::SourceLocation candidate = callee;; candidate = outward(candidate)) {
            if (manager.getFileID(candidate) == manager.getFileID(chevrons)) return candidate;
            if (candidate.isFileID()) break;
        }
        if (chevrons.isFileID()) return {};
    }
}

bool names_one_function(const clang::DeclRefExpr& name, const clang::FunctionDecl& kernel) {
    if (name.hadMultipleCandidates()) return false;
    const clang::FunctionTemplateDecl* pattern = kernel.getPrimaryTemplate();
    return !pattern || (!pattern->getTemplateParameters()->hasParameterPack() &&
                        name.getNumTemplateArgs() == pattern->getTemplateParameters()->size());
}

/// Leaves each parameter that has its argument's type to the compiler.
std::string deduced_signature_of(const clang::CallExpr& call, const clang::FunctionDecl& kernel) {
    const clang::ASTContext& context = kernel.getASTContext();
    std::vector<std::string> parameters;
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
        const clang::QualType type = parameter->getType().getCanonicalType().getUnqualifiedType();
        const clang::Expr* argument = call.getArg(parameters.size());
        clang::QualType given = argument->IgnoreUnlessSpelledInSource()->getType();
        if (given->isArrayType()) given = context.getArrayDecayedType(given);
        const bool adds_const = given->isPointerType() &&
                                context.hasSameType(context.getPointerType(given->getPointeeType().withConst()), type);
        const bool is_same = context.hasSameUnqualifiedType(given, type);
        parameters.push_back(argument->isDefaultArgument() || (!is_same && !adds_const)
                                 ? host_name_of(type, context)
                                 : fmt::format("cu2cl::{}Argument<{}>", is_same ? "" : "Const", parameters.size()));
    }
    return "void(" + join(parameters, ", ") + ")";
}

/// Whether a launch cannot spell the kernel's signature: it holds a lambda, or a type that is declared further down.
bool has_hidden_types(const clang::FunctionDecl& kernel, clang::SourceLocation launch,
                      const clang::SourceManager& manager) {
    return llvm::any_of(kernel.parameters(), [&](const clang::ParmVarDecl* parameter) {
        return llvm::any_of(tags_in(parameter->getType()), [&](const clang::TagDecl* tag) {
            return is_closure(tag) || manager.isBeforeInTranslationUnit(manager.getSpellingLoc(launch),
                                                                        manager.getExpansionLoc(tag->getLocation()));
        });
    });
}

/// By value, since the names in a default argument need not be visible at the launch.
std::optional<std::string> default_arguments_of(const clang::CallExpr& call, const clang::ASTContext& context) {
    std::string text;
    for (unsigned i = 0; i < call.getNumArgs(); ++i) {
        const clang::Expr* argument = call.getArg(i);
        if (!argument->isDefaultArgument()) continue;
        clang::Expr::EvalResult result;
        if (!argument->EvaluateAsRValue(result, context)) return {};
        if (i > 0) text += ", ";
        if (result.Val.isFloat()) {
            text += fmt::format("{:a}", result.Val.getFloat().convertToDouble());
        } else if (result.Val.isInt() && argument->getType()->isEnumeralType()) {
            text += fmt::format("{}({})", host_name_of(*argument->getType()->getAsTagDecl()),
                                result.Val.getInt().getExtValue());
        } else if (result.Val.isInt() || (result.Val.isLValue() && result.Val.isNullPointer())) {
            text += result.Val.getAsString(context, argument->getType());
        } else {
            return {};
        }
    }
    return text;
}

}  // namespace

void note_launch(const clang::CUDAKernelCallExpr& call, SourceIndex& index, HostSites& sites, Diagnostics& refusals) {
    const clang::SourceLocation chevrons = call.getConfig()->getBeginLoc();
    const clang::SourceLocation begin = callee_beside(call.getCallee()->getBeginLoc(), chevrons, index.manager());
    const Location callee = begin.isValid() ? index.spelling(begin) : Location{};
    const Location open = index.spelling(chevrons);
    if (!callee.file || !open.file || index.owner(index.manager().getSpellingLoc(chevrons)) != Owner::User) {
        refusals.push_back({index.locate(chevrons), "this launch is not spelt in the program's own files", {}});
        return;
    }

    Launch& launch = sites.of(callee).launches[callee.offset];
    launch.callee = callee;
    launch.open = open;
    launch.close = index.spelling(call.getConfig()->getRParenLoc());
    launch.arguments_end = index.spelling(call.getRParenLoc());

    const clang::Expr* named = call.getCallee()->IgnoreParenImpCasts();
    if (llvm::isa<clang::OverloadExpr>(named) || call.isTypeDependent()) return;
    const clang::FunctionDecl* kernel = call.getDirectCallee();
    launch.kernels.insert(kernel ? cuda_name_of(*kernel) : "");
    if (!kernel) return;

    launch.signatures.insert(signature_of(*kernel));
    launch.deduced_signatures.insert(deduced_signature_of(call, *kernel));
    launch.needs_deduction |= has_hidden_types(*kernel, chevrons, index.manager());
    const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(named);
    launch.is_overloaded |= name && !names_one_function(*name, *kernel);
    if (const auto defaults = default_arguments_of(call, kernel->getASTContext())) {
        launch.default_arguments.insert(*defaults);
    } else {
        refusals.push_back({index.locate(call.getRParenLoc()), "this launch leaves out an argument that is no constant",
                            "pass the argument"});
    }
}

}  // namespace cu2cl::frontend
