// Findings as text.
#include <algorithm>

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "report/report.hpp"

namespace cu2cl::verify {
namespace {

constexpr std::size_t most_outputs_shown = 4;
constexpr std::size_t most_frames_listed = 10;

std::string indented(std::string_view text) {
    std::string result = "  ";
    for (const char c : text) result += c == '\n' ? std::string("\n  ") : std::string(1, c);
    return result + "\n";
}

std::string output_text(const Output& output) {
    const Measurement& result = output.result;
    std::string text = formatted("  {}{}{} {}: {}\n", output.name, output.name.empty() ? "" : ", ", result.type,
                                 shape_text(result.shape), count_text(result));
    if (!result.mismatch.empty()) return text;
    if (result.first && result.differing > 1) text += "    first " + difference_text(*result.first, output.name) + "\n";
    if (result.worst) text += "    worst " + difference_text(*result.worst, output.name) + "\n";
    return text + "    " + error_text(result) + "\n";
}

std::string kernel_table(const Findings& findings) {
    std::size_t width = 6;
    bool timed = false;
    for (const Subject& subject : findings.subjects()) {
        width = std::max(width, subject.kernel.size());
        timed = timed || subject.seconds > 0;
    }
    const bool counts_packets = findings.overall().packets != 0;
    const auto row = [&](const std::vector<std::string>& cells) {
        return formatted("{:<{}}  {:<9}  {:>8}  {:>9}  {:>9}  {:>9}  {:>7}{}{}\n", cells[0], width, cells[1], cells[2],
                         cells[3], cells[4], cells[5], cells[6], timed ? formatted("  {:>9}", cells[7]) : "",
                         counts_packets ? formatted("  {:>13}  {:>13}", cells[8], cells[9]) : "");
    };
    std::string text = row({"kernel", "verdict", "launches", "differing", "max error", "RMS error", "PSNR dB",
                            "best ms", "packets", "a launch"});
    for (const Subject& subject : findings.subjects()) {
        const Measurement& total = subject.total;
        const auto figure = [&](const std::string& cell) { return total.values == 0 ? "-" : cell; };
        const auto count = [](std::uint64_t packets) { return packets == 0 ? "-" : grouped(packets); };
        text += row(
            {subject.kernel, subject.failed == 0 ? "same" : "DIFFERENT", grouped(subject.checked),
             grouped(subject.failed), figure(total.non_finite != 0 ? "NaN/inf" : formatted("{:.3g}", total.max_error)),
             figure(formatted("{:.3g}", total.rms_error)), figure(formatted("{:.1f}", total.psnr)),
             formatted("{:.3f}", 1e3 * subject.seconds), count(subject.packets), count(subject.packets_a_launch())});
    }
    return text;
}

std::string frames_text(const Subject& frames) {
    const Check& worst = frames.exhibits.front().check;
    if (frames.checked == 1) return check_text(worst);
    std::string text;
    std::uint64_t listed = 0;
    for (const Check& check : frames.checks) {
        if (check.same() || ++listed > most_frames_listed) continue;
        text += formatted("{}: {}\n", check.file,
                          check.problem.empty() ? count_text(check.outputs.front().result) : check.problem);
    }
    if (listed > most_frames_listed) text += formatted("and {} more\n", grouped(listed - most_frames_listed));
    if (!worst.outputs.empty()) text += "Worst frame: " + check_text(worst);
    return text + formatted("All frames: {}; {}\n", count_text(frames.total), error_text(frames.total));
}

}  // namespace

std::string check_text(const Check& check) {
    std::string text = check.kernel.empty()
                           ? check.file + "\n"
                           : formatted("{} {} in {}\n  reference {}; port {}\n", check.kernel,
                                       check.same() ? "agrees" : "differs", check.label(), check.reference, check.port);
    if (!check.problem.empty()) text += indented(check.problem);
    std::size_t shown = 0;
    for (const Output& output : check.outputs) {
        const bool telling = check.same() ? &output == check.worst_output() : !output.result.same();
        if (telling && ++shown <= most_outputs_shown) text += output_text(output);
    }
    if (shown > most_outputs_shown) text += formatted("  and {}\n", counted(shown - most_outputs_shown, "more buffer"));
    for (const std::string& hint : check.hints) text += indented(hint);
    return printable(text);
}

std::string summary_text(const Findings& findings, bool with_failures) {
    std::string text;
    if (findings.of_kernels()) {
        std::vector<const Check*> failures;
        for (const Subject& subject : findings.subjects()) {
            if (with_failures && subject.first_failure) failures.push_back(&*subject.first_failure);
        }
        std::sort(failures.begin(), failures.end(),
                  [](const Check* a, const Check* b) { return a->launch < b->launch; });
        for (const Check* failure : failures) text += check_text(*failure) + "\n";
        text += kernel_table(findings);
    } else if (!findings.subjects().empty()) {
        text += frames_text(findings.subjects().front());
    }
    text += formatted("Tolerance: {}\n", tolerance_text(findings.tolerance()));
    for (const std::string& note : findings.notes()) text += formatted("Note: {}\n", note);
    text += formatted("{}: {}", findings.same() ? "SAME" : "DIFFERENT", findings.headline());
    if (const std::optional<Check>& first = findings.first_failure(); first && findings.overall().checked > 1) {
        text += formatted("; the first is {}{}", first->kernel.empty() ? "" : first->kernel + " in ", first->label());
    }
    return printable(text + "\n");
}

}  // namespace cu2cl::verify
