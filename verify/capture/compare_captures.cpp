#include <algorithm>
#include <map>
#include <tuple>

#include "base/formatted.hpp"
#include "capture/reader.hpp"
#include "capture/replay.hpp"
#include "capture/trial.hpp"

namespace cu2cl::verify {
namespace {

/// A launch's kernel, its frame, and how many launches of that kernel came earlier in that frame.
using LaunchKey = std::tuple<std::string, std::uint64_t, std::uint64_t>;

std::vector<LaunchKey> keys_of(CaptureReader& capture) {
    std::map<std::pair<std::string, std::uint64_t>, std::uint64_t> seen;
    std::vector<LaunchKey> keys;
    for (std::size_t index = 0; index < capture.size(); ++index) {
        const format::CapturedLaunch entry = capture.entry(index);
        keys.emplace_back(entry.kernel, entry.frame, seen[{entry.kernel, entry.frame}]++);
    }
    return keys;
}

/// Two runs place their allocations differently. This moves stored pointers to where the other run has the same buffer.
class RelocatedFrame final : public Frame {
public:
    /// `addresses` has the new address of each of `buffers`.
    RelocatedFrame(FramePointer source, const std::vector<Buffer>& buffers, const std::vector<std::uint64_t>& addresses)
        : Frame(source->format()), source_(std::move(source)), buffers_(buffers), addresses_(addresses) {}

    const std::byte* read(std::uint64_t first, std::size_t count) override {
        const std::byte* original = source_->read(first, count);
        elements_.assign(original, original + count * layout().size);
        for (const Field& field : layout().fields) {
            for (std::size_t i = 0; field.type == Scalar::pointer && i < count * field.count; ++i) {
                const std::size_t at =
                    i / field.count * layout().size + field.offset + i % field.count * sizeof(std::uint64_t);
                auto pointer = load<std::uint64_t>(original + at);
                if (const auto buffer = buffer_at(buffers_, pointer))
                    pointer += addresses_[*buffer] - buffers_[*buffer].address;
                std::memcpy(&elements_[at], &pointer, sizeof(pointer));
            }
        }
        return elements_.data();
    }

private:
    FramePointer source_;
    const std::vector<Buffer>& buffers_;
    const std::vector<std::uint64_t>& addresses_;
    std::vector<std::byte> elements_;
};

bool holds_pointers(const Layout& layout) {
    return std::any_of(layout.fields.begin(), layout.fields.end(),
                       [](const Field& field) { return field.type == Scalar::pointer; });
}

/// A kernel that follows pointers is captured with allocations that it never uses, and these need not be alike.
std::vector<View> telling_views(const LaunchRecord& launch) {
    std::vector<View> views = views_of(launch);
    std::erase_if(views, [&](const View& view) {
        return view.untyped && launch.buffers[view.buffer].before.equals(launch.buffers[view.buffer].after);
    });
    return views;
}

void compare_launches(const LaunchRecord& reference, const LaunchRecord& port, Findings& findings) {
    Check check = check_for(reference, port.device);
    const std::vector<View> port_views = telling_views(port);
    std::multimap<std::string, const View*> unpaired;
    for (const View& view : port_views) unpaired.emplace(view.name, &view);
    std::vector<std::uint64_t> addresses(port.buffers.size());

    std::vector<Candidate> candidates;
    std::vector<std::string> lone;
    bool same_inputs = true;
    for (const View& view : telling_views(reference)) {
        const auto match = unpaired.lower_bound(view.name);
        if (match == unpaired.end() || match->first != view.name) {
            lone.push_back(view.name);
            continue;
        }
        const View& other = *unpaired.extract(match).mapped();
        const Buffer& a = reference.buffers[view.buffer];
        const Buffer& b = port.buffers[other.buffer];
        addresses[other.buffer] = a.address;
        same_inputs =
            same_inputs && (holds_pointers(view.layout) || view.part_of(a.before).equals(other.part_of(b.before)));
        if (!a.writable && !b.writable && a.before.equals(a.after) && b.before.equals(b.after)) continue;
        candidates.push_back(
            {view.name, [&, view] {
                 FramePointer frame = other.frame(b.after);
                 if (holds_pointers(other.layout))
                     frame = std::make_unique<RelocatedFrame>(std::move(frame), port.buffers, addresses);
                 return FramePair{view.frame(a.after), std::move(frame), view.frame(a.before), view.origin};
             }});
    }
    for (const auto& [name, view] : unpaired) lone.push_back(name);
    if (!lone.empty()) check.problem = formatted("Only one of the captures has {}.", lone.front());
    if (!same_inputs) {
        check.hints.emplace_back(
            "The inputs differed already, and a kernel such as the k-th law amplifies their rounding. "
            "To compare from the same inputs, use `cu2cl replay` or CU2CL_VERIFY.");
    }
    examine(check, candidates, findings);
}

void add_missing(const LaunchRecord& present, const std::string& lacking, bool from_port, Findings& findings) {
    Check check = check_for(present, present.device);
    (from_port ? check.port : check.reference) = "none";
    check.problem = formatted("The launch is missing from {}.", lacking);
    examine(check, {}, findings);
}

}  // namespace

Findings compare_captures(const std::string& reference_path, const std::string& port_path,
                          const Findings::Options& options) {
    CaptureReader reference(reference_path);
    CaptureReader port(port_path);
    if (reference.size() + port.size() == 0) fail("neither {} nor {} has a launch", reference_path, port_path);
    Findings findings(reference_path, port_path, options);
    for (const CaptureReader* capture : {&reference, &port}) {
        if (capture->early_end()) findings.note(*capture->early_end());
    }
    const std::vector<LaunchKey> reference_keys = keys_of(reference);
    const std::vector<LaunchKey> port_keys = keys_of(port);
    std::map<LaunchKey, std::size_t> unpaired;
    for (std::size_t index = 0; index < port_keys.size(); ++index) unpaired[port_keys[index]] = index;

    Progress progress("Comparing", reference.size());
    for (std::size_t index = 0; index < reference.size(); ++index, progress.finish_step()) {
        if (const auto match = unpaired.extract(reference_keys[index])) {
            compare_launches(reference.launch(index), port.launch(match.mapped()), findings);
        } else {
            add_missing(reference.launch(index), port_path, true, findings);
        }
    }
    for (const auto& [key, index] : unpaired) add_missing(port.launch(index), reference_path, false, findings);
    return findings;
}

}  // namespace cu2cl::verify
