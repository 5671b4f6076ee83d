#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "builtins/table.hpp"
#include "emit/opencl.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "targets/targets.hpp"

namespace cu2cl::targets {
namespace {

using ir::Expr;

std::uint64_t argument_bytes(const ir::Kernel& kernel) {
    std::uint64_t bytes = 0;
    for (const ir::Variable* parameter : kernel.entry->parameters) bytes += size_of(*parameter->type);
    return bytes;
}

/// The private variables along the deepest chain of calls. A compiler keeps some in registers, and adds frames.
std::uint64_t stack_bytes(const ir::Kernel& kernel) {
    std::map<const ir::Function*, std::uint64_t> depths;
    for (const ir::Function* function : ir::call_tree(kernel.entry)) {
        std::uint64_t& depth = depths[function];
        ir::for_each_expr(function->body, [&](const Expr& expr) {
            if (expr.callee) depth = std::max(depth, depths.at(expr.callee));
        });
        for (const ir::Variable* variable : ir::variables_of(*function)) {
            if (variable->storage == ir::Storage::Automatic) depth += size_of(*variable->type);
        }
    }
    return depths.at(kernel.entry);
}

/// Empty if the target can run it.
std::string missing_need(const ir::Module& module, const ir::Kernel& kernel, const Target& target) {
    if (target.argument_bytes != 0 && argument_bytes(kernel) > target.argument_bytes) {
        return fmt::format("needs {} bytes of arguments, and {} has {}", argument_bytes(kernel), target.name,
                           target.argument_bytes);
    }
    if (!target.has_int64_atomics && std::ranges::count(emit::needs_of(module, kernel), "int64_atomics") > 0) {
        return fmt::format("needs 64-bit atomics, and {} has none", target.name);
    }
    return {};
}

bool is_promoted_float(const Expr& expr) {
    return expr.is(Expr::Kind::Cast) && expr.type->is(ir::Scalar::Double) && expr[0].type->is(ir::Scalar::Float) &&
           !ir::is_constant_expression(expr[0]);
}

/// The cause is empty if this expression is cheap in hardware.
Diagnostic hardware_cost(const Expr& expr) {
    const bool widens_its_target = expr.is(Expr::Kind::Assign) && expr.op != ir::Op::None &&
                                   expr[0].type->is(ir::Scalar::Float) && expr[1].type->is(ir::Scalar::Double);
    // The host converts the floats of printf.
    if (widens_its_target || (!expr.is(Expr::Kind::Log) && std::ranges::any_of(expr.operands, is_promoted_float))) {
        return {expr.where, "this float expression is computed in double, which takes several times the FPGA's logic",
                "if float will do, write literals as 0.5f and call powf, sqrtf and the like"};
    }
    const bool divides = expr.op == ir::Op::Divide || expr.op == ir::Op::Remainder;
    if (divides && expr.type->is_integer() && !ir::is_constant_expression(expr[1])) {
        return {expr.where, "integer division by a variable is large and slow on an FPGA",
                "divide by a constant, or count in nested loops"};
    }
    if (expr.builtin && expr.builtin->effect == builtins::Effect::Atomic) {
        return {expr.where, "an atomic operation is large on an FPGA, and stalls its pipeline",
                "in a single work-item, gather the result in a private variable and store it once"};
    }
    return {};
}

void warn_of_hardware_costs(const ir::Module& module, Diagnostics& warnings) {
    for (const ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, [&](const Expr& expr) {
            const Diagnostic cost = hardware_cost(expr);
            if (cost.cause.empty() || !cost.where.file) return;
            const auto is_same = [&](const Diagnostic& other) {
                return other.cause == cost.cause && other.where.file == cost.where.file &&
                       other.where.line() == cost.where.line();
            };
            if (std::ranges::none_of(warnings, is_same)) warnings.push_back(cost);
        });
    }
}

}  // namespace

void check_limits(ir::Module& module, const Target& target, Diagnostics& warnings) {
    std::erase_if(module.kernels, [&](const ir::Kernel& kernel) {
        const auto warn = [&](const std::string& cause, const std::string& way_out) {
            warnings.push_back({kernel.body->where, fmt::format("kernel {} {}", kernel.name, cause), way_out});
        };
        const std::string missing = missing_need(module, kernel, target);
        if (!missing.empty()) {
            warn(missing, fmt::format("it is left out of the {} form; route it to another device", target.name));
        } else if (target.stack_bytes != 0 && stack_bytes(kernel) > target.stack_bytes) {
            warn(fmt::format("has {} bytes of private variables, and the stack of {} has {}", stack_bytes(kernel),
                             target.name, target.stack_bytes),
                 "move large arrays to shared or global memory");
        }
        return !missing.empty();
    });
    if (target.is_fpga) warn_of_hardware_costs(module, warnings);
}

}  // namespace cu2cl::targets
