// What a kernel needs before its threads can become the rounds of a loop.
#include <algorithm>
#include <utility>

#include "analysis/synchronization.hpp"
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/loops/lent_addresses.hpp"
#include "passes/loops/thread_loops.hpp"
#include "passes/schedule/isolate.hpp"
#include "passes/schedule/predicator.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Query;
using ir::Variable;

Expr thread_rank() {
    Expr rank = ir::work_item(Query::LocalId, 2);
    for (int axis = 1; axis >= 0; --axis) {
        rank = ir::binary(ir::Op::Multiply, std::move(rank), ir::work_item(Query::LocalSize, axis));
        rank = ir::binary(ir::Op::Add, std::move(rank), ir::work_item(Query::LocalId, axis));
    }
    return rank;
}

/// Support code is text, so its own calls of work-item functions could not be replaced.
void pass_ids_to_support_code(Expr& call) {
    if (is(call, builtins::Id::AssertFailed)) {
        call.builtin = builtins::find(builtins::Id::AssertFailedIn, call.type);
        for (const Query query : {Query::GroupId, Query::LocalId}) {
            for (int axis = 0; axis < 3; ++axis) call.operands.push_back(ir::work_item(query, axis));
        }
    } else if (const builtins::Builtin* ranked =
                   call.builtin && call.operands.empty() ? builtins::ranked_row(call) : nullptr) {
        call.builtin = ranked;
        call.operands = {thread_rank()};
    }
}

}  // namespace

Queries queries_in(const ir::Block& body) {
    Queries queries;
    ir::for_each_expr(body, [&](const Expr& expr) {
        if (expr.is(Expr::Kind::WorkItem)) queries.emplace(expr.query, expr.integer);
    });
    return queries;
}

void pass_queries_down(ir::Module& module) {
    const std::set<const ir::Function*> scheduled = ir::scheduled_functions(module);
    std::map<const ir::Function*, Queries> needs;
    for (ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, [&](Expr& expr) {
            if (scheduled.contains(function)) pass_ids_to_support_code(expr);
            if (!expr.callee) return;
            for (const auto& [query, axis] : needs[expr.callee]) {
                expr.operands.push_back(ir::work_item(query, static_cast<int>(axis)));
            }
        });
        if (!scheduled.contains(function) || std::ranges::count(module.kernels, function, &ir::Kernel::body) > 0)
            continue;
        for (const auto& wanted : needs[function] = queries_in(function->body)) {
            Variable* parameter =
                module.add_variable(name_of(wanted.first, wanted.second), ir::scalar_type(ir::Scalar::UInt));
            function->parameters.push_back(parameter);
            ir::for_each_expr(function->body, [&](Expr& expr) {
                if (expr.is(Expr::Kind::WorkItem) && std::pair(expr.query, expr.integer) == wanted) {
                    expr = ir::reference(parameter);
                }
            });
        }
    }
}

ir::Block take_local_memory(ir::Block& body) {
    const auto is_local = [](const ir::Stmt& stmt) {
        return !stmt.declarators.empty() && stmt.declarators[0].variable->storage == ir::Storage::Shared;
    };
    ir::Block locals;
    std::ranges::copy_if(body, std::back_inserter(locals), is_local);
    std::erase_if(body, is_local);
    return locals;
}

void converge_block(ir::Module& module, ir::Kernel& kernel) {
    ir::Function& function = *kernel.body;
    analysis::Synchronization barriers(analysis::Synchronization::Scope::Block), meetings;
    if (!barriers.is_in(function.body)) return;
    analysis::Uniformity uniformity(function, analysis::Uniformity::Among::Block);
    Predicator(module, uniformity, barriers, {}).rewrite(function, nullptr);
    function.body = isolate(module, std::move(function.body), [&](const Expr& expr) { return meetings.waits(expr); });
}

void copy_changed_parameters(ir::Module& module, ir::Kernel& kernel) {
    ir::Block& body = kernel.body->body;
    const Variables changed = written_variables(body);
    for (Variable* parameter : kernel.body->parameters) {
        if (!changed.contains(parameter)) continue;
        Variable* own = module.add_variable(parameter->name, parameter->type);
        ir::for_each_expr(body, [&](Expr& expr) { expr.variable = expr.variable == parameter ? own : expr.variable; });
        body.insert(body.begin(), ir::declare(own, ir::reference(parameter)));
        parameter->name += "_argument";
    }
}

Variable* add_support_struct(ir::Module& module, const std::string& name, const std::string& type,
                             std::uint64_t most_bytes) {
    ir::Record& record = module.records.emplace_back();
    record.name = type;
    record.is_support_code = true;
    record.size = most_bytes;
    return module.add_variable(name, ir::record_type(&record));
}

}  // namespace cu2cl::passes
