#include "reach.hpp"

#include <algorithm>
#include <cstring>

#include "cuda_kernels.hpp"
#include "tally.hpp"

namespace cu2cl::interop {
namespace {

using runtime::ArgumentInfo;
using runtime::ArgumentKind;
using Use = runtime::Access;

constexpr std::size_t words_per_scan = std::size_t{1} << 17U;

class Reach {
public:
    Reach(const runtime::RoutedKernel& kernel, const runtime::Geometry& geometry, void* const* parameters,
          Straying straying)
        : kernel_(kernel),
          info_(*kernel.info),
          parameters_(parameters),
          origins_(footprint_, kernel, geometry, parameters, straying) {}

    void add_variables(const detail::CudaRuntime& cuda) {
        for (const ArgumentInfo& argument : info_.arguments) {
            if (argument.kind != ArgumentKind::variable) continue;
            const runtime::VariableInfo& declared = kernel_.form->manifest.variables.at(argument.variable);
            const Range range{variable_address(cuda, kernel_, argument), std::max<std::size_t>(declared.size, 1)};
            footprint_.add_variable(range, declared.name, argument.access);
            origins_.note_counts_in(range, declared.type);
        }
    }

    void add_pointers() {
        std::vector<const ArgumentInfo*> pointers;
        for (const ArgumentInfo& argument : info_.arguments) {
            if (argument.kind != ArgumentKind::buffer || runtime::pointer_of(argument, parameters_) == 0) continue;
            pointers.push_back(&argument);
            Footprint::Entry* entry = footprint_.find_at(runtime::pointer_of(argument, parameters_));
            if (entry == nullptr) continue;
            entry->grant(argument.access);
            if (argument.access == Use::read) origins_.note_counts_in(entry->piece.range, argument.element);
        }
        origins_.trace_arguments(pointers);
    }

    /// Any aligned word may be a pointer, whatever type the kernel sees it as.
    void follow_stored_pointers(Use access, const std::set<Leap>& leaps) {
        std::vector<std::uint64_t> words;
        for (std::size_t i = 0; i < info_.parameters.size(); ++i) {
            if (is_buffer(i)) continue;
            words.assign(info_.parameters[i].size / sizeof(std::uint64_t), 0);
            if (!words.empty()) std::memcpy(words.data(), parameters_[i], words.size() * sizeof(std::uint64_t));
            scan(words, access);
        }
        do {
            while (Footprint::Entry* entry = footprint_.take_unvisited()) {
                entry->grant(access);
                const Range range = entry->piece.range;
                for (CUdeviceptr at = (range.start + 7) / 8 * 8; at + 8 <= range.end(); at += words.size() * 8) {
                    words.resize(std::min<std::size_t>((range.end() - at) / 8, words_per_scan));
                    read_from_cuda(words.data(), {at, words.size() * 8});
                    tally().bytes_copied_from_cuda += words.size() * 8;
                    scan(words, access);
                }
            }
            repeat(leaps);
        } while (footprint_.has_unvisited());
        footprint_.note_stored_pointers();
        // The end of one allocation that the kernel has may be the start of another.
        for (const CUdeviceptr start : stored_starts_) {
            if (footprint_.known_at(start - 1) != nullptr) footprint_.bridge(start, start - 1, Use::none);
        }
    }

    /// Lets the kernel go where it has gone before. What one leap adds may be the start of another.
    void repeat(const std::set<Leap>& leaps) {
        std::size_t known = 0;
        do {
            known = footprint_.count();
            for (const auto& [from, to] : leaps) {
                if (!footprint_.covers(from) || !allocation_at(to)) continue;
                // Which of the pointers near `from` it was is not known.
                if (!footprint_.bridge(from, to, Use::read_write)) {
                    throw OutOfReach(
                        "it follows a pointer from one allocation into another that cannot be in the "
                        "same OpenCL buffer");
                }
            }
        } while (footprint_.count() != known);
    }

    std::vector<Span> spans() const { return footprint_.spans(); }

private:
    bool is_buffer(std::size_t parameter) const {
        return info_.parameters[parameter].type == "ptr" &&
               std::ranges::any_of(info_.arguments, [&](const ArgumentInfo& argument) {
                   return argument.kind == ArgumentKind::buffer && argument.parameter == parameter;
               });
    }

    void scan(std::span<const std::uint64_t> words, Use access) {
        std::uint64_t previous = 0;
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::uint64_t word = words[i];
            if (!could_be_pointer(word) || word == std::exchange(previous, word)) continue;
            if (Footprint::Entry* entry = footprint_.find_at(word)) {
                entry->piece.is_neighbour = false;
                if (entry->piece.range.start == word) stored_starts_.insert(word);
            } else if (!footprint_.is_near(word)) {
                continue;
            }
            origins_.trace_stored(words, i, access);
        }
    }

    const runtime::RoutedKernel& kernel_;
    const runtime::KernelInfo& info_;
    void* const* parameters_;
    Footprint footprint_;
    Origins origins_;
    /// The starts of allocations that stored pointers point to.
    std::set<CUdeviceptr> stored_starts_;
};

}  // namespace

CUdeviceptr variable_address(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                             const ArgumentInfo& argument) {
    const std::string& name = kernel.form->manifest.variables.at(argument.variable).name;
    void* address = nullptr;
    const auto host = kernel.bindings->find(name);
    if (host == kernel.bindings->end() || cuda.symbol_address(&address, host->second) != cudaSuccess) {
        throw runtime::PortError(cu2clErrorInvalidSymbol, "kernel " + kernel.info->name + " uses the variable " + name +
                                                              ", which CUDA does not have");
    }
    return address_of(address);
}

std::vector<Span> find_reach(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                             const runtime::Geometry& geometry, void* const* parameters, Straying straying,
                             const std::set<Leap>& leaps) {
    Reach reach(kernel, geometry, parameters, straying);
    reach.add_variables(cuda);
    reach.add_pointers();
    reach.repeat(leaps);
    if (const ArgumentInfo* table = kernel.info->find(ArgumentKind::pointer_table)) {
        reach.follow_stored_pointers(table->access | Use::read, leaps);
    }
    return reach.spans();
}

}  // namespace cu2cl::interop
