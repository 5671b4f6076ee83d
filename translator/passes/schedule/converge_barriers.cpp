// CUDA lets threads return before a barrier that the others reach. In OpenCL that is undefined, and PoCL and Intel's
// emulator silently give wrong results.
#include <set>
#include <utility>

#include "passes/schedule/passes.hpp"
#include "passes/schedule/predicator.hpp"

namespace cu2cl::passes {
namespace {

using ir::Stmt;

/// Masking a whole kernel would be a high price for the thread that has already failed.
void drop_returns_after_failure(ir::Block& block) {
    std::erase_if(block, [](const Stmt& stmt) { return stmt.after_failure; });
    for (Stmt& stmt : block) {
        drop_returns_after_failure(stmt.body);
        drop_returns_after_failure(stmt.otherwise);
    }
}

/// A goto that passes no barrier needs nothing; any other must be taken by all threads.
void check_gotos(const ir::Block& block, analysis::Synchronization& synchronization, bool has_divergence) {
    std::vector<const Stmt*> gotos;
    std::set<std::string> labels;
    const auto close_run = [&] {
        for (const Stmt* jump : std::exchange(gotos, {})) {
            if (labels.contains(jump->label) || !has_divergence) continue;
            throw Refusal(jump->where, "this goto passes a barrier, and not all threads of the block may take it",
                          "use return, break or an if statement");
        }
        labels.clear();
    };
    for (const Stmt& stmt : block) {
        if (synchronization.is_in(stmt)) {
            close_run();
            check_gotos(stmt.body, synchronization, has_divergence);
            check_gotos(stmt.otherwise, synchronization, has_divergence);
            continue;
        }
        ir::for_each_stmt(stmt, [&](const Stmt& inner) {
            if (inner.is(Stmt::Kind::Goto)) gotos.push_back(&inner);
            if (inner.is(Stmt::Kind::Label)) labels.insert(inner.label);
        });
    }
    close_run();
}

}  // namespace

void converge_barriers(ir::Module& module) {
    analysis::Synchronization synchronization;
    std::vector<ir::Function*> functions = ir::reachable_functions(module);
    std::erase_if(functions, [&](const ir::Function* function) { return !synchronization.is_in(function->body); });
    for (ir::Function* function : functions) drop_returns_after_failure(function->body);
    analysis::Uniformity uniformity(module);
    uniformity.record(module);

    std::map<ir::Function*, ir::Function*> masked_copies;
    Predicator::MaskedCopy masked_copy = [&](ir::Function* function) {
        ir::Function*& copy = masked_copies[function];
        if (copy) return copy;
        check_gotos(function->body, synchronization, true);
        copy = module.clone(*function);
        const std::vector<ir::Variable*> originals = ir::variables_of(*function);
        const std::vector<ir::Variable*> copies = ir::variables_of(*copy);
        for (std::size_t i = 0; i < copies.size(); ++i) {
            if (uniformity.is_varying(*originals[i])) uniformity.mark_varying(copies[i]);
        }
        copy->name += "_masked";
        copy->parameters.push_back(module.add_variable("active", ir::scalar_type(ir::Scalar::Bool)));
        Predicator(module, uniformity, synchronization, masked_copy).rewrite(*copy, copy->parameters.back());
        return copy;
    };
    // Callers first, so that masked copies are made from functions that are still as they were written.
    for (auto function = functions.rbegin(); function != functions.rend(); ++function) {
        const bool has_divergence = ir::any_stmt((*function)->body, [&](const Stmt& stmt) {
            return uniformity.diverges(stmt) && (synchronization.is_in(stmt) || uniformity.divergent_jumps(stmt).any());
        });
        check_gotos((*function)->body, synchronization, has_divergence);
        Predicator(module, uniformity, synchronization, masked_copy).rewrite(**function, nullptr);
    }
}

}  // namespace cu2cl::passes
