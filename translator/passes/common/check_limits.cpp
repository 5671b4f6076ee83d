#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/needs.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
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
std::string missing_need(const ir::Kernel& kernel, std::string_view target, const Limits& limits) {
    if (limits.argument_bytes != 0 && argument_bytes(kernel) > limits.argument_bytes) {
        return fmt::format("needs {} bytes of arguments, and {} has {}", argument_bytes(kernel), target,
                           limits.argument_bytes);
    }
    if (!limits.has_int64_atomics && analysis::needs_of(kernel).int64_atomics)
        return fmt::format("needs 64-bit atomics, and {} has none", target);
    return {};
}

}  // namespace

void check_limits(ir::Module& module, std::string_view target, const Limits& limits, Report& report) {
    std::erase_if(module.kernels, [&](const ir::Kernel& kernel) {
        const std::string missing = missing_need(kernel, target, limits);
        if (!missing.empty()) {
            report.left_out.push_back({kernel.name, kernel.body->where, missing});
        } else if (limits.stack_bytes != 0 && stack_bytes(kernel) > limits.stack_bytes) {
            report.warnings.push_back(
                {kernel.body->where,
                 fmt::format("kernel {} has {} bytes of private variables, and the stack of {} has {}", kernel.name,
                             stack_bytes(kernel), target, limits.stack_bytes),
                 "move large arrays to shared or global memory"});
        }
        return !missing.empty();
    });
}

}  // namespace cu2cl::passes
