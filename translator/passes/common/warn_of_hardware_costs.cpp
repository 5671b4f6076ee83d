#include <algorithm>

#include "analysis/exact_values.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;

bool is_promoted_float(const Expr& expr) {
    return expr.is(Expr::Kind::Cast) && expr.type->is(ir::Scalar::Double) && expr[0].type->is(ir::Scalar::Float) &&
           !ir::is_constant_expression(expr[0]);
}

/// The same for what OpenCL C lacks of C++.
Diagnostic cost_of_construct(const Expr& expr) {
    if (expr.callee && !expr.callee->chooses.empty()) {
        return {expr.where,
                "a virtual call, or one through a pointer, holds the logic of every function that it may reach",
                "where the function is known, call it by name or pass it as a template argument"};
    }
    switch (expr.builtin ? expr.builtin->id : builtins::Id::Other) {
    case builtins::Id::StackFrames:
        return {expr.where, "a recursion takes on-chip memory for its stack, and its jumps are not pipelined",
                "write it as a loop"};
    case builtins::Id::Allocate:
    case builtins::Id::Free:
        return {expr.where, "the heap is searched with atomic operations on global memory, which stall the pipeline",
                "allocate the memory on the host, or use an array of the largest size"};
    case builtins::Id::BeginChild:
        return {expr.where, "a kernel's launches wait until it ends, and the host then reads and starts each",
                "launch them from the host, or call their code"};
    case builtins::Id::Int128:
        return {expr.where, "a 128-bit product takes three 64-bit multipliers, and a quotient several dividers",
                "use __umul64hi, and multiply by a reciprocal"};
    default: return {};
    }
}

/// The cause is empty if this expression is cheap in hardware.
Diagnostic hardware_cost(const Expr& expr, const analysis::Definitions& definitions) {
    const bool widens_its_target = expr.is(Expr::Kind::Assign) && expr.op != ir::Op::None &&
                                   expr[0].type->is(ir::Scalar::Float) && expr[1].type->is(ir::Scalar::Double);
    // The host converts the floats of printf.
    if (widens_its_target || (!expr.is(Expr::Kind::Log) && std::ranges::any_of(expr.operands, is_promoted_float))) {
        return {expr.where, "this float expression is computed in double, which takes several times the FPGA's logic",
                "if float will do, write literals as 0.5f and call powf, sqrtf and the like"};
    }
    const bool divides = expr.op == ir::Op::Divide || expr.op == ir::Op::Remainder;
    if (divides && expr.type->is_integer() && !ir::is_constant_expression(expr[1]) &&
        !analysis::exact_value(expr[1], definitions)) {
        return {expr.where, "integer division by a variable is large and slow on an FPGA",
                "divide by a constant, or count in nested loops"};
    }
    if (expr.builtin && expr.builtin->effect == builtins::Effect::Atomic) {
        return {expr.where, "an atomic operation is large on an FPGA, and stalls its pipeline",
                "in a single work-item, gather the result in a private variable and store it once"};
    }
    return cost_of_construct(expr);
}

}  // namespace

void warn_of_hardware_costs(const ir::Module& module, Report& report) {
    for (const ir::Function* function : ir::reachable_functions(module)) {
        const analysis::Definitions definitions(function->body);
        ir::for_each_expr(function->body, [&](const Expr& expr) {
            const Diagnostic cost = hardware_cost(expr, definitions);
            if (cost.cause.empty() || !cost.where.file) return;
            const auto is_same = [&](const Diagnostic& other) {
                return other.cause == cost.cause && other.where.file == cost.where.file &&
                       other.where.line() == cost.where.line();
            };
            if (std::ranges::none_of(report.warnings, is_same)) report.warnings.push_back(cost);
        });
    }
}

}  // namespace cu2cl::passes
