// Findings as JSON; docs/comparing.md lists the keys.
#include <nlohmann/json.hpp>

#include <algorithm>

#include "report/report.hpp"

namespace cu2cl::verify {
namespace {

using nlohmann::json;

const char* verdict(bool same) { return same ? "same" : "different"; }

/// JSON has no NaN, infinity or hexadecimal, so those stay strings.
json number_or_string(const std::string& text) {
    json number = json::parse(text, nullptr, false);
    return number.is_number() ? number : json(text);
}

json to_json(const std::optional<Difference>& difference) {
    if (!difference) return nullptr;
    return {{"coordinates", difference->coordinates},
            {"field", difference->field},
            {"reference", number_or_string(difference->reference)},
            {"port", number_or_string(difference->port)},
            {"error", difference->error}};
}

json figures(const Measurement& result, bool same) {
    return {{"verdict", verdict(same)},      {"elements", result.elements},
            {"differing", result.differing}, {"non_finite", result.non_finite},
            {"max_error", result.max_error}, {"rms_error", result.rms_error},
            {"peak", result.peak},           {"psnr", result.psnr}};
}

json identity(const Check& check) {
    if (check.kernel.empty()) return {{"file", check.file}, {"frame", check.frame}};
    return {{"kernel", check.kernel}, {"frame", check.frame}, {"launch", check.launch}};
}

json to_json(const Check& check) {
    json entry = identity(check);
    entry["verdict"] = verdict(check.same());
    if (!check.problem.empty()) entry["problem"] = check.problem;
    if (!check.hints.empty()) entry["hints"] = check.hints;
    if (!check.kernel.empty())
        entry.update({{"reference", check.reference}, {"port", check.port}, {"seconds", check.seconds}});
    if (check.packets != 0) entry["packets"] = check.packets;
    entry["outputs"] = json::array();
    for (const auto& [name, result] : check.outputs) {
        json output = figures(result, result.same());
        output.update({{"name", name},
                       {"type", result.type},
                       {"shape", result.shape},
                       {"first", to_json(result.first)},
                       {"worst", to_json(result.worst)}});
        if (!result.mismatch.empty()) output["problem"] = result.mismatch;
        entry["outputs"].push_back(std::move(output));
    }
    return entry;
}

json locate(const Check& check, const Output* output, std::optional<Difference> Comparison::* which) {
    json place = identity(check);
    if (!check.problem.empty()) place["problem"] = check.problem;
    if (output == nullptr) return place;
    if (!output->name.empty()) place["argument"] = output->name;
    if (!output->result.mismatch.empty()) place["problem"] = output->result.mismatch;
    if (output->result.*which) place.update(to_json(output->result.*which));
    return place;
}

json to_json(const Tolerance& tolerance) {
    json bounds = json::object();
    if (tolerance.absolute) bounds["abs"] = *tolerance.absolute;
    if (tolerance.relative) bounds["rel"] = *tolerance.relative;
    if (tolerance.ulp) bounds["ulp"] = *tolerance.ulp;
    if (tolerance.peak) bounds["peak"] = *tolerance.peak;
    return bounds;
}

}  // namespace

std::string json_text(const Findings& findings) {
    const Subject all = findings.overall();
    json root = figures(all.total, findings.same());
    root.update({{"format", 1},
                 {"reference", findings.reference},
                 {"port", findings.port},
                 {"tolerance", to_json(findings.tolerance())},
                 {"notes", findings.notes()},
                 {"first", nullptr},
                 {"worst", nullptr},
                 {"checks", json::array()}});
    if (all.packets != 0) root["packets"] = all.packets;
    if (const std::optional<Check>& first = findings.first_failure()) {
        const auto output = std::find_if(first->outputs.begin(), first->outputs.end(),
                                         [](const Output& each) { return !each.result.same(); });
        root["first"] = locate(*first, output == first->outputs.end() ? nullptr : &*output, &Comparison::first);
    }
    if (!all.exhibits.empty() && (all.failed != 0 || all.total.max_error > 0)) {
        const Check& worst = all.exhibits.front().check;
        root["worst"] = locate(worst, worst.worst_output(), &Comparison::worst);
    }
    for (const Subject& subject : findings.subjects()) {
        for (const Check& check : subject.checks) root["checks"].push_back(to_json(check));
        if (subject.kernel.empty()) continue;
        json kernel = figures(subject.total, subject.failed == 0);
        kernel.update(
            {{"name", subject.kernel}, {"launches", subject.checked}, {"differing_launches", subject.failed}});
        if (subject.packets != 0) kernel["packets"] = subject.packets;
        root["kernels"].push_back(std::move(kernel));
    }
    return root.dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

}  // namespace cu2cl::verify
