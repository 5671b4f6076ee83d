// CUDA lets threads return before a barrier that the others reach. In OpenCL that is undefined, and PoCL and Intel's
// emulator silently give wrong results.
#include "analysis/convergence.hpp"
#include "ir/walk.hpp"
#include "passes/schedule/passes.hpp"
#include "passes/schedule/predicator.hpp"

namespace cu2cl::passes {

void converge_barriers(ir::Module& module) {
    analysis::Synchronization synchronization;
    std::vector<ir::Function*> functions = analysis::functions_with_barriers(module);
    analysis::Uniformity uniformity(module);
    uniformity.record(module);

    std::map<ir::Function*, ir::Function*> masked_copies;
    Predicator::MaskedCopy masked_copy = [&](ir::Function* function) {
        ir::Function*& copy = masked_copies[function];
        if (copy) return copy;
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
        Predicator(module, uniformity, synchronization, masked_copy).rewrite(**function, nullptr);
    }
}

}  // namespace cu2cl::passes
