#include "host/host_lambdas.hpp"

#include "host/host_api.hpp"

namespace cu2cl::host {

std::optional<Edit> convert_lambda(const frontend::FileSites& file, const frontend::DeviceLambda& lambda,
                                   std::vector<Edit>& edits) {
    if (lambda.capture_lists.size() > 1) {
        throw Refusal({file.file, lambda.whole.begin}, "the instances of this lambda capture different variables",
                      "name the captures, or pass a functor");
    }
    if (!lambda.tag.empty()) {
        // The parentheses keep a macro from splitting at the commas.
        const std::string open = lambda.is_macro_argument ? "(" : "";
        edits.push_back({lambda.introducer, with_ported_names(open + "cu2cl::lambda<" + lambda.tag + ">(" +
                                                              *lambda.capture_lists.begin())});
        edits.push_back({{lambda.whole.end, lambda.whole.end}, lambda.is_macro_argument ? "))" : ")"});
    }
    const bool has_one_result = lambda.results.size() == 1;
    if (!lambda.body || (!has_one_result && lambda.may_keep_body)) return {};
    const std::string result = has_one_result ? with_ported_names(*lambda.results.begin()) : "";
    return Edit{*lambda.body, result + "{ /* in OpenCL */ std::abort(); }"};
}

}  // namespace cu2cl::host
