// cu2cl survey: what a port will take, kernel by kernel and target by target.
#pragma once

#include "request.hpp"
#include "survey_result.hpp"

namespace cu2cl::survey {

struct Survey {
    std::vector<std::string> targets;
    /// Their compiler errors have become findings about the host code.
    std::vector<FileResult> files;

    /// The kernels that can move, the easiest first.
    std::vector<const KernelResult*> suggested_order() const;
    std::string summary() const;
};

/// Reads and compiles; it writes nothing outside a temporary folder.
Survey gather(const TranslationRequest& request);

std::string as_table(const Survey& survey);
std::string as_json(const Survey& survey);
std::string as_page(const Survey& survey);

}  // namespace cu2cl::survey
