#include "reach.hpp"

#include <cu2cl/internal/messages.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "cuda_kernels.hpp"
#include "tally.hpp"

namespace cu2cl::interop {
namespace {

using runtime::ArgumentInfo;
using runtime::ArgumentKind;
using Use = runtime::Access;

/// A pointer this close before an allocation may be meant for it, even from within another.
constexpr std::size_t near_bytes = 64;
/// How far before an allocation a pointer into none may be.
constexpr std::size_t far_bytes = std::size_t{64} << 10U;
constexpr std::size_t cuda_alignment = 256;
constexpr std::size_t words_per_scan = std::size_t{1} << 17U;

bool could_be_pointer(std::uint64_t word) { return word >> 32U != 0 && word >> 48U == 0; }

class Reach {
public:
    Reach(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel) : info_(*kernel.info) {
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
        }
    }

    void add_arguments(void* const* parameters) {
        std::vector<const ArgumentInfo*> compared;
        for (const ArgumentInfo& argument : info_.arguments) {
            if (argument.kind == ArgumentKind::variable) {
                for (auto& [start, entry] : found_) {
                    if (entry.variable == argument.name) grant(&entry, argument.access);
                }
            } else if (argument.kind == ArgumentKind::buffer && argument.access == Use::none) {
                compared.push_back(&argument);
            } else if (argument.kind == ArgumentKind::buffer) {
                add_pointer(pointer_of(argument, parameters), argument);
            }
        }
        // Pointers that are only compared come last, to see whether they end an allocation of the others.
        for (const ArgumentInfo* argument : compared) add_pointer(pointer_of(*argument, parameters), *argument);
    }

    /// Any aligned word may be a pointer, whatever type the kernel sees it as.
    void follow_stored_pointers(void* const* parameters, Use access) {
        std::vector<std::uint64_t> words;
        for (std::size_t i = 0; i < info_.parameters.size(); ++i) {
            words.assign(info_.parameters[i].size / sizeof(std::uint64_t), 0);
            if (!words.empty()) std::memcpy(words.data(), parameters[i], words.size() * sizeof(std::uint64_t));
            scan(words);
        }
        for (const auto& [start, entry] : found_) unscanned_.insert(start);
        while (!unscanned_.empty()) {
            Entry& entry = found_.at(unscanned_.extract(unscanned_.begin()).value());
            grant(&entry, access | Use::read);
            const Range range = entry.piece.range;
            for (CUdeviceptr at = (range.start + 7) / 8 * 8; at + 8 <= range.end(); at += words.size() * 8) {
                words.resize(std::min<std::size_t>((range.end() - at) / 8, words_per_scan));
                copy_async(address_of(words.data()), at, words.size() * 8, own_stream());
                synchronize(own_stream());
                tally().bytes_copied_from_cuda += words.size() * 8;
                scan(words);
            }
        }
    }

    std::vector<Span> spans() const {
        std::vector<Span> all;
        for (const auto& [start, entry] : found_) {
            if (!entry.joins_previous) all.push_back({entry.piece.range, {}, entry.variable});
            all.back().pieces.push_back(entry.piece);
            all.back().range.size = entry.piece.range.end() - all.back().range.start;
        }
        return all;
    }

private:
    struct Entry {
        Piece piece;
        std::string_view variable{};
        bool joins_previous = false;
    };

    bool uses_variable(std::size_t index) const {
        return std::any_of(info_.arguments.begin(), info_.arguments.end(), [&](const ArgumentInfo& argument) {
            return argument.kind == ArgumentKind::variable && argument.variable == index;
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

    /// The first allocation that starts within `distance` after `address`.
    Entry* find_after(CUdeviceptr address, std::size_t distance) {
        for (CUdeviceptr start = (address / cuda_alignment + 1) * cuda_alignment; start - address <= distance;
             start += cuda_alignment) {
            const std::optional<Range> allocation = allocation_at(start);
            if (allocation && allocation->start == start) return find_at(start);
        }
        return nullptr;
    }

    void add_pointer(CUdeviceptr pointer, const ArgumentInfo& argument) {
        if (pointer == 0) return;
        Entry* lower = find_at(pointer);
        Entry* upper = nullptr;
        if (lower != nullptr && lower->piece.range.start == pointer) {
            if (argument.access == Use::none) upper = std::exchange(lower, known_at(pointer - 1));
        } else {
            if (lower == nullptr) lower = find_at(pointer - 1);
            upper = find_after(pointer, lower != nullptr ? near_bytes : far_bytes);
        }
        grant(lower, argument.access);
        grant(upper, argument.access);
        if (lower != nullptr && upper != nullptr && lower != upper && lower->variable.empty() &&
            upper->variable.empty()) {
            upper->joins_previous = true;
        }
        if (lower == nullptr && upper == nullptr && argument.access != Use::none) {
            runtime::print_message_once("warning: " + argument.name + " of kernel " + info_.name +
                                        " points to no device, managed or pinned memory");
        }
    }

    void scan(const std::vector<std::uint64_t>& words) {
        std::uint64_t previous = 0;
        for (const std::uint64_t word : words) {
            if (could_be_pointer(word) && word != std::exchange(previous, word)) find_at(word);
        }
    }

    const runtime::KernelInfo& info_;
    std::map<CUdeviceptr, Entry> found_;
    std::set<CUdeviceptr> unscanned_;
};

}  // namespace

std::vector<Span> find_reach(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                             void* const* parameters) {
    Reach reach(cuda, kernel);
    reach.add_arguments(parameters);
    if (const ArgumentInfo* table = kernel.info->find(ArgumentKind::pointer_table)) {
        reach.follow_stored_pointers(parameters, table->access);
    }
    return reach.spans();
}

}  // namespace cu2cl::interop
