#include "residency.hpp"

#include <algorithm>
#include <map>
#include <thread>

#include "cuda_kernels.hpp"
#include "external_memory.hpp"
#include "staging.hpp"
#include "tally.hpp"

namespace cu2cl::interop {
namespace {

using Use = runtime::Access;

thread_local int scope_depth = 0;

/// A span on the device. Each piece's access is all that launches have done to it since it came.
class Resident {
public:
    Resident(const Span& wanted, const cu2clNativeQueue& queue)
        : range_(wanted.range),
          lead_(wanted.variable.empty() ? range_.start % runtime::buffer_alignment : 0),
          is_variable_(!wanted.variable.empty()),
          queue_(queue.queue),
          pieces_(wanted.pieces) {
        for (Piece& piece : pieces_) piece.access = Use::none;
        if (pieces_.size() == 1) external_ = ExternalMemory::find(range_.start, queue.context);
        if (external_ == nullptr) block_.emplace(queue_, lead_ + range_.size, Lease::Users::devices_only);
    }

    /// Whether it can serve `wanted` as it is.
    bool serves(const Span& wanted, cl_command_queue queue) const {
        if (queue != queue_ || wanted.range != range_ || is_variable_ == wanted.variable.empty()) return false;
        // Even in a scope, programs set their constants between launches.
        if (is_variable_ && !writes(pieces_.front().access)) return false;
        return std::equal(pieces_.begin(), pieces_.end(), wanted.pieces.begin(), wanted.pieces.end(),
                          [&](const Piece& held, const Piece& piece) {
                              return held.range == piece.range &&
                                     (!loaded_ || held.access != Use::none || piece.access == Use::none);
                          });
    }

    /// Enqueues a copy, on the GPU, of what may be written. It later tells the kernel's changes from other streams'.
    void start_snapshot(const Span& wanted) {
        for (std::size_t i = 0; block_ && i < pieces_.size(); ++i) {
            const auto& [range, access] = wanted.pieces[i];
            if (!writes(access) || writes(pieces_[i].access)) continue;
            // If it was loaded for reading, CUDA's bytes may have changed since, and the block's are what counts.
            const CUdeviceptr source = loaded_ ? block_->map_for_cuda(CL_MAP_READ) + offset_of(range) : range.start;
            copy_async(block_->snapshot() + offset_of(range), source, range.size, own_stream());
        }
    }

    /// Enqueues the copies from CUDA, after the snapshot.
    void start_loading(const Span& wanted) {
        if (!block_ || loaded_) return;
        for (const auto& [range, access] : wanted.pieces) {
            if (access == Use::none) continue;
            const CUdeviceptr source = writes(access) ? block_->snapshot() + offset_of(range) : range.start;
            const CUdeviceptr staged = block_->map_for_cuda(CL_MAP_WRITE_INVALIDATE_REGION) + offset_of(range);
            copy_async(staged, source, range.size, own_stream());
            tally().bytes_copied_from_cuda += range.size;
        }
    }

    /// Call once those copies are done.
    cl_mem hand_to_device() {
        loaded_ = true;
        user = std::this_thread::get_id();
        in_scope = in_scope || scope_depth > 0;
        return block_ ? block_->unmap() : external_->acquire(queue_);
    }

    void record_launch(const Span& span) {
        for (std::size_t i = 0; i < pieces_.size(); ++i) pieces_[i].access = pieces_[i].access | span.pieces[i].access;
    }

    /// Enqueues the copies to CUDA.
    void start_writing_back() {
        if (!block_) return external_->release(queue_);
        for (const auto& [range, access] : pieces_) {
            // A program may free an allocation before its scope ends.
            if (!writes(access) || (!is_variable_ && !allocation_at(range.start))) continue;
            write_changed_bytes(range.start, block_->map_for_cuda(CL_MAP_READ) + offset_of(range), block_->is_on_gpu(),
                                block_->snapshot() + offset_of(range), range.size);
            tally().bytes_copied_to_cuda += range.size;
        }
    }

    Range range() const { return range_; }

    /// The thread whose launch used it last.
    std::thread::id user;
    /// Whether a scope that is still open has used it.
    bool in_scope = false;

private:
    std::size_t offset_of(const Range& piece) const { return lead_ + (piece.start - range_.start); }

    Range range_;
    std::size_t lead_;
    bool is_variable_;
    cl_command_queue queue_;
    std::vector<Piece> pieces_;
    bool loaded_ = false;
    /// One of the two: the memory of a SharedBuffer on the same GPU needs no block.
    std::optional<Lease> block_;
    ExternalMemory* external_ = nullptr;
};

std::map<CUdeviceptr, Resident>& residents() {
    static auto& all = *new std::map<CUdeviceptr, Resident>;  // Static destructors may still launch.
    return all;
}

/// Waits for own_stream() also when an exception is on its way, since pending copies use blocks that are then freed.
template <class Enqueue>
void copy_and_wait(Enqueue enqueue) {
    try {
        enqueue();
    } catch (...) {
        driver().cuStreamSynchronize(own_stream());
        throw;
    }
    synchronize(own_stream());
}

/// If this fails, those in a scope stay resident and lose nothing. Others go all the same: CUDA is free to change their
/// allocations, and a later launch would start from stale bytes.
template <class Chosen>
void evict_if(Chosen chosen) {
    const auto is_chosen = [&](const auto& entry) { return chosen(entry.second); };
    if (std::none_of(residents().begin(), residents().end(), is_chosen)) return;
    try {
        copy_and_wait([&] {
            for (auto& entry : residents()) {
                if (is_chosen(entry)) entry.second.start_writing_back();
            }
        });
    } catch (...) {
        std::erase_if(residents(), [&](const auto& entry) { return is_chosen(entry) && !entry.second.in_scope; });
        throw;
    }
    std::erase_if(residents(), is_chosen);
}

/// One of `spans`, which are sorted and apart, that overlaps the resident; or null.
const Span* overlapping(const std::vector<Span>& spans, const Resident& resident) {
    const auto span = std::partition_point(spans.begin(), spans.end(),
                                           [&](const Span& s) { return s.range.end() <= resident.range().start; });
    return span != spans.end() && span->range.start < resident.range().end() ? &*span : nullptr;
}

void make_resident(const std::vector<Span>& spans, const cu2clNativeQueue& queue) {
    for (const Span& span : spans) residents().try_emplace(span.range.start, span, queue);
}

}  // namespace

std::vector<runtime::LentBuffer> stage(const std::vector<Span>& spans, const cu2clNativeQueue& queue) {
    evict_if([&](const Resident& resident) {
        const Span* span = overlapping(spans, resident);
        return span != nullptr && !resident.serves(*span, queue.queue);
    });
    try {
        make_resident(spans, queue);
    } catch (const BudgetError&) {
        evict_if([&](const Resident& resident) { return overlapping(spans, resident) == nullptr; });
        make_resident(spans, queue);
    }
    // All of CUDA's work on the GPU before any of OpenCL's, since each change between the two costs 0.14 ms.
    copy_and_wait([&] {
        for (const Span& span : spans) residents().at(span.range.start).start_snapshot(span);
    });
    copy_and_wait([&] {
        for (const Span& span : spans) residents().at(span.range.start).start_loading(span);
    });
    std::vector<runtime::LentBuffer> buffers;
    buffers.reserve(spans.size());
    for (const Span& span : spans) {
        buffers.push_back(
            {span.range.start, span.range.size, residents().at(span.range.start).hand_to_device(), span.variable});
    }
    return buffers;
}

void finish_launch(const std::vector<Span>& spans) {
    for (const Span& span : spans) residents().at(span.range.start).record_launch(span);
    if (scope_depth == 0) evict_if([&](const Resident& resident) { return overlapping(spans, resident) != nullptr; });
}

void abandon_launch(const std::vector<Span>& spans) {
    evict_if([&](const Resident& resident) { return overlapping(spans, resident) != nullptr; });
}

void evict_all() {
    evict_if([](const Resident&) { return true; });
}

ResidentScope::ResidentScope() { ++scope_depth; }

ResidentScope::~ResidentScope() {
    if (--scope_depth != 0) return;
    final_call([] {
        const Lock lock;
        const auto is_mine = [](const Resident& resident) { return resident.user == std::this_thread::get_id(); };
        for (auto& [start, resident] : residents()) resident.in_scope = resident.in_scope && !is_mine(resident);
        evict_if(is_mine);
    });
}

}  // namespace cu2cl::interop
