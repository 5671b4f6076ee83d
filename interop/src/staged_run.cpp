#include "staged_run.hpp"

#include <algorithm>
#include <map>

#include "fringes.hpp"
#include "rehearsal.hpp"
#include "residency.hpp"
#include "staging.hpp"

namespace cu2cl::interop {
namespace {

constexpr int most_clashes = 3;
constexpr int most_widenings = 64;
constexpr std::size_t most_remembered_leaps = 256;

/// Where each kernel has gone before, so that a frame loop runs it twice only once.
std::set<Leap>& leaps_of(const runtime::KernelInfo& kernel) {
    static auto& all = *new std::map<std::string, std::set<Leap>>;  // Static destructors may still launch.
    std::set<Leap>& leaps = all[kernel.name];
    if (leaps.size() > most_remembered_leaps) leaps.clear();
    return leaps;
}

std::size_t atomic_bytes_of(const runtime::KernelInfo& kernel) {
    if (!kernel.uses_atomics) return 0;
    return kernel.needs.contains(runtime::Need::int64_atomics) || kernel.needs.contains(runtime::Need::fp64) ? 8 : 4;
}

bool has_neighbours(const std::vector<Span>& spans) {
    return std::ranges::any_of(spans, [](const Span& span) {
        return std::ranges::any_of(span.pieces, [](const Piece& piece) { return piece.is_neighbour; });
    });
}

bool may_wait_for_host(const runtime::KernelInfo& kernel, const std::vector<Span>& spans) {
    if (!kernel.polls) return false;
    // Locks and counts among blocks are at home in managed memory.
    const bool polls_flag = std::ranges::any_of(kernel.arguments, &runtime::ArgumentInfo::is_polled);
    const auto is_the_hosts = [&](const Piece& piece) {
        return !piece.is_neighbour && (is_pinned(piece.range.start) || (polls_flag && is_managed(piece.range.start)));
    };
    return std::ranges::any_of(spans, [&](const Span& span) { return std::ranges::any_of(span.pieces, is_the_hosts); });
}

}  // namespace

runtime::KernelOutput run_staged(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                                 const runtime::Geometry& geometry, void* const* parameters) {
    const runtime::KernelInfo& info = *kernel.info;
    const cu2clNativeQueue queue = runtime::side_queue(*kernel.device);
    const bool is_guarded = kernels_use_host_memory(queue.device, queue.context, queue.queue);
    const bool is_rehearsed = !is_guarded && rehearsals_are_on();
    Straying straying = is_guarded || is_rehearsed ? Straying::caught : Straying::unnoticed;
    if (is_guarded && is_in_scope()) straying = Straying::caught_late;
    runtime::catch_kernel_faults(*kernel.device);
    bool may_join = is_in_scope();
    std::set<Leap>& leaps = leaps_of(info);
    if (info.find(runtime::ArgumentKind::pointer_table) != nullptr) evict_all();

    for (int clashes = 0, widenings = 0; clashes < most_clashes && widenings < most_widenings;) {
        // Other threads may have launched since this one waited for its turn.
        if (info.uses_atomics) check(driver().cuCtxSynchronize(), "waiting for the GPU");
        const std::vector<Span> reach = find_reach(cuda, kernel, geometry, parameters, straying, leaps);
        if (may_wait_for_host(info, reach))
            throw OutOfReach(
                "it may wait for the host's writes to pinned or managed memory, which a copy would never show");
        std::vector<Span> spans = may_join ? joined_with_residents(reach) : reach;
        if (straying != Straying::unnoticed) spans = fit_for_guards(std::move(spans));
        runtime::KernelOutput output;
        Strayed strayed;
        try {
            const std::vector<runtime::LentBuffer> buffers = stage(spans, queue);
            const auto run = [&] { output = runtime::run_on_buffers(kernel, geometry, parameters, buffers); };
            if (is_guarded) strayed = run_watched(spans, host_memory_of(spans), run);
            if (is_rehearsed) strayed = rehearse(kernel, geometry, parameters, spans);
            if (!is_guarded && !strayed) run();
        } catch (const runtime::Error& error) {
            abandon_launch(spans);
            if (error.code() != cu2clErrorMemoryAllocation) throw;
            if (std::exchange(may_join, false) && !std::ranges::equal(spans, reach, {}, &Span::range, &Span::range))
                continue;
            if (!has_neighbours(spans)) throw;
            throw OutOfReach(
                "a pointer may belong to a neighbour of the allocation that it is in, and the device has "
                "no room for both (see CU2CL_STAGING_BUDGET)");
        } catch (...) {
            abandon_launch(spans);
            throw;
        }

        if (!strayed) {
            if (finish_launch(spans, atomic_bytes_of(info))) return output;
            ++clashes;
            continue;
        }
        leaps.insert(strayed.leaps.begin(), strayed.leaps.end());
        const bool can_repeat = is_rehearsed || !holds_results(spans);
        abandon_launch(spans);
        if (!can_repeat) {
            throw runtime::PortError(
                cu2clErrorLaunchFailure,
                "kernel " + info.name +
                    " followed a pointer out of the allocation that it is in, "
                    "and cannot be run again on the earlier results of its ResidentScope; launch it "
                    "outside the scope");
        }
        if (strayed.leaps.empty()) throw OutOfReach("it follows a pointer out of every allocation");
        ++widenings;
    }
    throw OutOfReach(info.uses_atomics ? "CUDA keeps changing the words that its atomics update"
                                       : "its pointers keep leading to further allocations");
}

}  // namespace cu2cl::interop
