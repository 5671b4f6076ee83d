// Clang has one hook between making a declaration and comparing it with earlier ones: an attribute of our own, which
// every function gets as if by `#pragma clang attribute`.
#include "frontend/parse/nvcc_rules.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

#include <utility>

#include "frontend/source/cuda_declarations.hpp"

namespace cu2cl::frontend {
namespace {

bool is_in_system_header(const clang::Decl& declaration) {
    return declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

void write_sides(clang::FunctionDecl& function, Sides sides) {
    function.dropAttrs<clang::CUDAHostAttr, clang::CUDADeviceAttr>();
    if (sides.host) function.addAttr(clang::CUDAHostAttr::Create(function.getASTContext()));
    if (sides.device) function.addAttr(clang::CUDADeviceAttr::Create(function.getASTContext()));
}

bool is_explicit_specialization(const clang::FunctionDecl& function) {
    const unsigned lists = function.getNumTemplateParameterLists();
    return lists > 0 && function.getTemplateParameterList(lists - 1)->size() == 0;
}

clang::DeclContext::lookup_result namesakes_of(const clang::FunctionDecl& function) {
    return function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName());
}

void merge_sides(clang::Sema& sema, clang::FunctionDecl& function) {
    const bool is_first = function.isCXXClassMember() && function.getLexicalDeclContext() == function.getDeclContext();
    if (is_first || is_kernel(function)) return;
    const Sides own = written_sides(function);
    std::optional<Sides> of_templates;
    for (clang::NamedDecl* named : namesakes_of(function)) {
        clang::FunctionDecl* earlier = named->getAsFunction();
        if (!earlier || is_kernel(*earlier)) continue;
        const Sides other = written_sides(*earlier);
        if (earlier != named) of_templates = of_templates.value_or(other) == other ? other : Sides();
        // Code that is written for Clang may have one function for each side.
        const bool are_opposite = own.host != own.device && own.host == other.device && own.device == other.host;
        if (own == other || are_opposite || is_in_system_header(*earlier) ||
            sema.IsOverload(&function, earlier, false, false))
            continue;
        const Sides both{own.host || other.host, own.device || other.device};
        for (clang::FunctionDecl* each : earlier->redecls()) write_sides(*each, both);
        return write_sides(function, both);
    }
    if (own == Sides() && of_templates && is_explicit_specialization(function)) write_sides(function, *of_templates);
}

/// Also its namesakes, from which merge_sides may have taken that away.
void let_host_call(clang::Sema& sema, clang::FunctionDecl& function) {
    const auto open = [&](clang::FunctionDecl* one) {
        if (one && is_device_only(*one) && !one->hasAttr<clang::CUDAHostAttr>() && !is_in_system_header(*one))
            one->addAttr(clang::CUDAHostAttr::CreateImplicit(sema.Context));
    };
    open(&function);
    for (clang::NamedDecl* named : namesakes_of(function)) open(named->getAsFunction());
}

constexpr char merging_attribute[] = "cu2cl_merge_sides";    // NOLINT(modernize-avoid-c-arrays): template arguments
constexpr char opening_attribute[] = "cu2cl_let_host_call";  // NOLINT(modernize-avoid-c-arrays)

template <const char* Name, void (*Act)(clang::Sema&, clang::FunctionDecl&)>
struct FunctionHook : clang::ParsedAttrInfo {
    static constexpr Spelling spelling{clang::ParsedAttr::AS_GNU, Name};

    FunctionHook() { Spellings = spelling; }

    AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                     const clang::ParsedAttr& /*attribute*/) const override {
        if (!declaration->isInvalidDecl() && !is_in_system_header(*declaration))
            Act(sema, *llvm::cast<clang::FunctionDecl>(declaration));
        return AttributeApplied;
    }
};

const clang::ParsedAttrInfoRegistry::Add<FunctionHook<merging_attribute, merge_sides>> merging(merging_attribute, "");
const clang::ParsedAttrInfoRegistry::Add<FunctionHook<opening_attribute, let_host_call>> opening(opening_attribute, "");

}  // namespace

bool Leniency::grow_for(std::string_view errors, bool for_device) {
    const auto grant = [&](bool& freedom, std::string_view sign) {
        return errors.find(sign) != std::string_view::npos && !std::exchange(freedom, true);
    };
    const bool for_sides = grant(ignores_other_side, for_device ? "to __device__ function" : "to __host__ function");
    return grant(reads_templates_last, "incomplete type") || for_sides;
}

void Leniency::apply_to(clang::LangOptions& language) const {
    // All that it does to CUDA is to let device code call host functions.
    language.HIPStdPar = ignores_other_side && !language.CUDAIsDevice;
    language.DelayedTemplateParsing = reads_templates_last;
}

NvccRules::NvccRules(clang::Sema& sema, const Leniency& leniency) : sema_(sema) {
    sema.ActOnPragmaAttributeEmptyPush({}, nullptr);
    apply_to_all_functions(merging_attribute);
    if (leniency.ignores_other_side && sema.getLangOpts().CUDAIsDevice) apply_to_all_functions(opening_attribute);
}

void NvccRules::apply_to_all_functions(const char* attribute) {
    clang::ParsedAttr* made = attributes_.create(&sema_.Context.Idents.get(attribute), {}, clang::AttributeScopeInfo(),
                                                 nullptr, 0, clang::ParsedAttr::Form::GNU());
    sema_.ActOnPragmaAttributeAttribute(*made, {}, {{clang::attr::SubjectMatchRule_function, {}}});
}

void NvccRules::end_declarations() { sema_.PragmaAttributeStack.clear(); }

// A template without instances has launches and device code for the port to change too.
void NvccRules::read_remaining_templates() {
    sema_.TUScope = sema_.getCurScope();
    for (std::size_t i = 0; i < sema_.LateParsedTemplateMap.size(); ++i) {
        const auto& [function, body] = *(sema_.LateParsedTemplateMap.begin() + static_cast<std::ptrdiff_t>(i));
        if (function->isLateTemplateParsed() && !is_in_system_header(*function))
            sema_.LateTemplateParser(sema_.OpaqueParser, *body);
    }
}

}  // namespace cu2cl::frontend
