#include "checks/files.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/formatted.hpp"
#include "base/system/files.hpp"
#include "base/system/folder.hpp"
#include "base/text.hpp"
#include "checks/examine.hpp"

namespace cu2cl::verify {
namespace {

/// A raw file with no shape of its own takes that of the other file, if it fits.
FramePair open_pair(const std::string& reference, const std::string& port, const RawFormat& raw) {
    FramePair frames{open_frame(reference, raw), open_frame(port, raw)};
    if (raw.shape || frames.reference->elements() != frames.port->elements()) return frames;
    if (is_raw_file(reference, raw)) frames.reference = open_frame(reference, {raw.type, frames.port->format().shape});
    if (is_raw_file(port, raw)) frames.port = open_frame(port, {raw.type, frames.reference->format().shape});
    return frames;
}

void add_pair(Findings& findings, Check check, const std::string& reference, const std::string& port,
              const RawFormat& raw, Progress& progress) {
    check = examine(std::move(check), {{"", [&] { return open_pair(reference, port, raw); }}}, findings, &progress);
    const Measurement& result = check.outputs.front().result;
    if (result.mismatch.empty() && !result.same() && result.max_error > 0) {
        findings.note(
            "Whole runs can differ though every kernel is right: a step such as the k-th law amplifies the "
            "rounding of earlier ones. To compare each launch from the same inputs, run with CU2CL_VERIFY=all, "
            "or with CU2CL_CAPTURE=DIR and then `cu2cl replay DIR`.");
    }
}

/// Adds the names of its subfolders to `subfolders`. A folder that only the other side has is empty.
std::vector<std::string> frame_names(const std::string& folder, const RawFormat& raw, Findings& findings,
                                     std::set<std::string>& subfolders) {
    if (!system::is_folder(folder)) return {};
    std::vector<std::string> frames;
    std::vector<std::string> others;
    for (const std::string& name : system::Folder::open(folder).names()) {
        const std::string path = formatted("{}/{}", folder, name);
        if (system::is_folder(path)) {
            subfolders.insert(name);
        } else {
            (is_frame_file(path, raw) ? frames : others).push_back(name);
        }
    }
    if (!others.empty()) {
        findings.note(formatted("Not compared in {}, as they are not frames: {}{}.", folder, others.front(),
                                others.size() > 1 ? formatted(" and {} more", others.size() - 1) : ""));
    }
    return frames;
}

std::string whole_name(const std::string& name) { return name; }

std::string stem(const std::string& name) { return name.substr(0, name.rfind('.')); }

std::string last_number(const std::string& name) {
    std::string text = stem(name);
    const std::size_t last = text.find_last_of("0123456789");
    if (last == std::string::npos) return text;
    std::size_t first = text.find_last_not_of("0123456789", last) + 1;
    while (first < last && text[first] == '0') ++first;
    return text.substr(first, last + 1 - first);
}

struct NamePair {
    std::string reference;
    std::string port;
};

std::vector<NamePair> pair_names(const std::vector<std::string>& reference, const std::vector<std::string>& port) {
    std::vector<NamePair> unmatched;
    for (const auto key : {whole_name, stem, last_number}) {
        std::map<std::string, NamePair, decltype(&natural_less)> by_key(natural_less);
        bool unique = true;
        for (const std::string& name : reference) unique &= std::exchange(by_key[key(name)].reference, name).empty();
        for (const std::string& name : port) unique &= std::exchange(by_key[key(name)].port, name).empty();
        std::vector<NamePair> pairs;
        pairs.reserve(by_key.size());
        for (const auto& [unused, pair] : by_key) pairs.push_back(pair);
        if (unique && pairs.size() < reference.size() + port.size()) return pairs;
        if (key == whole_name) unmatched = pairs;
    }
    return unmatched;
}

/// The frames below `inside`, which is empty or ends with a slash, in both folders.
std::vector<NamePair> pair_frames(const NamePair& roots, const std::string& inside, const RawFormat& raw,
                                  Findings& findings) {
    constexpr int deepest_folder = 16;
    if (std::ranges::count(inside, '/') > deepest_folder)
        fail("{} is more than {} folders deep; does a link lead back?", inside, deepest_folder);
    std::set<std::string> subfolders;
    const auto names_in = [&](const std::string& root) {
        return frame_names(inside.empty() ? root : formatted("{}/{}", root, inside), raw, findings, subfolders);
    };
    const std::vector<std::string> reference_names = names_in(roots.reference);
    std::vector<NamePair> pairs = pair_names(reference_names, names_in(roots.port));
    for (NamePair& pair : pairs) {
        if (!pair.reference.empty()) pair.reference.insert(0, inside);
        if (!pair.port.empty()) pair.port.insert(0, inside);
    }
    for (const std::string& name : subfolders)
        std::ranges::move(pair_frames(roots, inside + name + "/", raw, findings), std::back_inserter(pairs));
    return pairs;
}

}  // namespace

Findings compare_frame_files(const std::string& reference, const std::string& port, const RawFormat& raw,
                             const Findings::Options& options) {
    Findings findings(reference, port, options);
    Progress progress("Comparing", 1);
    add_pair(findings, {.file = port}, reference, port, raw, progress);
    return findings;
}

Findings compare_frame_folders(const std::string& reference, const std::string& port, const RawFormat& raw,
                               const Findings::Options& options) {
    Findings findings(reference, port, options);
    const std::vector<NamePair> pairs = pair_frames({reference, port}, "", raw, findings);
    if (pairs.empty()) fail("neither {} nor {} holds a frame; for raw files, give --dtype", reference, port);
    Progress progress("Comparing", pairs.size());
    for (std::size_t frame = 0; frame < pairs.size(); ++frame, progress.finish_step()) {
        const NamePair& names = pairs[frame];
        Check check{.file = names.port.empty() ? names.reference : names.port, .frame = frame};
        if (names.reference.empty() || names.port.empty()) {
            check.problem = "missing from " + (names.port.empty() ? port : reference);
            examine(check, {}, findings);
        } else {
            add_pair(findings, check, formatted("{}/{}", reference, names.reference),
                     formatted("{}/{}", port, names.port), raw, progress);
        }
    }
    return findings;
}

}  // namespace cu2cl::verify
