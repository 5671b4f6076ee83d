// Takes from an image's declarations what Intel's attributes say, and compiles the rest.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclGroup.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/LLVMContext.h>

#include <filesystem>

#include "base/errors.hpp"
#include "frontend/hardware/compiled_image.hpp"
#include "frontend/opencl/reading.hpp"

namespace cu2cl::frontend {
namespace {

/// What Intel's compiler gives a __local argument without local_mem_size.
constexpr std::uint64_t default_argument_bytes = 16384;

unsigned line_in(const clang::Decl& declaration, clang::SourceLocation where) {
    return declaration.getASTContext().getSourceManager().getExpansionLineNumber(where);
}

OnChipMemory memory_of(const clang::VarDecl& variable, OnChipMemory::Kind kind, std::uint64_t bits) {
    return {kind, variable.getNameAsString(), line_in(variable, variable.getLocation()), bits};
}

KernelHardware declared_hardware(const clang::FunctionDecl& function) {
    using enum OnChipMemory::Kind;
    KernelHardware kernel;
    kernel.name = function.getNameAsString();
    kernel.first_line = line_in(function, function.getLocation());
    kernel.last_line = line_in(function, function.getEndLoc());
    kernel.is_autorun = intel_attribute(function, "autorun").has_value();
    kernel.vector_width = intel_attribute(function, "num_simd_work_items").value_or(1);
    kernel.compute_units = intel_attribute(function, "num_compute_units").value_or(1);
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        const clang::QualType type = parameter->getType();
        if (!type->isPointerType() || type->getPointeeType().getAddressSpace() != clang::LangAS::opencl_local) continue;
        const std::optional<std::uint64_t> bytes = intel_attribute(*parameter, "local_mem_size");
        kernel.memories.push_back(
            memory_of(*parameter, bytes ? LocalArgument : UnsizedArgument, 8 * bytes.value_or(default_argument_bytes)));
    }
    return kernel;
}

void note_declaration(clang::Decl& declaration, ImageHardware& image) {
    const clang::ASTContext& context = declaration.getASTContext();
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
        variable && intel_attribute(*variable, "channel")) {
        const std::uint64_t depth = intel_attribute(*variable, "depth").value_or(0);
        image.channels.push_back(
            memory_of(*variable, OnChipMemory::Kind::Channel, depth * context.getTypeSize(variable->getType())));
    }
    if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
        if (function->hasAttr<clang::DeviceKernelAttr>() && function->doesThisDeclarationHaveABody())
            image.kernels.push_back(declared_hardware(*function));
        // In C99, a function that is only `inline` would get no code.
        function->setInlineSpecified(false);
        for (clang::ParmVarDecl* parameter : function->parameters()) parameter->dropAttr<clang::AnnotateAttr>();
    }
    declaration.dropAttr<clang::AnnotateAttr>();
}

}  // namespace

ImageHardware hardware_of(const std::string& name, const std::string& source) {
    ImageHardware image;
    const auto compile = [&](clang::CompilerInstance& compiler) {
        clang::ASTContext& context = compiler.getASTContext();
        llvm::LLVMContext owner;
        const std::unique_ptr<clang::CodeGenerator> generator = clang::CreateLLVMCodeGen(compiler, name, owner);
        generator->Initialize(context);
        const auto all = context.getTranslationUnitDecl()->decls();
        const std::vector<clang::Decl*> declarations(all.begin(), all.end());
        for (clang::Decl* declaration : declarations) note_declaration(*declaration, image);
        for (clang::Decl* declaration : declarations) generator->HandleTopLevelDecl(clang::DeclGroupRef(declaration));
        generator->HandleTranslationUnit(context);
        if (generator->GetModule() == nullptr) throw UsageError("Clang cannot compile " + name);
        examine_kernels(*generator->GetModule(), image.kernels);
    };
    // Without -O1, nothing marks where a variable's life begins, nor the loops that have no pragma.
    const std::string folder = std::filesystem::absolute(name).parent_path();
    read_opencl(name, source, {"-O1", "-g", "-fno-unroll-loops", "-fno-discard-value-names", "-I" + folder}, compile);
    return image;
}

}  // namespace cu2cl::frontend
