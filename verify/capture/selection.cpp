#include "capture/selection.hpp"

#include <algorithm>
#include <set>

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace cu2cl::verify {

KernelSelection::KernelSelection(const std::string& text, std::string origin)
    : names_(split_list(text)), origin_(std::move(origin)) {
    if (std::find(names_.begin(), names_.end(), "all") != names_.end()) names_.clear();
}

bool KernelSelection::contains(const runtime::KernelInfo& kernel) const {
    return names_.empty() ||
           std::any_of(names_.begin(), names_.end(), [&](const auto& name) { return kernel.answers_to(name); });
}

void KernelSelection::check_names(const std::vector<const runtime::KernelInfo*>& kernels) const {
    for (const std::string& name : names_) {
        if (std::any_of(kernels.begin(), kernels.end(), [&](const auto* kernel) { return kernel->answers_to(name); }))
            continue;
        std::set<std::string> known;
        for (const runtime::KernelInfo* kernel : kernels) known.insert(kernel->name);
        fail("{} names the kernel '{}', but the kernels are: {}", origin_, name, printable(listed(known)));
    }
}

FrameSelection::FrameSelection(const std::string& text, const std::string& origin) {
    if (text == "all") return;
    for (const std::string& range : split_list(text)) {
        const std::size_t dash = range.find('-');
        const std::optional<std::uint64_t> first = parse_count(range.substr(0, dash));
        const std::optional<std::uint64_t> last =
            dash + 1 == range.size() ? UINT64_MAX : parse_count(range.substr(dash + 1));
        if (!first || !last || *last < *first)
            fail("{} has '{}', which is no frame or range; write 0-3,10,100-", origin, range);
        ranges_.emplace_back(*first, *last);
    }
}

bool FrameSelection::contains(std::uint64_t frame) const {
    return ranges_.empty() || std::any_of(ranges_.begin(), ranges_.end(), [&](const auto& range) {
               return frame >= range.first && frame <= range.second;
           });
}

}  // namespace cu2cl::verify
