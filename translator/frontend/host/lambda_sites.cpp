#include "frontend/host/lambda_sites.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

#include <algorithm>

#include "base/text.hpp"
#include "frontend/source/cuda_declarations.hpp"

namespace cu2cl::frontend {
namespace {

/// The text of `range`, in the one file where both of its ends are written; a macro counts whole.
std::optional<Span> span_of(clang::SourceRange range, SourceIndex& index) {
    const clang::SourceManager& manager = index.manager();
    clang::SourceLocation last = range.getEnd();
    while (last.isMacroID()) {
        last = manager.isMacroArgExpansion(last) ? manager.getImmediateSpellingLoc(last)
                                                 : manager.getImmediateExpansionRange(last).getEnd();
    }
    const Location begin = index.locate(range.getBegin());
    const Location end = index.spelling(last);
    if (!begin.file || begin.file != end.file || end.offset < begin.offset) return {};
    return Span{begin.offset, end.offset + index.token_length(last)};
}

/// Every capture by name, in the order of Clang's fields. Compilers agree on the layout only of such a list.
std::string capture_list(const clang::LambdaExpr& lambda, SourceIndex& index) {
    std::vector<std::string> captures;
    for (const auto [capture, initializer] : llvm::zip(lambda.captures(), lambda.capture_inits())) {
        if (capture.capturesThis()) {
            captures.emplace_back(capture.getCaptureKind() == clang::LCK_StarThis ? "*this" : "this");
            continue;
        }
        const Location where = index.locate(capture.getLocation());
        if (capture.getCaptureKind() != clang::LCK_ByCopy) {
            throw Refusal(where, "a kernel cannot use a host variable that its lambda captures by reference",
                          "capture it by value");
        }
        const clang::ValueDecl* variable = capture.getCapturedVar();
        std::string text = variable->getNameAsString();
        if (lambda.isInitCapture(&capture)) {
            const auto span = span_of({capture.getLocation(), variable->getEndLoc()}, index);
            if (span) text = where.file->text.substr(span->begin, span->end - span->begin);
        }
        const auto* parameter = llvm::dyn_cast<clang::ParmVarDecl>(variable);
        const auto* function = parameter ? llvm::dyn_cast<clang::FunctionDecl>(parameter->getDeclContext()) : nullptr;
        const clang::FunctionDecl* pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
        const auto is_its_pack = [&](const clang::ParmVarDecl* one) {
            return one->isParameterPack() && one->getName() == text;
        };
        if (pattern && llvm::any_of(pattern->parameters(), is_its_pack)) text += "...";
        if (captures.empty() || captures.back() != text) captures.push_back(std::move(text));
    }
    return "[" + join(captures, ", ") + "]";
}

/// What stands in for the return statements of a body that is removed; unset if the type cannot be named here.
std::optional<std::string> trailing_result(const clang::LambdaExpr& lambda, const SourceIndex& index) {
    const clang::QualType result = lambda.getCallOperator()->getReturnType();
    if (lambda.hasExplicitResultType() || result->isVoidType()) return "";
    const bool is_visible = llvm::all_of(tags_in(result), [&](const clang::TagDecl* tag) {
        return tag->getIdentifier() && !tag->getParentFunctionOrMethod() &&
               index.manager().isBeforeInTranslationUnit(tag->getLocation(), lambda.getBeginLoc());
    });
    if (lambda.isGenericLambda() || !is_visible) return {};
    return std::string(lambda.hasExplicitParameters() ? "" : "() ") + "-> " +
           host_name_of(result, lambda.getLambdaClass()->getASTContext()) + " ";
}

void note_site(const clang::LambdaExpr& lambda, bool reaches_kernel, SourceIndex& index, HostSites& sites) {
    const bool has_intrinsics = needs_device(lambda.getBody(), index);
    const bool leaves_host = is_device_only(*lambda.getCallOperator()) || has_intrinsics;
    if (!reaches_kernel && !leaves_host) return;

    const Location where = index.locate(lambda.getBeginLoc());
    const auto whole = span_of(lambda.getSourceRange(), index);
    const auto introducer = span_of(lambda.getIntroducerRange(), index);
    const auto body = span_of(lambda.getBody()->getSourceRange(), index);
    const clang::TypeLoc parameters = lambda.getCallOperator()->getTypeSourceInfo()->getTypeLoc();
    const auto list = parameters.getAsAdjusted<clang::FunctionTypeLoc>();
    const bool hides_parameters = lambda.hasExplicitParameters() && list && introducer &&
                                  introducer->contains(index.locate(list.getLParenLoc()).offset);
    if (!whole || !introducer || !body || body->begin < introducer->end || hides_parameters) {
        throw Refusal(where, "this lambda for the device is put together by a macro",
                      "write it out, or pass a functor");
    }

    DeviceLambda& site = sites.of(where).lambdas[whole->begin];
    site.whole = *whole;
    site.introducer = *introducer;
    site.body = leaves_host ? body : std::nullopt;
    site.may_keep_body = !has_intrinsics;
    site.is_macro_argument = lambda.getEndLoc().isMacroID();
    if (lambda.getLambdaClass()->isDependentContext()) return;

    // Two results that differ keep the body.
    const std::optional<std::string> result = trailing_result(lambda, index);
    site.results.merge(result ? std::set{*result} : std::set<std::string>{"", "?"});
    if (!reaches_kernel) return;
    site.capture_lists.insert(capture_list(lambda, index));
    site.tag = own_tag_of(*lambda.getLambdaClass()).value_or("");
    if (site.tag.empty()) {
        throw Refusal(where, "a template round this lambda has a parameter that is unnamed, or is a template",
                      "name it, or pass a functor");
    }
}

}  // namespace

void note_lambda(const clang::LambdaExpr& lambda, bool reaches_kernel, SourceIndex& index, HostSites& sites,
                 Diagnostics& refusals) {
    try {
        note_site(lambda, reaches_kernel, index, sites);
    } catch (const Refusal& refusal) {
        refusals.push_back(refusal.diagnostic);
    }
}

std::string identification_of(const clang::FunctionDecl& kernel) {
    const std::optional<std::string> tag = own_tag_of(kernel);
    if (!tag || is_overloaded(kernel)) return {};
    std::vector<std::string> parameters;
    for (const clang::NamedDecl* parameter :
         *kernel.getTemplateInstantiationPattern()->getDescribedFunctionTemplate()->getTemplateParameters()) {
        parameters.push_back(parameter->getNameAsString() + (parameter->isParameterPack() ? "..." : ""));
    }
    return "cu2cl::identify<" + *tag + ", &" + kernel.getNameAsString() + "<" + join(parameters, ", ") + ">>();";
}

}  // namespace cu2cl::frontend
