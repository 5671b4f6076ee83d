#include "capture/replay.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "base/formatted.hpp"
#include "base/system/files.hpp"
#include "base/system/watchdog.hpp"
#include "base/text.hpp"
#include "capture/outside_reads.hpp"
#include "capture/reader.hpp"
#include "capture/selection.hpp"
#include "capture/trial.hpp"

namespace cu2cl::verify {
namespace {

/// A .cl file that the user gives in place of a recorded one.
class Substitute {
public:
    explicit Substitute(std::string path) : path_(std::move(path)), source_(File(path_).whole_text()) {
        if (system::exists(path_ + ".json")) manifest_ = File(path_ + ".json").whole_text();
    }

    const std::string& path() const { return path_; }

    /// Null if the file does not define the launch's kernel.
    runtime::Program* program_for(const LaunchRecord& launch) {
        std::unique_ptr<runtime::Program>& program = programs_[launch.program.get()];
        if (!program) {
            program =
                std::make_unique<runtime::Program>(std::vector{runtime::Form(source_, manifest_for(*launch.program))});
        }
        const runtime::KernelInfo* kernel = program->forms().front().manifest.find_kernel(launch.kernel->name);
        return kernel != nullptr && std::ranges::count(words_, kernel->entry) > 0 ? program.get() : nullptr;
    }

private:
    /// Its own manifest; or else that of the recorded form which its name points to, as in "file.intel-fpga.cl".
    const std::string& manifest_for(const runtime::Program& recorded) const {
        if (!manifest_.empty()) return manifest_;
        const std::string name = path_.substr(path_.rfind('/') + 1);
        for (const runtime::Form& form : recorded.forms()) {
            if (name.find("." + form.manifest.target + ".") != std::string::npos) return form.manifest_text;
        }
        return recorded.forms().front().manifest_text;
    }

    std::string path_;
    std::string source_;
    std::vector<std::string> words_ = words_in(source_);
    std::string manifest_;
    std::map<const runtime::Program*, std::unique_ptr<runtime::Program>> programs_;
};

void require_self_contained(const runtime::Program& program, const LaunchRecord& launch, const std::string& capture) {
    for (const runtime::Form& form : program.forms()) {
        const std::optional<std::string> line = line_that_reads_a_file(form.source);
        if (!line) continue;
        fail(
            "the source of {} in the capture {} could make the compiler read another file, with `{}`; read it, and if "
            "you trust it, give it with --source",
            printable(launch.kernel->name), capture, printable(*line));
    }
}

struct Step {
    std::size_t index;
    runtime::Program* program;
};

/// Reads every selected launch, so that damage and wrong options are found before a long run rather than after it.
std::vector<Step> plan(CaptureReader& capture, const ReplayRequest& request, std::deque<Substitute>& substitutes,
                       Findings& findings) {
    const KernelSelection kernels(request.kernels, "--kernels");
    const FrameSelection frames(request.frames, "--frames");
    std::vector<const runtime::KernelInfo*> captured;
    std::map<const Substitute*, std::set<std::string>> kernels_by_source;
    std::set<const runtime::Program*> checked;
    std::set<std::string> makers;
    std::set<std::string> entries;
    std::vector<Step> steps;
    Progress progress("Reading", capture.size());
    for (std::size_t index = 0; index < capture.size(); ++index, progress.finish_step()) {
        if (!frames.contains(capture.entry(index).frame)) continue;
        const LaunchRecord launch = capture.launch(index);
        captured.push_back(launch.kernel);
        if (!kernels.contains(*launch.kernel)) continue;
        makers.insert(launch.device.text());
        entries.insert(launch.kernel->entry);
        const auto found = std::find_if(substitutes.begin(), substitutes.end(),
                                        [&](Substitute& each) { return each.program_for(launch) != nullptr; });
        const bool substituted = found != substitutes.end();
        if (!substituted && checked.insert(launch.program.get()).second)
            require_self_contained(*launch.program, launch, capture.path());
        kernels_by_source[substituted ? &*found : nullptr].insert(launch.kernel->name);
        steps.push_back({index, substituted ? found->program_for(launch) : launch.program.get()});
    }
    if (captured.empty())
        fail("the capture {} has no launch{}", capture.path(),
             capture.size() == 0 ? "" : " in frames " + request.frames);
    kernels.check_names(captured);
    for (const Substitute& substitute : substitutes) {
        const std::set<std::string>& names = kernels_by_source[&substitute];
        if (names.empty())
            fail("{} defines none of the kernels to replay; their entries are: {}", substitute.path(), listed(entries));
        findings.note(formatted("From {}: {}.", substitute.path(), listed(names)));
    }
    if (const std::set<std::string>& names = kernels_by_source[nullptr]; !substitutes.empty() && !names.empty()) {
        findings.note(formatted("From the recorded source: {}.", listed(names)));
    }
    findings.reference = formatted("{}, captured on {}", capture.path(), listed(makers));
    return steps;
}

}  // namespace

Findings replay(const ReplayRequest& request, const Findings::Options& options) {
    CaptureReader capture(request.capture);
    Findings findings("", "", options);
    if (capture.early_end()) findings.note(*capture.early_end());
    std::deque<Substitute> substitutes(request.sources.begin(), request.sources.end());
    const std::vector<Step> steps = plan(capture, request, substitutes, findings);

    OclgrindLog log;
    runtime::Device& device = runtime::open_device(request.device);
    findings.port = DeviceIdentity::of(device).text();
    Progress progress("Replaying", steps.size());
    for (const Step& step : steps) {
        const LaunchRecord launch = capture.launch(step.index);
        const system::CrashNotice notice(printable(formatted(
            "cu2cl: error: {} crashed in frame {} (launch {}); --device oclgrind shows the line of a bad access\n",
            launch.kernel->name, launch.frame, launch.number)));
        run_trial(launch, *step.program, device, findings, &log);
        progress.finish_step();
    }
    return findings;
}

}  // namespace cu2cl::verify
