#include "frontend/source/host_names.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

#include <algorithm>

#include "base/text.hpp"

namespace cu2cl::frontend {
namespace {

using clang::TemplateArgument;
using llvm::dyn_cast;
using Arguments = llvm::ArrayRef<TemplateArgument>;
using Tags = std::vector<const clang::TagDecl*>;

clang::PrintingPolicy policy_for(const clang::ASTContext& context) {
    clang::PrintingPolicy policy = context.getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    policy.FullyQualifiedName = true;
    policy.SuppressTagKeyword = true;
    policy.PrintAsCanonical = true;
    policy.AlwaysIncludeTypeForTemplateArgument = true;
    return policy;
}

/// Clang does not follow the policy for the functions, variables and templates among template arguments.
std::string without_unnamed_scopes(std::string name) {
    return replace_all(std::move(name), "(anonymous namespace)::", "");
}

Arguments arguments_of(const clang::Decl* declaration) {
    if (const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(declaration)) {
        return instance->getTemplateArgs().asArray();
    }
    const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
    const clang::TemplateArgumentList* list = function ? function->getTemplateSpecializationArgs() : nullptr;
    return list ? list->asArray() : Arguments();
}

void add_tags(Arguments arguments, Tags& tags);

void add_tags(clang::QualType type, Tags& tags) {
    type = type.getNonReferenceType();
    while (type->isPointerType() || type->isArrayType())
        type = clang::QualType(type->getPointeeOrArrayElementType(), 0);
    const clang::TagDecl* tag = type->getAsTagDecl();
    if (!tag || std::ranges::count(tags, tag) > 0) return;
    tags.push_back(tag);
    for (const clang::DeclContext* scope = tag; scope; scope = scope->getParent()) {
        add_tags(arguments_of(llvm::cast<clang::Decl>(scope)), tags);
    }
    if (!is_closure(tag)) return;
    for (const clang::FieldDecl* capture : llvm::cast<clang::RecordDecl>(tag)->fields())
        add_tags(capture->getType(), tags);
}

void add_tags(Arguments arguments, Tags& tags) {
    for (const TemplateArgument& argument : arguments) {
        if (argument.getKind() == TemplateArgument::Pack) add_tags(argument.pack_elements(), tags);
        if (argument.getKind() == TemplateArgument::Type) add_tags(argument.getAsType(), tags);
    }
}

/// Clang prints such an argument, `&scale<2>`, without its own arguments.
bool is_function_instance(const TemplateArgument& argument) {
    if (argument.getKind() == TemplateArgument::Pack)
        return std::ranges::any_of(argument.pack_elements(), is_function_instance);
    return argument.getKind() == TemplateArgument::Declaration && !arguments_of(argument.getAsDecl()).empty();
}

bool takes_function_instance(const clang::Decl* declaration) {
    return std::ranges::any_of(arguments_of(declaration), is_function_instance);
}

/// With `as_types`, a value is wrapped in a type.
void add_spellings(Arguments arguments, bool as_types, const clang::ASTContext& context,
                   std::vector<std::string>& out) {
    for (const TemplateArgument& argument : arguments) {
        if (argument.getKind() == TemplateArgument::Pack) {
            add_spellings(argument.pack_elements(), as_types, context, out);
        } else if (argument.getKind() == TemplateArgument::Type) {
            out.push_back(host_name_of(argument.getAsType(), context));
        } else {
            std::string text;
            llvm::raw_string_ostream stream(text);
            argument.print(policy_for(context), stream, true);
            text = is_function_instance(argument) ? "&" + host_name_of(*argument.getAsDecl())
                                                  : without_unnamed_scopes(text);
            out.push_back(as_types ? "cu2cl::Value<" + text + ">" : text);
        }
    }
}

/// The line and the column, as in 12005.
std::string place_of(const clang::Decl& declaration) {
    const clang::FunctionDecl* function = declaration.getAsFunction();
    const clang::Decl* pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
    const clang::SourceLocation where = (pattern ? pattern : &declaration)->getLocation();
    const clang::SourceManager& manager = declaration.getASTContext().getSourceManager();
    const clang::SourceLocation spelt = manager.getFileLoc(where);
    return std::to_string(manager.getSpellingLineNumber(spelt) * 1000UL +
                          manager.getSpellingColumnNumber(spelt) % 1000);
}

/// The instances that tell one closure or kernel from the others of its place: functions, then at most one class.
std::vector<const clang::NamedDecl*> enclosing_instances(const clang::Decl& declaration) {
    std::vector<const clang::NamedDecl*> instances;
    for (const auto* scope = llvm::cast<clang::DeclContext>(&declaration); scope; scope = scope->getParent()) {
        const auto* function = dyn_cast<clang::FunctionDecl>(scope);
        if (function && function->getPrimaryTemplate() && function->isTemplateInstantiation())
            instances.push_back(function);
        const auto* record = dyn_cast<clang::CXXRecordDecl>(scope);
        if (!record || record->isLocalClass() || record->isLambda()) continue;
        if (record->getTemplateInstantiationPattern()) instances.push_back(record);
        break;
    }
    return instances;
}

std::string tag_with(const clang::Decl& declaration, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), place_of(declaration));
    return (declaration.getAsFunction() ? "cu2cl::Instance<" : "cu2cl::Lambda<") + join(arguments, ", ") + ">";
}

std::string tag_of(const clang::Decl& declaration) {
    const clang::ASTContext& context = declaration.getASTContext();
    std::vector<std::string> arguments;
    for (const clang::NamedDecl* instance : enclosing_instances(declaration)) {
        if (const auto* record = dyn_cast<clang::CXXRecordDecl>(instance)) {
            arguments.push_back(host_name_of(context.getCanonicalTagType(record), context));
        } else {
            add_spellings(arguments_of(instance), true, context, arguments);
        }
    }
    return tag_with(declaration, std::move(arguments));
}

}  // namespace

bool is_closure(const clang::TagDecl* tag) {
    const auto* record = dyn_cast<clang::CXXRecordDecl>(tag);
    return record && record->isLambda();
}

Tags tags_in(clang::QualType type) {
    Tags tags;
    add_tags(type, tags);
    return tags;
}

Tags tags_in(const clang::FunctionDecl& instance) {
    Tags tags;
    add_tags(arguments_of(&instance), tags);
    return tags;
}

bool takes_lambda(const clang::FunctionDecl& kernel) { return std::ranges::any_of(tags_in(kernel), is_closure); }

std::optional<std::string> own_tag_of(const clang::Decl& instance) {
    std::vector<std::string> arguments;
    for (const clang::NamedDecl* enclosing : enclosing_instances(instance)) {
        const clang::FunctionDecl* function = enclosing->getAsFunction();
        if (!function) {
            arguments.push_back(enclosing->getNameAsString());
            continue;
        }
        const clang::FunctionTemplateDecl* pattern =
            function->getTemplateInstantiationPattern()->getDescribedFunctionTemplate();
        if (!pattern) return {};
        for (const clang::NamedDecl* parameter : *pattern->getTemplateParameters()) {
            const std::string name = parameter->getNameAsString();
            if (name.empty() || parameter->isImplicit() || llvm::isa<clang::TemplateTemplateParmDecl>(parameter))
                return {};
            const bool is_type = llvm::isa<clang::TemplateTypeParmDecl>(parameter);
            arguments.push_back((is_type ? name : "cu2cl::Value<" + name + ">") +
                                (parameter->isParameterPack() ? "..." : ""));
        }
    }
    return tag_with(instance, std::move(arguments));
}

std::string cuda_name_of(const clang::NamedDecl& declaration) {
    std::string name;
    llvm::raw_string_ostream out(name);
    declaration.printQualifiedName(out, policy_for(declaration.getASTContext()));
    return without_unnamed_scopes(name);
}

std::string host_name_of(const clang::NamedDecl& declaration) {
    const clang::FunctionDecl* function = declaration.getAsFunction();
    if (function && takes_lambda(*function)) return tag_of(*function);
    if (function &&
        (takes_function_instance(function) || std::ranges::any_of(tags_in(*function), takes_function_instance))) {
        std::vector<std::string> arguments;
        add_spellings(arguments_of(function), false, function->getASTContext(), arguments);
        return cuda_name_of(declaration) + "<" + join(arguments, ", ") + ">";
    }
    std::string name;
    llvm::raw_string_ostream out(name);
    declaration.getNameForDiagnostic(out, policy_for(declaration.getASTContext()), true);
    return without_unnamed_scopes(name);
}

std::string host_name_of(clang::QualType type, const clang::ASTContext& context) {
    type = type.getCanonicalType();
    const auto is_misprinted = [](const clang::TagDecl* tag) {
        return is_closure(tag) || takes_function_instance(tag);
    };
    if (std::ranges::none_of(tags_in(type), is_misprinted) || type->isArrayType()) {
        return replace_all(without_unnamed_scopes(type.getAsString(policy_for(context))), " *", "*");
    }
    const std::string qualifier = type.isConstQualified() ? " const" : "";
    if (type->isPointerType() || type->isReferenceType()) {
        const char* mark = type->isPointerType() ? "*" : type->isLValueReferenceType() ? "&" : "&&";
        return host_name_of(type->getPointeeType(), context) + mark + qualifier;
    }
    const clang::TagDecl* tag = type->getAsTagDecl();
    if (is_closure(tag)) return tag_of(*tag) + qualifier;

    const auto* outer = dyn_cast<clang::TagDecl>(tag->getDeclContext());
    std::string name = outer ? host_name_of(context.getCanonicalTagType(outer), context) + "::" + tag->getNameAsString()
                             : cuda_name_of(*tag);
    if (!llvm::isa<clang::ClassTemplateSpecializationDecl>(tag)) return name + qualifier;
    std::vector<std::string> arguments;
    add_spellings(arguments_of(tag), false, context, arguments);
    return name + "<" + join(arguments, ", ") + ">" + qualifier;
}

std::string signature_of(const clang::FunctionDecl& kernel) {
    std::vector<std::string> parameters;
    for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
        parameters.push_back(
            host_name_of(parameter->getType().getCanonicalType().getUnqualifiedType(), kernel.getASTContext()));
    }
    return "void(" + join(parameters, ", ") + ")";
}

}  // namespace cu2cl::frontend
