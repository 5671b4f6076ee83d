#include "reach.hpp"

#include <cu2cl/internal/opencl.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "biases.hpp"
#include "cuda_kernels.hpp"
#include "guard_pages.hpp"
#include "tally.hpp"

namespace cu2cl::interop {
namespace {

using runtime::ArgumentInfo;
using runtime::ArgumentKind;
using runtime::pointer_of;
using Use = runtime::Access;

/// A pointer this close before an allocation may be meant for it, even from within another.
constexpr std::size_t near_bytes = 64;
/// How far before an allocation a pointer into none may be.
constexpr std::size_t far_bytes = std::size_t{64} << 10U;
constexpr std::size_t cuda_alignment = 256;
constexpr std::size_t words_per_scan = std::size_t{1} << 17U;
/// No buffer bridges more, so the addresses between are not searched.
constexpr std::size_t longest_bridge = std::size_t{16} << 30U;
constexpr std::size_t cheap_bytes = std::size_t{16} << 20U;
constexpr std::size_t most_slabs = 64;
/// A stored word this near to the launch's memory may be a pointer, though it is in no allocation.
constexpr std::size_t cuda_neighbourhood = std::size_t{256} << 30U;
/// These bound the search for where stored pointers came from.
constexpr std::size_t most_traced_pointers = 64;
constexpr std::size_t words_beside_pointer = 2;
constexpr std::size_t largest_table_of_counts = 256;

bool could_be_pointer(std::uint64_t word) { return word >> 32U != 0 && word >> 48U == 0; }

class Reach {
public:
    Reach(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel, const runtime::Geometry& geometry,
          void* const* parameters, Straying straying)
        : kernel_(kernel), info_(*kernel.info), geometry_(geometry), parameters_(parameters), straying_(straying) {
        const std::vector<runtime::VariableInfo>& declared = kernel.form->manifest.variables;
        for (std::size_t i = 0; i < declared.size(); ++i) {
            // Asking for a variable that nvcc has dropped would leave an error for the program to find.
            if (!uses_variable(i)) continue;
            void* address = nullptr;
            const auto host = kernel.bindings->find(declared[i].name);
            if (host == kernel.bindings->end() || cuda.symbol_address(&address, host->second) != cudaSuccess) {
                throw runtime::PortError(cu2clErrorInvalidSymbol, "kernel " + info_.name + " uses the variable " +
                                                                      declared[i].name + ", which CUDA does not have");
            }
            const Range range{address_of(address), std::max<std::size_t>(declared[i].size, 1)};
            found_[range.start] = {{range}, declared[i].name};
            note_counts_in(range, declared[i].type);
        }
    }

    void add_arguments() {
        std::vector<const ArgumentInfo*> pointers;
        for (const ArgumentInfo& argument : info_.arguments) {
            if (argument.kind == ArgumentKind::variable) {
                for (auto& [start, entry] : found_) {
                    if (entry.variable == argument.name) grant(&entry, argument.access);
                }
            } else if (argument.kind == ArgumentKind::buffer && pointer_of(argument, parameters_) != 0) {
                Entry* entry = find_at(pointer_of(argument, parameters_));
                grant(entry, argument.access);
                if (entry != nullptr && argument.access == Use::read)
                    note_counts_in(entry->piece.range, argument.element);
                pointers.push_back(&argument);
            }
        }
        for (const auto& [start, entry] : found_) named_ends_.insert(entry.piece.range.end());
        for (const ArgumentInfo* argument : pointers) trace_argument(*argument);
    }

    /// Any aligned word may be a pointer, whatever type the kernel sees it as.
    void follow_stored_pointers(Use access, const std::set<Leap>& leaps) {
        std::vector<std::uint64_t> words;
        for (std::size_t i = 0; i < info_.parameters.size(); ++i) {
            if (is_buffer(i)) continue;
            words.assign(info_.parameters[i].size / sizeof(std::uint64_t), 0);
            if (!words.empty()) std::memcpy(words.data(), parameters_[i], words.size() * sizeof(std::uint64_t));
            scan(words);
        }
        for (const auto& [start, entry] : found_) unscanned_.insert(start);
        do {
            while (!unscanned_.empty()) {
                Entry& entry = found_.at(unscanned_.extract(unscanned_.begin()).value());
                grant(&entry, access | Use::read);
                const Range range = entry.piece.range;
                for (CUdeviceptr at = (range.start + 7) / 8 * 8; at + 8 <= range.end(); at += words.size() * 8) {
                    words.resize(std::min<std::size_t>((range.end() - at) / 8, words_per_scan));
                    read_from_cuda(words.data(), {at, words.size() * 8});
                    tally().bytes_copied_from_cuda += words.size() * 8;
                    scan(words);
                }
            }
            repeat(leaps);
        } while (!unscanned_.empty());
        // The end of one allocation that the kernel has may be the start of another.
        for (const CUdeviceptr start : stored_starts_) {
            if (known_at(start - 1) != nullptr) bridge(start, start - 1, Use::none);
        }
    }

    /// Lets the kernel go where it has gone before.
    void repeat(const std::set<Leap>& leaps) {
        for (std::size_t known = 0; std::exchange(known, found_.size() + 1) != found_.size() + 1;) {
            for (const auto& [from, to] : leaps) {
                if (!is_staged(from) || !allocation_at(to)) continue;
                // Which of the pointers near `from` it was is not known.
                if (!bridge(from, to, Use::read_write)) {
                    throw OutOfReach(
                        "it follows a pointer from one allocation into another that cannot be in the "
                        "same OpenCL buffer");
                }
            }
        }
    }

    /// Fills the unguarded bytes before an allocation whose start may be an end pointer. Call it last.
    void add_fringes() {
        for (const auto& [start, access] : possible_ends_) {
            const std::optional<Range> before = ending_at(start);
            // Parts of allocations would keep evicting the whole ones from a scope.
            if (!before || known_at(start - 1) != nullptr || straying_ == Straying::caught_late) {
                bridge(start, start - 1, access);
            } else if (const Entry* home = known_at(start); home->variable.empty()) {
                const std::size_t size = std::min(before->size, unguarded_before(home->piece.range));
                found_[start - size] = {{{start - size, size}, access}};
                bridges_.emplace(start - size, start + 1);
            }
        }
    }

    std::vector<Span> spans() const {
        std::vector<Span> parts;
        parts.reserve(found_.size() + bridges_.size() + strays_.size());
        for (const auto& [start, entry] : found_) parts.push_back({entry.piece.range, {entry.piece}, entry.variable});
        for (const auto& [start, end] : bridges_) parts.push_back({{start, end - start}, {}, {}});
        for (const CUdeviceptr stray : strays_) parts.push_back({{stray, 1}, {}, {}});
        return merged(std::move(parts));
    }

private:
    struct Entry {
        Piece piece;
        std::string_view variable{};
    };

    bool uses_variable(std::size_t index) const {
        return std::any_of(info_.arguments.begin(), info_.arguments.end(), [&](const ArgumentInfo& argument) {
            return argument.kind == ArgumentKind::variable && argument.variable == index;
        });
    }

    bool is_buffer(std::size_t parameter) const {
        return info_.parameters[parameter].type == "ptr" &&
               std::ranges::any_of(info_.arguments, [&](const ArgumentInfo& argument) {
                   return argument.kind == ArgumentKind::buffer && argument.parameter == parameter;
               });
    }

    static void grant(Entry* entry, Use access) {
        if (entry != nullptr) entry->piece.access = entry->piece.access | access;
    }

    Entry* known_at(CUdeviceptr address) {
        const auto after = found_.upper_bound(address);
        if (after == found_.begin()) return nullptr;
        Entry& entry = std::prev(after)->second;
        return entry.piece.range.contains(address) ? &entry : nullptr;
    }

    /// Adds the allocation that holds `address`, if there is one.
    Entry* find_at(CUdeviceptr address) {
        if (Entry* known = known_at(address)) return known;
        const std::optional<Range> allocation = allocation_at(address);
        if (!allocation) return nullptr;
        // CUDA may report a module's variables as one allocation, and some of them are already here.
        CUdeviceptr start = allocation->start;
        CUdeviceptr end = allocation->end();
        const auto after = found_.upper_bound(address);
        if (after != found_.end()) end = std::min(end, after->first);
        if (after != found_.begin()) start = std::max(start, std::prev(after)->second.piece.range.end());
        unscanned_.insert(start);
        return &(found_[start] = {{{start, end - start}}});
    }

    static void read_from_cuda(void* to, Range from) {
        copy_async(address_of(to), from.start, from.size, own_stream());
        synchronize(own_stream());
    }

    /// Small tables and variables hold offsets as parameters do.
    void note_counts_in(Range range, const std::string& type) {
        if (range.size <= largest_table_of_counts && !type.starts_with('f')) tables_of_counts_.push_back(range);
    }

    /// A pointer to the start of an allocation is nearly always that, and is not worth a wait for the GPU.
    Biases biases_for(CUdeviceptr pointer, Counts counts) {
        const Range home = home_of(pointer);
        if (pointer == home.start && home.size != 0)
            return possible_biases(kernel_, geometry_, parameters_, std::move(counts), false);
        for (const Range& table : std::exchange(tables_of_counts_, {})) {
            runtime::Bytes bytes(table.size);
            read_from_cuda(bytes.data(), table);
            add_counts(counts_in_tables_, bytes);
        }
        counts.insert(counts_in_tables_.begin(), counts_in_tables_.end());
        return possible_biases(kernel_, geometry_, parameters_, std::move(counts), true);
    }

    /// One of the program's allocations that starts at `address`.
    static std::optional<Range> starting_at(CUdeviceptr address) {
        const std::optional<Range> found = address % cuda_alignment == 0 ? allocation_at(address) : std::nullopt;
        return found && found->start == address && !DeviceMemory::is_reserved(address) ? found : std::nullopt;
    }

    /// Puts both addresses into one buffer, with every allocation between. False if that cannot be.
    bool bridge(CUdeviceptr from, CUdeviceptr to, Use access) {
        const CUdeviceptr start = std::min(from, to);
        const CUdeviceptr end = std::max(from, to) + 1;
        if (end - start > longest_bridge) return false;
        for (auto known = found_.begin(); has_variables() && known != found_.end(); ++known) {
            const Range& range = known->second.piece.range;
            if (!known->second.variable.empty() && range.start < end && start < range.end()) return false;
        }
        for (CUdeviceptr at = start; at < end;) {
            Entry* entry = known_at(at);
            if (const auto other = entry == nullptr ? allocation_at(at) : std::nullopt;
                other && !DeviceMemory::is_reserved(other->start)) {
                entry = find_at(at);
                entry->piece.is_neighbour = true;
            }
            grant(entry, access);
            at = entry != nullptr ? entry->piece.range.end() : (at / cuda_alignment + 1) * cuda_alignment;
        }
        bridges_.emplace(start, end);
        return true;
    }

    bool is_staged(CUdeviceptr address) {
        return known_at(address) != nullptr || strays_.contains(address) ||
               std::ranges::any_of(bridges_, [&](const auto& bridge) { return bridge.first == address; });
    }

    bool has_guards() const { return straying_ == Straying::caught || straying_ == Straying::caught_late; }
    bool is_cautious() const { return straying_ == Straying::unnoticed || straying_ == Straying::caught_late; }
    bool has_variables() const { return info_.find(ArgumentKind::variable) != nullptr; }

    /// Bridges to the first allocation that starts within `distance` after `pointer`.
    bool bridge_to_next(CUdeviceptr pointer, std::size_t distance, Use access) {
        for (CUdeviceptr start = (pointer / cuda_alignment + 1) * cuda_alignment; start - pointer <= distance;
             start += cuda_alignment) {
            if (starting_at(start)) return bridge(pointer, start, access);
        }
        return false;
    }

    /// Bridges to each allocation that `pointer` is one of `biases` away from. `home` is the one that it is in.
    bool bridge_to_origins(CUdeviceptr pointer, Range home, const Biases& biases, std::size_t element, Use access) {
        if (pointer == home.start && home.size != 0) return bridge_from_start(home, biases, element, access);
        bool found = false;
        for (const std::uint64_t bias : biases) {
            for (const CUdeviceptr start : {pointer + bias * element, pointer - bias * element}) {
                const bool is_guarded =
                    straying_ == Straying::caught && (start > pointer || unguarded_before(home) == 0);
                if (home.contains(start) || is_guarded || !starting_at(start)) continue;
                found = bridge(pointer, start, access) || found;
            }
        }
        return found;
    }

    /// Nearly every pointer is an allocation's start, and sizes are round numbers. So one counts as biased only if it
    /// ends the allocation before, if a copy of all between is cheap, or among the equal slabs of a decomposition.
    bool bridge_from_start(Range home, const Biases& biases, std::size_t element, Use access) {
        if (!is_cautious()) return false;
        bool found = false;
        if (const std::optional<Range> before = ending_at(home.start);
            before && before->size % element == 0 && std::ranges::binary_search(biases, before->size / element)) {
            found = bridge(home.start, before->start, access);
        }
        const std::size_t farthest = std::max(cheap_bytes, most_slabs * home.size);
        for (auto bias = std::ranges::lower_bound(biases, home.size / element);
             bias != biases.end() && *bias * element <= farthest; ++bias) {
            const std::optional<Range> origin = starting_at(home.start + *bias * element);
            if (!origin) continue;
            const auto [smaller, larger] = std::minmax(origin->size, home.size);
            if (*bias * element > cheap_bytes && larger > 2 * smaller) continue;
            found = bridge(home.start, origin->start, access) || found;
        }
        return found;
    }

    static std::optional<Range> ending_at(CUdeviceptr address) {
        const std::optional<Range> found = allocation_at(address - 1);
        return found && found->end() == address && !DeviceMemory::is_reserved(found->start) ? found : std::nullopt;
    }

    /// How far a kernel can go back from the start of `home` without touching a guard page.
    static std::size_t unguarded_before(Range home) {
        const std::size_t lead = home.start % runtime::buffer_alignment;
        return lead + bytes_before_guarded(lead + std::max<std::size_t>(home.size, 1));
    }

    /// A pointer to the start of `home` may be the end of the allocation before.
    void allow_for_end(Range home, Use access) {
        if (named_ends_.contains(home.start) && (access == Use::none || is_cautious())) {
            bridge(home.start, home.start - 1, access);
        } else if (has_guards() && access != Use::none && unguarded_before(home) != 0 && ending_at(home.start)) {
            Use& known = possible_ends_[home.start];
            known = known | access;
        }
    }

    Range home_of(CUdeviceptr pointer) {
        const Entry* entry = known_at(pointer);
        return entry != nullptr ? entry->piece.range : Range{pointer, 0};
    }

    void trace_argument(const ArgumentInfo& argument) {
        const CUdeviceptr pointer = pointer_of(argument, parameters_);
        const Range home = home_of(pointer);
        const Use access = argument.access;
        bool found = home.size != 0;
        if (!found) {
            const bool is_end = allocation_at(pointer - 1) && bridge(pointer, pointer - 1, access);
            found = bridge_to_next(pointer, is_end ? near_bytes : far_bytes, access) || is_end;
        } else if (pointer != home.start) {
            bridge_to_next(pointer, near_bytes, access);
        } else {
            allow_for_end(home, access);
        }
        if (access == Use::none) return;
        if (pointer == home.start && found && !is_cautious()) return;
        const Biases biases = biases_for(pointer, {});
        // A pitch is in bytes.
        for (const std::size_t element : std::set{size_of_type(kernel_.form->manifest, argument.element), 1UL}) {
            found = bridge_to_origins(pointer, home, biases, element, access) || found;
        }
        if (found || !could_be_pointer(pointer)) return;
        if (straying_ == Straying::unnoticed) {
            throw OutOfReach(argument.name + " points to no device, managed or pinned memory");
        }
        if (has_guards()) strays_.insert(pointer);
    }

    bool is_near_memory(std::uint64_t word) const {
        const auto after = found_.lower_bound(word - std::min(word, cuda_neighbourhood));
        return after != found_.end() && after->first < word + cuda_neighbourhood;
    }

    /// What is added here is scanned later, and gets its access then.
    void trace_stored(CUdeviceptr pointer, std::span<const std::uint64_t> beside) {
        const Range home = home_of(pointer);
        if (home.size == 0) {
            if (allocation_at(pointer - 1)) bridge(pointer, pointer - 1, Use::none);
            bridge_to_next(pointer, page_size, Use::none);
            if (has_guards()) strays_.insert(pointer);
        }
        if (pointer == home.start && home.size != 0)
            allow_for_end(home, info_.find(ArgumentKind::pointer_table)->access | Use::read);
        Counts counts;
        for (const std::uint64_t& word : beside) {
            if (!could_be_pointer(word) || !is_near_memory(word))
                add_counts(counts, std::as_bytes(std::span(&word, 1)));
        }
        const Biases biases = biases_for(pointer, std::move(counts));
        std::set<std::size_t> elements{1, 2, 4, 8, 16};
        for (const format::TypeInfo& type : kernel_.form->manifest.types) elements.insert(type.size);
        for (const std::size_t element : elements) bridge_to_origins(pointer, home, biases, element, Use::none);
    }

    void scan(std::span<const std::uint64_t> words) {
        std::uint64_t previous = 0;
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::uint64_t word = words[i];
            if (!could_be_pointer(word) || word == std::exchange(previous, word)) continue;
            Entry* entry = find_at(word);
            if (entry == nullptr && !is_near_memory(word)) continue;
            if (entry != nullptr) entry->piece.is_neighbour = false;
            if (entry != nullptr && entry->piece.range.start == word) stored_starts_.insert(word);
            // Those into no allocation have a share of their own.
            std::set<CUdeviceptr>& traced = entry != nullptr ? traced_inside_ : traced_outside_;
            if (traced.size() == most_traced_pointers || !traced.insert(word).second) continue;
            const std::size_t first = i - std::min(i, words_beside_pointer);
            trace_stored(word, words.subspan(first, std::min(words.size(), i + 1 + words_beside_pointer) - first));
        }
    }

    const runtime::RoutedKernel& kernel_;
    const runtime::KernelInfo& info_;
    const runtime::Geometry& geometry_;
    void* const* parameters_;
    Straying straying_;
    std::map<CUdeviceptr, Entry> found_;
    std::set<CUdeviceptr> unscanned_;
    std::vector<Range> tables_of_counts_;
    Counts counts_in_tables_;
    /// The ends of the allocations that arguments point into, and the starts that stored pointers point to.
    std::set<CUdeviceptr> named_ends_;
    std::set<CUdeviceptr> stored_starts_;
    std::map<CUdeviceptr, Use> possible_ends_;
    std::set<CUdeviceptr> traced_inside_;
    std::set<CUdeviceptr> traced_outside_;
    /// The start and end of addresses that must be in one buffer.
    std::set<std::pair<CUdeviceptr, CUdeviceptr>> bridges_;
    /// Pointers into no allocation. Each gets a buffer for the sake of its guard pages.
    std::set<CUdeviceptr> strays_;
};

}  // namespace

std::vector<Span> merged(std::vector<Span> parts) {
    std::ranges::sort(parts, {}, [](const Span& part) { return part.range.start; });
    std::vector<Span> all;
    for (Span& part : parts) {
        if (all.empty() || all.back().range.end() <= part.range.start) {
            all.push_back(std::move(part));
            continue;
        }
        Span& span = all.back();
        span.range.size = std::max(span.range.end(), part.range.end()) - span.range.start;
        for (const Piece& piece : part.pieces) {
            const auto place = std::ranges::lower_bound(span.pieces, piece.range.start, {},
                                                        [](const Piece& other) { return other.range.start; });
            if (place == span.pieces.end() || place->range != piece.range) {
                span.pieces.insert(place, piece);
            } else {
                *place = {piece.range, place->access | piece.access, place->is_neighbour && piece.is_neighbour};
            }
        }
    }
    return all;
}

std::vector<Span> find_reach(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                             const runtime::Geometry& geometry, void* const* parameters, Straying straying,
                             const std::set<Leap>& leaps) {
    Reach reach(cuda, kernel, geometry, parameters, straying);
    reach.add_arguments();
    reach.repeat(leaps);
    if (const ArgumentInfo* table = kernel.info->find(ArgumentKind::pointer_table)) {
        reach.follow_stored_pointers(table->access, leaps);
    }
    reach.add_fringes();
    return reach.spans();
}

}  // namespace cu2cl::interop
