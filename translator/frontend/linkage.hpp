// The device functions and variables that one file offers to the others, and those that it needs from them. A function
// goes by its qualified name and type, a variable by its qualified name.
#pragma once

#include <map>

#include "ir/choices.hpp"

namespace cu2cl::frontend {

struct Linkage {
    struct Definition {
        /// Null for a variable, and unless the functions were asked for with ParseOptions::exports.
        ir::Function* function = nullptr;
        std::optional<Diagnostic> refusal;
    };
    struct Need {
        std::string key;
        std::string name;
        Location use;
    };

    std::map<std::string, Definition> definitions;
    /// Each key is a function without a body.
    std::map<const ir::Function*, Need> needed_functions;
    std::map<const ir::Variable*, Need> needed_variables;
    /// By Function::chooses: what a call through a pointer may reach here, and why one of those is missing.
    std::map<std::string, std::vector<ir::Choice>> choices;
    std::map<std::string, Diagnostic> refused_choices;
};

/// A kernel that is not in its module.
struct RefusedKernel {
    std::string name;
    std::string cuda_name;
    Location where;
    Diagnostic refusal;
};

}  // namespace cu2cl::frontend
