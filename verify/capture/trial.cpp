#include "capture/trial.hpp"

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "base/system/environment.hpp"
#include "base/text.hpp"

namespace cu2cl::verify {
namespace {

std::vector<runtime::MemoryImage> inputs_of(const LaunchRecord& launch) {
    std::vector<runtime::MemoryImage> memory;
    memory.reserve(launch.buffers.size());
    for (const Buffer& buffer : launch.buffers) {
        memory.push_back(
            {buffer.address, runtime::Bytes(buffer.before.size()), buffer.variable, runtime::Access::read_write});
        buffer.before.copy(0, memory.back().bytes);
    }
    return memory;
}

std::string trimmed(std::string text) {
    text.erase(text.find_last_not_of(" \t\n") + 1);
    return text.erase(0, text.find_first_not_of('\n'));
}

/// Buffers that are only to be read are compared too, if either side changed them: the manifest may be what is wrong.
std::vector<Candidate> written_views(const LaunchRecord& reference, const std::vector<runtime::MemoryImage>& memory,
                                     Check& check) {
    std::vector<Candidate> candidates;
    for (const View& view : views_of(reference)) {
        const Buffer& buffer = reference.buffers[view.buffer];
        const Storage port(memory[view.buffer].bytes);
        const bool agree = view.part_of(buffer.after).equals(view.part_of(port));
        if (agree && (!buffer.writable || view.untyped) && view.part_of(buffer.before).equals(view.part_of(port)))
            continue;
        candidates.push_back({view.name, [view, &buffer, port] {
                                  return FramePair{view.frame(buffer.after), view.frame(port),
                                                   view.frame(buffer.before), view.origin};
                              }});
        const std::string hint =
            "Memory of unknown type is compared byte for byte, so rounding alone can make it differ.";
        if (!agree && view.untyped && (check.hints.empty() || check.hints.back() != hint)) check.hints.push_back(hint);
    }
    return candidates;
}

}  // namespace

OclgrindLog::OclgrindLog() {
    system::set_environment("OCLGRIND_LOG", file_.path());
    if (system::environment("OCLGRIND_DATA_RACES").empty()) system::set_environment("OCLGRIND_DATA_RACES", "1");
}

std::string OclgrindLog::take() {
    const File file(file_.path());
    const std::string text = file.text(taken_, 4 << 20);
    taken_ = file.size();
    if (text.empty())
        return silenced_ ? "Oclgrind stopped reporting after too many errors; replay this launch alone." : "";
    silenced_ = silenced_ || text.find("suppressing further") != std::string::npos;

    // A report starts with a line that is not indented, and ends where the next one starts.
    std::vector<std::size_t> starts;
    for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1) {
        if (text[at] > ' ' && text.compare(at, 9, "Oclgrind:") != 0) starts.push_back(at);
    }
    if (starts.empty()) return trimmed(text);
    starts.push_back(text.size());
    return formatted("Oclgrind made {}{}; the first:\n{}", silenced_ ? "at least " : "",
                     counted(starts.size() - 1, "report"), trimmed(text.substr(starts[0], starts[1] - starts[0])));
}

Check check_for(const LaunchRecord& reference, const DeviceIdentity& port) {
    Check check{.kernel = reference.kernel->name,
                .frame = reference.frame,
                .launch = reference.number,
                .reference = reference.device.text(),
                .port = port.text()};
    if (reference.kernel->uses_atomics) {
        check.hints.emplace_back(
            "This kernel uses atomics, whose order differs between devices and runs: that may be the cause.");
    }
    return check;
}

Check run_trial(const LaunchRecord& reference, runtime::Program& program, runtime::Device& device, Findings& findings,
                OclgrindLog* log) {
    Check check = check_for(reference, DeviceIdentity::of(device));
    std::vector<runtime::MemoryImage> memory = inputs_of(reference);
    runtime::KernelOutput output;
    try {
        output = program.run(device, check.kernel, reference.geometry, reference.parameters, memory);
    } catch (const runtime::Error& error) {
        const char* event = error.code() == cu2clErrorIllegalAddress ? "stopped" : "could not run";
        check.problem = trimmed(formatted("It {}: {}", event, error.what()));
        return examine(check, {}, findings);
    }
    check.seconds = output.seconds;
    check.packets = output.packets;
    std::vector<std::string> problems;
    if (output.status != cu2clSuccess) {
        problems.push_back(trimmed("It stopped at a failed assert or a trap.\n" +
                                   output.standard_error.substr(0, output.standard_error.find('\n'))));
    }
    if (std::string reports = log != nullptr ? log->take() : ""; !reports.empty())
        problems.push_back(std::move(reports));
    check.problem = join(problems, "\n");
    const std::vector<Candidate> candidates = written_views(reference, memory, check);
    return examine(check, candidates, findings);
}

}  // namespace cu2cl::verify
