#include "checks/examine.hpp"

#include <algorithm>

namespace cu2cl::verify {

Check examine(Check check, const std::vector<Candidate>& candidates, Findings& findings, Progress* progress) {
    const Findings::Options& options = findings.options();
    for (const Candidate& candidate : candidates)
        check.outputs.push_back(
            {candidate.name, measure(candidate.open(), {options.tolerance, options.for_page, progress})});
    if (std::ranges::all_of(check.outputs, &Measurement::same, &Output::result)) check.hints.clear();

    Exhibit* exhibit = findings.add(check);
    const Output* worst = check.worst_output();
    if (exhibit != nullptr && worst != nullptr && options.for_page)
        exhibit->picture =
            draw(candidates[worst - check.outputs.data()].open(), worst->result, options.shape, progress);
    return check;
}

}  // namespace cu2cl::verify
