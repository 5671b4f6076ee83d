// Functions that the source does not spell out, and those that calls name before they are finished.
#include <algorithm>

#include "frontend/import/importer.hpp"
#include "ir/walk.hpp"

namespace cu2cl::frontend {

void Importer::fill(ir::Function& function, const std::function<void()>& import) {
    unfinished_.insert(&function);
    try {
        import();
    } catch (const Refusal& refusal) {
        // Others of its recursion may be finished, and call it.
        refused_.emplace(&function, refusal.diagnostic);
        const auto is_it = [&](const auto& entry) { return entry.second == &function; };
        std::erase_if(functions_, is_it);
        std::erase_if(generated_, is_it);
        throw;
    }
    unfinished_.erase(&function);
}

bool Importer::is_known_whole(ir::Function& function) const {
    return std::ranges::none_of(ir::call_tree(&function), [&](const ir::Function* one) {
        return unfinished_.contains(one) || !one->chooses.empty();
    });
}

std::optional<Diagnostic> Importer::refusal_in(ir::Function& function) const {
    if (refused_.empty()) return {};
    for (const ir::Function* one : ir::call_tree(&function)) {
        if (refused_.contains(one)) return refused_.at(one);
    }
    return {};
}

ir::Function* Importer::generated(const void* subject, const std::string& name, const ir::TypeRef& result,
                                  clang::SourceLocation use, const std::function<void(ir::Function&)>& define) {
    if (const auto known = generated_.find({subject, name}); known != generated_.end()) return known->second;
    ir::Function* made = generated_[{subject, name}] = module_.add_function(name, ir::unqualified(result));
    made->where = locate(use);
    const Entered inside(*this);
    scope_.function = made;
    fill(*made, [&] { define(*made); });
    return made;
}

ir::Expr Importer::add_parameter(const std::string& name, const ir::TypeRef& type) {
    return ir::reference(scope_.function->parameters.emplace_back(module_.add_variable(name, ir::unqualified(type))));
}

}  // namespace cu2cl::frontend
