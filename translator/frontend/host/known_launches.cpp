#include "frontend/host/known_launches.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>

#include "frontend/source/cuda_declarations.hpp"

namespace cu2cl::frontend {
namespace {

class LaunchReader : public clang::DynamicRecursiveASTVisitor {
public:
    LaunchReader(const clang::ASTContext& context, const SourceIndex& index) : context_(context), index_(index) {
        ShouldVisitTemplateInstantiations = true;
        // Only there is an overloaded name in braces resolved.
        ShouldVisitImplicitCode = true;
    }

    std::map<std::string, ir::KnownLaunches> known() {
        std::map<std::string, ir::KnownLaunches> all;
        for (const auto& [kernel, configurations] : launches_) {
            if (other_uses_[kernel] == 0 && !is_offered_to_other_files(*kernel))
                all[host_name_of(*kernel) + signature_of(*kernel)] = summary_of(configurations);
        }
        for (const auto& [kernel, limits] : raised_limits_) {
            std::optional<std::uint64_t>& bytes = all[host_name_of(*kernel) + signature_of(*kernel)].shared_bytes;
            if (bytes) continue;
            for (const clang::Expr* limit : limits)
                bytes = std::max<std::uint64_t>(bytes.value_or(0), number_of(*limit).value_or(largest_number));
        }
        return all;
    }

    bool TraverseDecl(clang::Decl* declaration) override {
        if (!declaration) return true;
        const bool is_users = llvm::isa<clang::TranslationUnitDecl>(declaration) ||
                              index_.owner(declaration->getLocation()) == Owner::User;
        // Its instances are visited.
        const bool is_pattern = llvm::isa<clang::FunctionDecl>(declaration) && declaration->isTemplated();
        return !is_users || is_pattern || clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    }

    bool VisitLambdaExpr(clang::LambdaExpr* lambda) override {
        if (const clang::FunctionTemplateDecl* generic = lambda->getDependentCallOperator()) {
            for (const clang::FunctionDecl* instance : generic->specializations()) TraverseStmt(instance->getBody());
        }
        return true;
    }

    bool VisitCallExpr(clang::CallExpr* call) override {
        const clang::FunctionDecl* callee = call->getDirectCallee();
        if (!callee) return true;
        if (const auto* launch = llvm::dyn_cast<clang::CUDAKernelCallExpr>(call)) {
            launches_[callee->getCanonicalDecl()].push_back(launch->getConfig());
            --other_uses_[callee->getCanonicalDecl()];
        }
        const llvm::StringRef name = callee->getIdentifier() ? callee->getName() : "";
        if (!name.starts_with("cudaFunc") && !name.starts_with("cudaOccupancy")) return true;
        for (const clang::Expr* argument : call->arguments()) {
            const auto* named = llvm::dyn_cast<clang::DeclRefExpr>(argument->IgnoreParenCasts());
            const auto* kernel = named ? llvm::dyn_cast<clang::FunctionDecl>(named->getDecl()) : nullptr;
            if (!kernel) continue;
            --other_uses_[kernel->getCanonicalDecl()];
            if (raises_shared_memory(*call)) raised_limits_[kernel->getCanonicalDecl()].push_back(call->getArg(2));
        }
        return true;
    }

    bool VisitDeclRefExpr(clang::DeclRefExpr* name) override {
        ++other_uses_[name->getDecl()->getCanonicalDecl()];
        return true;
    }

    bool VisitImplicitCastExpr(clang::ImplicitCastExpr* cast) override {
        const bool adds_const = cast->getCastKind() == clang::CK_NoOp && cast->getType().isConstQualified();
        if (cast->getCastKind() != clang::CK_LValueToRValue && !adds_const) return true;
        const clang::Expr* object = cast->getSubExpr()->IgnoreParens();
        if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(object)) object = member->getBase()->IgnoreParens();
        if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(object))
            --other_uses_[name->getDecl()->getCanonicalDecl()];
        return true;
    }

private:
    using Block = std::array<unsigned, 3>;

    static constexpr std::int64_t most_threads = 1024, largest_number = 1 << 30;

    static bool raises_shared_memory(const clang::CallExpr& call) {
        const auto* attribute =
            call.getNumArgs() == 3 ? llvm::dyn_cast<clang::DeclRefExpr>(call.getArg(1)->IgnoreParenCasts()) : nullptr;
        return attribute && attribute->getDecl()->getNameAsString() == "cudaFuncAttributeMaxDynamicSharedMemorySize";
    }

    /// A header declares it, or defines it in a way that several files may share.
    bool is_offered_to_other_files(const clang::FunctionDecl& kernel) const {
        const clang::FunctionDecl* pattern = kernel.getTemplateInstantiationPattern(false);
        const auto is_offer = [&](const clang::FunctionDecl* one) {
            const clang::SourceManager& manager = context_.getSourceManager();
            return !manager.isWrittenInMainFile(manager.getExpansionLoc(one->getLocation())) &&
                   (pattern || one->isInlined() || !one->isThisDeclarationADefinition());
        };
        return kernel.isExternallyVisible() && llvm::any_of((pattern ? pattern : &kernel)->redecls(), is_offer);
    }

    ir::KnownLaunches summary_of(const std::vector<const clang::CallExpr*>& configurations) {
        std::set<Block> blocks;
        bool knows_blocks = true;
        std::optional<std::uint64_t> bytes = 0;
        for (const clang::CallExpr* configuration : configurations) {
            const std::optional<Block> block = block_of(*configuration->getArg(1));
            knows_blocks &= block.has_value();
            // CUDA refuses any other.
            const double threads = block ? 1.0 * (*block)[0] * (*block)[1] * (*block)[2] : 0;
            if (threads >= 1 && threads <= most_threads) blocks.insert(*block);
            const std::optional<std::int64_t> shared = number_of(*configuration->getArg(2));
            bytes = bytes && shared ? std::optional(std::max<std::uint64_t>(*bytes, *shared)) : std::nullopt;
        }
        return {knows_blocks ? std::vector(blocks.begin(), blocks.end()) : std::vector<Block>(), bytes};
    }

    /// What a variable that is only ever read starts with. Each is followed once on a way: `int n = n;` is legal.
    template <class Result>
    std::optional<Result> through_variable(const clang::Expr& expr,
                                           std::optional<Result> (LaunchReader::*read)(const clang::Expr&)) {
        const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&expr);
        const auto* variable = name ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
        if (!variable || !variable->hasInit() || llvm::isa<clang::ParmVarDecl>(variable)) return {};
        const clang::QualType type = variable->getType();
        const bool is_unchanged = (variable->isLocalVarDecl() || !variable->isExternallyVisible()) &&
                                  other_uses_[variable->getCanonicalDecl()] == 0;
        if (type->isReferenceType() || type.isVolatileQualified() || (!type.isConstQualified() && !is_unchanged) ||
            !followed_.insert(variable).second) {
            return {};
        }
        const std::optional<Result> result = (this->*read)(*variable->getInit());
        followed_.erase(variable);
        return result;
    }

    std::optional<Block> block_of(const clang::Expr& whole) {
        const clang::Expr& expr = *whole.IgnoreImplicit()->IgnoreParenCasts();
        const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(&expr);
        if (!construction) return through_variable(expr, &LaunchReader::block_of);
        if (construction->getConstructor()->isCopyOrMoveConstructor()) return block_of(*construction->getArg(0));
        if (construction->getConstructor()->getParent()->getName() != "dim3" || construction->getNumArgs() != 3)
            return {};
        Block block{};
        for (unsigned axis = 0; axis < 3; ++axis) {
            const std::optional<std::int64_t> size = number_of(*construction->getArg(axis));
            if (!size) return {};
            block[axis] = static_cast<unsigned>(*size);
        }
        return block;
    }

    /// Only small ones, which mean the same in every type that is let through.
    std::optional<std::int64_t> number_of(const clang::Expr& expr) {
        const clang::QualType type = expr.getType();
        if (expr.isInstantiationDependent() || !type->isIntegralOrEnumerationType()) return {};
        clang::Expr::EvalResult result;
        std::optional<std::int64_t> number;
        if (expr.EvaluateAsInt(result, context_)) {
            number = result.Val.getInt().tryExtValue();
        } else if (context_.getTypeSize(type) >= 32) {
            number = computed(*expr.IgnoreParens());
        }
        return number && *number >= 0 && *number <= largest_number ? number : std::nullopt;
    }

    std::optional<std::int64_t> computed(const clang::Expr& expr) {
        if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(&expr)) return number_of(*cast->getSubExpr());
        if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&expr)) {
            const auto* field = llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl());
            const std::optional<Block> block = field ? block_of(*member->getBase()) : std::nullopt;
            return block ? std::optional<std::int64_t>(block->at(field->getFieldIndex())) : std::nullopt;
        }
        const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(&expr);
        if (!operation) return through_variable(expr, &LaunchReader::number_of);
        const std::optional<std::int64_t> left = number_of(*operation->getLHS());
        const std::optional<std::int64_t> right = number_of(*operation->getRHS());
        if (!left || !right) return {};
        switch (operation->getOpcode()) {
        case clang::BO_Add: return *left + *right;
        case clang::BO_Sub: return *left - *right;
        case clang::BO_Mul: return *left * *right;
        case clang::BO_Div: return *right != 0 ? std::optional(*left / *right) : std::nullopt;
        default: return {};
        }
    }

    const clang::ASTContext& context_;
    const SourceIndex& index_;
    std::map<const clang::FunctionDecl*, std::vector<const clang::CallExpr*>> launches_;
    /// The values of cudaFuncSetAttribute, which bound the launches whose own bytes are not known.
    std::map<const clang::FunctionDecl*, std::vector<const clang::Expr*>> raised_limits_;
    /// How often each is named, other than to launch a kernel, to ask about one, or to read a variable.
    std::map<const clang::Decl*, int> other_uses_;
    std::set<const clang::VarDecl*> followed_;
};

}  // namespace

std::map<std::string, ir::KnownLaunches> known_launches_in(clang::ASTContext& context, const SourceIndex& index) {
    LaunchReader reader(context, index);
    reader.TraverseDecl(context.getTranslationUnitDecl());
    return reader.known();
}

}  // namespace cu2cl::frontend
