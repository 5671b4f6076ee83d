#include "checks/findings.hpp"

#include <algorithm>
#include <cmath>

#include "base/formatted.hpp"
#include "base/numbers.hpp"

namespace cu2cl::verify {
namespace {

bool is_same(const Output& output) { return output.result.same(); }

using Severity = std::pair<bool, double>;

Severity severity(const Measurement& result) {
    const double error = result.worst ? result.worst->error : 0;
    return {!result.same(), result.peak > 0 ? error / result.peak : error};
}

Severity severity(const Check& check) {
    const Output* worst = check.worst_output();
    return {!check.same(), worst != nullptr ? severity(worst->result).second : 0};
}

void accumulate(Measurement& total, const Measurement& part) {
    const auto earlier = static_cast<double>(total.values - total.non_finite);
    const auto added = static_cast<double>(part.values - part.non_finite);
    if (added > 0) {
        total.rms_error = std::hypot(total.rms_error * std::sqrt(earlier / (earlier + added)),
                                     part.rms_error * std::sqrt(added / (earlier + added)));
    }
    total.elements += part.elements;
    total.differing += part.differing;
    total.values += part.values;
    total.non_finite += part.non_finite;
    total.max_error = std::max(total.max_error, part.max_error);
    total.peak = std::max(total.peak, part.peak);
    total.psnr = std::min(total.psnr, part.psnr);
    for (std::size_t bin = 0; bin < total.ulps.size(); ++bin) total.ulps[bin] += part.ulps[bin];
}

/// A subject shows up to three failures or, where nothing fails, the one closest call.
Exhibit* consider_exhibit(Subject& subject, const Check& check) {
    std::vector<Exhibit>& exhibits = subject.exhibits;
    const std::size_t room = std::clamp<std::size_t>(subject.failed, 1, 3);
    const auto place = std::find_if(exhibits.begin(), exhibits.end(),
                                    [&](const Exhibit& other) { return severity(check) > severity(other.check); });
    const auto index = static_cast<std::size_t>(place - exhibits.begin());
    if (index >= room) return nullptr;
    exhibits.insert(place, {check, {}});
    if (exhibits.size() > room) exhibits.pop_back();
    return &exhibits[index];
}

}  // namespace

bool Check::same() const { return problem.empty() && std::all_of(outputs.begin(), outputs.end(), is_same); }

std::string Check::label() const { return kernel.empty() ? file : formatted("frame {} (launch {})", frame, launch); }

const Output* Check::worst_output() const {
    const auto worst = std::max_element(outputs.begin(), outputs.end(), [](const Output& a, const Output& b) {
        return severity(a.result) < severity(b.result);
    });
    return worst == outputs.end() ? nullptr : &*worst;
}

Findings::Findings(std::string reference, std::string port, Options options)
    : reference(std::move(reference)), port(std::move(port)), options_(std::move(options)) {
    validate(options_.tolerance);
}

Exhibit* Findings::add(const Check& check) {
    Subject& subject = subject_for(check.kernel);
    const std::string whose = check.kernel.empty() ? "" : " of " + check.kernel;
    for (const auto& [name, result] : check.outputs) {
        accumulate(subject.total, result);
        const bool by_peak = is_default(tolerance()) || tolerance().peak;
        if (by_peak && result.same() && result.coarse > result.values / 2) {
            note(
                formatted("Most values{} are off by over 1%, and pass only as they are tiny beside the peak. If they "
                          "matter, give a relative tolerance.",
                          whose));
        }
        if (result.same() && result.nans > result.values / 2) {
            note(formatted("Most values{} are NaN on both sides, so their agreeing says little.", whose));
        }
    }
    ++subject.checked;
    if (check.seconds > 0 && (subject.seconds == 0 || check.seconds < subject.seconds)) subject.seconds = check.seconds;
    subject.packets += check.packets;
    subject.counted += check.packets != 0 ? 1 : 0;
    if (check.packets != 0) note("Packets are not cycles: stalls and caches are not modelled.");
    if (!check.same()) {
        ++subject.failed;
        if (!subject.first_failure) subject.first_failure = check;
        if (!first_failure_) first_failure_ = check;
    }
    if (options_.keep_checks) subject.checks.push_back(check);
    return consider_exhibit(subject, check);
}

void Findings::note(const std::string& sentence) {
    if (std::find(notes_.begin(), notes_.end(), sentence) == notes_.end()) notes_.push_back(sentence);
}

std::string Findings::headline() const {
    const Subject all = overall();
    const std::string checks =
        of_kernels() ? counted(all.checked, "launch", "launches") : counted(all.checked, "frame");
    if (all.failed == 0) return checks + " within tolerance";
    return formatted("{} of {} {}", grouped(all.failed), checks, all.failed == 1 ? "differs" : "differ");
}

Subject Findings::overall() const {
    Subject all;
    for (const Subject& subject : subjects_) {
        all.checked += subject.checked;
        all.failed += subject.failed;
        all.packets += subject.packets;
        accumulate(all.total, subject.total);
        const Check& worst = subject.exhibits.front().check;
        if (all.exhibits.empty() || severity(worst) > severity(all.exhibits.front().check))
            all.exhibits = {{worst, {}}};
    }
    return all;
}

Subject& Findings::subject_for(const std::string& kernel) {
    for (Subject& subject : subjects_) {
        if (subject.kernel == kernel) return subject;
    }
    subjects_.emplace_back().kernel = kernel;
    return subjects_.back();
}

}  // namespace cu2cl::verify
