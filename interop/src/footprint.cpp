#include "footprint.hpp"

#include <algorithm>

namespace cu2cl::interop {
namespace {

/// No buffer bridges more, so the addresses between are not searched.
constexpr std::size_t longest_bridge = std::size_t{16} << 30U;
constexpr std::size_t cuda_neighbourhood = std::size_t{256} << 30U;

}  // namespace

void Footprint::add_variable(Range range, std::string_view name, runtime::Access access) {
    Entry& entry = found_.try_emplace(range.start, Entry{{range}, name}).first->second;
    entry.grant(access);
    unvisited_.insert(range.start);
    variables_.push_back(range);
}

Footprint::Entry* Footprint::find_at(CUdeviceptr address) {
    if (Entry* known = known_at(address)) return known;
    const std::optional<Range> allocation = allocation_at(address);
    if (!allocation) return nullptr;
    // CUDA may report a module's variables as one allocation, and some of them are already here.
    CUdeviceptr start = allocation->start;
    CUdeviceptr end = allocation->end();
    const auto after = found_.upper_bound(address);
    if (after != found_.end()) end = std::min(end, after->first);
    if (after != found_.begin()) start = std::max(start, std::prev(after)->second.piece.range.end());
    unvisited_.insert(start);
    return &(found_[start] = {{{start, end - start}}});
}

bool Footprint::bridge(CUdeviceptr from, CUdeviceptr to, runtime::Access access) {
    const CUdeviceptr start = std::min(from, to);
    const CUdeviceptr end = std::max(from, to) + 1;
    const auto is_between = [&](const Range& range) { return range.start < end && start < range.end(); };
    if (end - start > longest_bridge || std::ranges::any_of(variables_, is_between)) return false;
    for (CUdeviceptr at = start; at < end;) {
        Entry* entry = known_at(at);
        if (entry == nullptr && programs_allocation_at(at)) {
            entry = find_at(at);
            if (entry != nullptr) entry->piece.is_neighbour = true;
        }
        if (entry != nullptr) entry->grant(access);
        at = entry != nullptr ? entry->piece.range.end() : next_boundary(at);
    }
    joints_.emplace(start, end);
    return true;
}

Footprint::Entry* Footprint::known_at(CUdeviceptr address) {
    const auto after = found_.upper_bound(address);
    if (after == found_.begin()) return nullptr;
    Entry& entry = std::prev(after)->second;
    return entry.piece.range.contains(address) ? &entry : nullptr;
}

Range Footprint::home_of(CUdeviceptr pointer) {
    const Entry* entry = known_at(pointer);
    return entry != nullptr ? entry->piece.range : Range{pointer, 0};
}

bool Footprint::covers(CUdeviceptr address) {
    const auto holds = [&](const auto& joint) { return joint.first <= address && address < joint.second; };
    const auto is_there = [&](const Span& pointer) { return pointer.range.start == address; };
    return known_at(address) != nullptr || std::ranges::any_of(joints_, holds) ||
           std::ranges::any_of(pointers_, is_there);
}

bool Footprint::is_near(std::uint64_t word) const {
    const auto after = found_.lower_bound(word - std::min(word, cuda_neighbourhood));
    return after != found_.end() && after->first < word + cuda_neighbourhood;
}

Footprint::Entry* Footprint::take_unvisited() {
    return has_unvisited() ? &found_.at(unvisited_.extract(unvisited_.begin()).value()) : nullptr;
}

std::vector<Span> Footprint::spans() const {
    std::vector<Span> parts;
    parts.reserve(found_.size() + joints_.size() + pointers_.size());
    for (const auto& [start, entry] : found_) parts.push_back({entry.piece.range, {entry.piece}, entry.variable});
    for (const auto& [start, end] : joints_) parts.push_back({{start, end - start}, {}, {}});
    parts.insert(parts.end(), pointers_.begin(), pointers_.end());
    std::vector<Span> spans = merged(std::move(parts));
    for (Span& span : spans) {
        if (has_stored_pointers_) span.pointers += 2;
        if (!span.variable.empty() && span.pointers != 0) ++span.pointers;
    }
    return spans;
}

}  // namespace cu2cl::interop
