//     x = in[i];      becomes      x = ((cu2cl_count(cu2cl_counts, 4, 0), in[i]));
//
// A work-item counts in private memory, and adds to the totals when it ends. The second pair of parentheses keeps a
// cast from becoming a vector literal.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Lexer.h>
#include <fmt/core.h>

#include <set>

#include "base/errors.hpp"
#include "frontend/opencl.hpp"
#include "frontend/opencl/reading.hpp"

namespace cu2cl::frontend {
namespace {

using llvm::dyn_cast;

// Boards have no 64-bit atomics.
constexpr const char* counting_code = R"(typedef struct { ulong read, written; __global ulong* totals; } cu2cl_counter;
static ulong cu2cl_count_each(cu2cl_counter* counts, uint read, uint written, ulong times) {
    counts->read += read * times;
    counts->written += written * times;
    return times;
}
static void cu2cl_count(cu2cl_counter* counts, uint read, uint written) { cu2cl_count_each(counts, read, written, 1); }
static void cu2cl_add_count(__global ulong* total, ulong bytes) {
    volatile __global uint* halves = (volatile __global uint*)total;
    uint low = bytes, high = bytes >> 32;
    if (low != 0 && atomic_add(halves, low) + low < low) high++;
    if (high != 0) atomic_add(halves + 1, high);
}
static void cu2cl_add_counts(cu2cl_counter* counts) {
    cu2cl_add_count(counts->totals, counts->read);
    cu2cl_add_count(counts->totals + 1, counts->written);
}
)";

bool is_global(clang::QualType type) { return type.getAddressSpace() == clang::LangAS::opencl_global; }

bool lies_in_global_memory(const clang::Expr& place) {
    const clang::Expr& bare = *place.IgnoreParens();
    if (const auto* lanes = dyn_cast<clang::ExtVectorElementExpr>(&bare)) {
        const clang::Expr& base = *lanes->getBase();
        return lanes->isArrow() ? is_global(base.getType()->getPointeeType()) : lies_in_global_memory(base);
    }
    const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&bare);
    const bool is_lane = element && element->getBase()->getType()->isVectorType();
    return is_lane ? lies_in_global_memory(*element->getBase()) : bare.isLValue() && is_global(bare.getType());
}

bool takes_as_place(const clang::Expr& user, const clang::Expr& operand) {
    if (const auto* operation = dyn_cast<clang::BinaryOperator>(&user))
        return operation->isAssignmentOp() && operation->getLHS() == &operand;
    if (const auto* operation = dyn_cast<clang::UnaryOperator>(&user))
        return operation->isIncrementDecrementOp() || operation->getOpcode() == clang::UO_AddrOf;
    return user.isLValue() || operand.getType()->isArrayType() || llvm::isa<clang::UnaryExprOrTypeTraitExpr>(user);
}

unsigned lanes_of(clang::QualType type) {
    const auto* vector = type->getAs<clang::VectorType>();
    return vector ? vector->getNumElements() : 1;
}

bool is_entry(const clang::FunctionDecl& function) { return function.hasAttr<clang::DeviceKernelAttr>(); }

class TrafficCounter : public clang::DynamicRecursiveASTVisitor {
public:
    explicit TrafficCounter(const clang::ASTContext& context)
        : context_(context), manager_(context.getSourceManager()) {}

    std::string applied_to(const std::string& source) {
        if (!problem_.empty()) throw UsageError("the traffic of " + problem_ + " cannot be counted");
        std::string text = counting_code;
        unsigned copied = 0;
        for (const auto& [place, edit] : edits_) {
            text.append(source, copied, place.first - copied).append(edit.text);
            copied = place.first + edit.replaced;
        }
        return text.append(source, copied);
    }

    bool TraverseFunctionDecl(clang::FunctionDecl* function) override {
        const clang::FunctionDecl* definition = function->getDefinition();
        if (!definition || !manager_.isInMainFile(function->getLocation())) return true;
        const bool has_totals = is_entry(*definition) && !intel_attribute(*definition, "autorun");
        if (has_totals) add_parameter(*function, "__global ulong* cu2cl_traffic");
        if (!is_entry(*definition)) add_parameter(*function, "cu2cl_counter* cu2cl_counts");
        if (function != definition) return true;

        adds_at_return_ = has_totals;
        clang::Stmt& body = *function->getBody();
        if (is_entry(*function)) {
            insert(
                offset_of(body.getBeginLoc()) + 1, Order::Between,
                fmt::format(" cu2cl_counter cu2cl_counts[1] = {{{{0, 0, {}}}}};", has_totals ? "cu2cl_traffic" : "0"));
        }
        if (has_totals) insert(offset_of(body.getEndLoc()), Order::Between, "cu2cl_add_counts(cu2cl_counts); ");
        return TraverseStmt(&body);
    }

    bool VisitReturnStmt(clang::ReturnStmt* leave) override {
        if (!adds_at_return_) return true;
        const clang::Expr* value = leave->getRetValue();
        const clang::SourceLocation last = manager_.getExpansionRange(leave->getEndLoc()).getEnd();
        insert(offset_of(last) + clang::Lexer::MeasureTokenLength(last, manager_, context_.getLangOpts()), Order::Last,
               value ? ", cu2cl_add_counts(cu2cl_counts)" : " cu2cl_add_counts(cu2cl_counts)");
        return true;
    }

    /// Clang marks most loads by a cast, but not those in a vector literal or in as_float.
    bool VisitExpr(clang::Expr* expr) override {
        for (const clang::Stmt* child : expr->children()) {
            const auto* operand = llvm::dyn_cast_or_null<clang::Expr>(child);
            if (operand && !takes_as_place(*expr, *operand)) count_access(*operand, *operand, true, false);
        }
        return true;
    }

    bool VisitBinaryOperator(clang::BinaryOperator* operation) override {
        if (operation->isAssignmentOp())
            count_access(*operation, *operation->getLHS(), operation->isCompoundAssignmentOp(), true);
        return true;
    }

    bool VisitUnaryOperator(clang::UnaryOperator* operation) override {
        if (operation->isIncrementDecrementOp()) count_access(*operation, *operation->getSubExpr(), true, true);
        return true;
    }

    bool VisitCallExpr(clang::CallExpr* call) override {
        const clang::FunctionDecl* callee = call->getDirectCallee();
        const clang::FunctionDecl* definition = callee ? callee->getDefinition() : nullptr;
        if (definition) {
            insert(offset_of(call->getRParenLoc()), Order::Last,
                   fmt::format("{}cu2cl_counts{}", call->getNumArgs() == 0 ? "" : ", ",
                               is_entry(*definition) ? "->totals" : ""));
            return true;
        }
        for (unsigned i = 0; callee && i < call->getNumArgs(); ++i) {
            const clang::QualType type = call->getArg(i)->getType();
            if (type->isPointerType() && is_global(type->getPointeeType())) count_builtin(*call, callee->getName(), i);
        }
        return true;
    }

private:
    /// Of the edits at one place.
    enum class Order { Closing, Last, Between, Opening };

    struct Edit {
        std::string text;
        unsigned replaced = 0;
    };

    unsigned offset_of(clang::SourceLocation where) const { return manager_.getFileOffset(manager_.getFileLoc(where)); }

    unsigned bytes_of(clang::QualType type) const {
        return type->isVoidType() ? 1 : static_cast<unsigned>(context_.getTypeSizeInChars(type).getQuantity());
    }

    void insert(unsigned offset, Order order, const std::string& text, unsigned replaced = 0) {
        // A macro may repeat its argument.
        if (made_.emplace(offset, text).second || order == Order::Closing || order == Order::Opening)
            edits_.emplace(std::pair(offset, order), Edit{text, replaced});
    }

    void add_parameter(const clang::FunctionDecl& function, const std::string& parameter) {
        const clang::FunctionTypeLoc type = function.getFunctionTypeLoc();
        if (!type) return void(problem_ = function.getNameAsString());
        const unsigned begin = offset_of(type.getLParenLoc()) + 1, end = offset_of(type.getRParenLoc());
        function.getNumParams() == 0 ? insert(begin, Order::Last, parameter, end - begin)
                                     : insert(end, Order::Last, ", " + parameter);
    }

    void enclose(const clang::Expr& expr, const std::string& opening) {
        // A macro such as as_float puts parentheses of its own round its argument.
        for (const clang::Expr* whole = &expr; whole;) {
            const clang::CharSourceRange range = clang::Lexer::makeFileCharRange(
                clang::CharSourceRange::getTokenRange(whole->getSourceRange()), manager_, context_.getLangOpts());
            if (range.isValid()) {
                if (!enclosed_.emplace(offset_of(range.getBegin()), offset_of(range.getEnd()), opening).second) return;
                insert(offset_of(range.getBegin()), Order::Opening, opening);
                return insert(offset_of(range.getEnd()), Order::Closing, "))");
            }
            const auto* parentheses = dyn_cast<clang::ParenExpr>(whole);
            whole = parentheses ? parentheses->getSubExpr() : nullptr;
        }
        problem_ = "an access inside a macro of OpenCL's";
    }

    void count(const clang::Expr& expr, unsigned read, unsigned written) {
        enclose(expr, fmt::format("((cu2cl_count(cu2cl_counts, {}, {}), ", read, written));
    }

    void count_access(const clang::Expr& expr, const clang::Expr& place, bool reads, bool writes) {
        if (!lies_in_global_memory(place)) return;
        const unsigned bytes = bytes_of(place.getType());
        count(expr, reads ? bytes : 0, writes ? bytes : 0);
    }

    /// The argument at `position` points to global memory.
    void count_builtin(const clang::CallExpr& call, llvm::StringRef name, unsigned position) {
        static const std::set<llvm::StringRef> with_second_result{"fract", "frexp",  "lgamma_r",
                                                                  "modf",  "remquo", "sincos"};
        const unsigned bytes = bytes_of(call.getArg(position)->getType()->getPointeeType());
        const bool is_shared = name.starts_with("async_work_group");
        if (name.starts_with("vload")) {
            count(call, bytes * lanes_of(call.getType()), 0);
        } else if (name.starts_with("vstore")) {
            count(call, 0, bytes * lanes_of(call.getArg(0)->getType()));
        } else if (name.starts_with("atom")) {
            count(call, bytes, bytes);
        } else if (with_second_result.contains(name)) {
            count(call, 0, bytes);
        } else if (is_shared || name.starts_with("__builtin_mem")) {
            // The whole group makes one copy.
            const std::string each = fmt::format(
                "{}{}", is_shared ? "get_local_id(0) || get_local_id(1) || get_local_id(2) ? 0 : " : "", bytes);
            enclose(*call.getArg(2), fmt::format("cu2cl_count_each(cu2cl_counts, {}, {}, (", position == 0 ? "0" : each,
                                                 position == 0 ? each : "0"));
        } else if (name != "prefetch" && name != "printf") {
            problem_ = name.str();
        }
    }

    const clang::ASTContext& context_;
    const clang::SourceManager& manager_;
    /// Of those with one key, the outer expression's comes first.
    std::multimap<std::pair<unsigned, Order>, Edit> edits_;
    std::set<std::pair<unsigned, std::string>> made_;
    std::set<std::tuple<unsigned, unsigned, std::string>> enclosed_;
    bool adds_at_return_ = false;
    std::string problem_;
};

}  // namespace

std::string with_traffic_counted(const std::string& source, const std::vector<std::string>& options) {
    std::vector<std::string> flags;
    for (const std::string& option : options) {
        const bool is_value = !flags.empty() && flags.back().size() == 2;
        if (is_value || option.starts_with("-D") || option.starts_with("-I")) flags.push_back(option);
    }
    // An access may stand in a macro, where it means something else in each use.
    const std::string plain = preprocessed_opencl(source, flags);
    std::string counting;
    read_opencl("the preprocessed program", plain, {}, [&](clang::CompilerInstance& compiler) {
        TrafficCounter counter(compiler.getASTContext());
        for (clang::Decl* declaration : compiler.getASTContext().getTranslationUnitDecl()->decls()) {
            if (auto* function = dyn_cast<clang::FunctionDecl>(declaration)) counter.TraverseFunctionDecl(function);
        }
        counting = counter.applied_to(plain);
    });
    return counting;
}

}  // namespace cu2cl::frontend
