// asm statements. One that has no portable form becomes a function of its own, for NVIDIA's OpenCL compiler.
#include <fmt/core.h>

#include <utility>

#include "base/checksum.hpp"
#include "base/text.hpp"
#include "frontend/import/importer.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"

namespace cu2cl::frontend {
namespace {

/// The parts of the function that holds the statement.
struct Wrapper {
    std::vector<std::string> parameters;
    std::vector<std::string> outputs;
    std::vector<std::string> inputs;
    std::vector<ir::Expr> arguments;

    std::string add_parameter(const std::string& type, ir::Expr argument) {
        const std::size_t position = arguments.size();
        parameters.push_back(fmt::format("{} x{}", type, position));
        arguments.push_back(std::move(argument));
        return fmt::format("x{}", position);
    }
};

/// Whether it may write through a pointer, even one to const.
bool may_store(const std::string& text) {
    static const std::vector<std::string> writers = split("st store atom red cp stmatrix mbarrier multimem discard");
    return llvm::any_of(words_in(text), [](const std::string& word) { return llvm::is_contained(writers, word); });
}

}  // namespace

void Importer::add_assembly(const clang::GCCAsmStmt& stmt, ir::Block& into) {
    const clang::SourceLocation where = stmt.getBeginLoc();
    const auto held = [&](ir::Expr operand) {
        const ir::Expr holder = ir::reference(module_.add_variable("operand", ir::unqualified(operand.type)));
        into.push_back(ir::declare(holder.variable, std::move(operand)));
        return holder;
    };
    std::vector<ir::Expr> operands;
    for (const clang::Expr* output : stmt.outputs()) {
        ir::Expr target = place(*output);
        operands.push_back(ir::has_side_effects(target) ? ir::deref(held(ir::address_of(std::move(target))))
                                                        : std::move(target));
    }
    for (const clang::Expr* input : stmt.inputs()) {
        ir::Expr source = value(*input);
        operands.push_back(ir::has_side_effects(source) ? held(std::move(source)) : std::move(source));
    }
    const std::string text = stmt.getAsmString();
    // `asm volatile("" ::: "memory")` keeps accesses in their places.
    if (llvm::StringRef(text).trim().empty() && stmt.getNumClobbers() > 0)
        return into.push_back(ir::statement(ir::call_builtin("__threadfence_block", ir::void_type(), {})));
    ptx::Assembly assembly{text, operands, {}};
    for (unsigned i = 0; i < stmt.getNumOutputs(); ++i) assembly.is_read.push_back(stmt.isOutputPlusConstraint(i));
    if (std::optional<ir::Block> portable = ptx::translate(assembly, module_, *scope_.function, scope_.registers)) {
        ir::for_each_expr(*portable, [&](ir::Expr& expr) { expr.where = locate(where); });
        return append(into, *std::move(portable));
    }

    if (ptx::shares_state(text, scope_.registers)) {
        refuse(where,
               "this inline PTX has no portable form, and shares a register or the carry flag with another statement",
               "join them into one asm statement, and keep that for NVIDIA's GPUs with --target nvidia");
    }
    Wrapper wrapper;
    ir::Block results;
    for (unsigned i = 0; i < operands.size(); ++i) {
        const bool is_output = i < stmt.getNumOutputs();
        const std::string constraint =
            is_output ? stmt.getOutputConstraint(i) : stmt.getInputConstraint(i - stmt.getNumOutputs());
        const ir::TypeRef own = ir::unqualified(operands[i].type);
        std::string operand;
        if (constraint == "n" || constraint == "i") {
            operand = std::to_string(
                stmt.getInputExpr(i - stmt.getNumOutputs())->EvaluateKnownConstInt(context_).getExtValue());
        } else if (own->is_pointer() && !is_output) {
            const ir::TypeRef pointee =
                ir::modified(ir::void_type(), [&](ir::Type& type) { type.is_const = !may_store(text); });
            ir::Expr address = ir::call_builtin(builtins::Id::InlinePtx, ir::scalar_type(ir::Scalar::ULong),
                                                {ir::cast(ir::pointer_to(pointee), operands[i])});
            address.where = locate(where);
            operand = wrapper.add_parameter("ulong", std::move(address));
        } else if (!own->is(ir::Type::Kind::Scalar) || constraint.find('m') != std::string::npos) {
            refuse(where, "inline PTX can only give numbers, and take numbers or pointers");
        } else if (is_output) {
            const ir::Expr holder = held(constraint.starts_with('+') ? operands[i] : ir::zero(own));
            results.push_back(ir::statement(ir::assign(operands[i], holder)));
            operand = "*" + wrapper.add_parameter(std::string(ir::name_of(own->scalar)) + "*", ir::address_of(holder));
        } else {
            operand = wrapper.add_parameter(ir::name_of(own->scalar), operands[i]);
        }
        (is_output ? wrapper.outputs : wrapper.inputs).push_back(fmt::format("\"{}\"({})", constraint, operand));
    }

    const std::string bindings = fmt::format(" : {} : {}{}", join(wrapper.outputs, ", "), join(wrapper.inputs, ", "),
                                             stmt.getNumClobbers() > 0 || stmt.isSimple() ? " : \"memory\"" : "");
    // Files that are linked must not give one name to two functions.
    const std::string name = "cu2cl_asm_" + checksum(text + bindings + join(wrapper.parameters, ",")).substr(0, 8);
    module_.snippets.push_back({name, fmt::format("void {}({}) {{\n    asm volatile({}{});\n}}", name,
                                                  wrapper.parameters.empty() ? "void" : join(wrapper.parameters, ", "),
                                                  string_literal(text), bindings)});
    ir::Expr call = ir::make(ir::Expr::Kind::Builtin, ir::void_type(), std::move(wrapper.arguments));
    const builtins::Builtin row{"asm", "", name + "($*)", builtins::Effect::Stores, "", builtins::Id::InlinePtx};
    call.builtin = module_.assembly.emplace_back(std::make_shared<builtins::Builtin>(row)).get();
    call.where = locate(where);
    into.push_back(ir::statement(std::move(call)));
    append(into, std::move(results));
}

}  // namespace cu2cl::frontend
