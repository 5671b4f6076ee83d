#include "residency.hpp"

#include <algorithm>
#include <map>
#include <set>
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
          lead_(range_.start - buffer_start(wanted)),
          is_variable_(!wanted.variable.empty()),
          queue_(queue.queue),
          pieces_(wanted.pieces) {
        for (Piece& piece : pieces_) piece.access = Use::none;
        if (pieces_.size() == 1 && pieces_.front().range == range_)
            external_ = ExternalMemory::find(range_.start, queue.context);
        if (external_ == nullptr) block_.emplace(queue_, lead_ + range_.size, Lease::Users::devices_only);
    }

    /// Whether it can serve `wanted` as it is.
    bool serves(const Span& wanted, cl_command_queue queue) const {
        if (queue != queue_ || wanted.range != range_ || is_variable_ == wanted.variable.empty()) return false;
        // Even in a scope, programs set their constants between launches.
        if (is_variable_ && !writes(pieces_.front().access)) return false;
        return std::equal(pieces_.begin(), pieces_.end(), wanted.pieces.begin(), wanted.pieces.end(),
                          [&](const Piece& held, const Piece& piece) {
                              return held.range == piece.range && held.is_neighbour == piece.is_neighbour &&
                                     (!loaded_ || held.access != Use::none || piece.access == Use::none);
                          });
    }

    /// Enqueues a copy, on the GPU, of what may be written. It later tells the kernel's changes from other streams'.
    void start_snapshot(const Span& wanted) {
        for (std::size_t i = 0; block_ && i < pieces_.size(); ++i) {
            const auto& [range, access, is_neighbour] = wanted.pieces[i];
            if (!writes(access) || writes(pieces_[i].access) || is_gone(wanted.pieces[i])) continue;
            // If it was loaded for reading, CUDA's bytes may have changed since, and the block's are what counts.
            const CUdeviceptr source = loaded_ ? block_->map_for_cuda(CL_MAP_READ) + offset_of(range) : range.start;
            copy_async(block_->snapshot() + offset_of(range), source, range.size, own_stream());
        }
    }

    /// Enqueues the copies from CUDA, after the snapshot.
    void start_loading(const Span& wanted) {
        if (!block_ || loaded_) return;
        for (const Piece& piece : wanted.pieces) {
            const auto& [range, access, is_neighbour] = piece;
            if (access == Use::none || is_gone(piece)) continue;
            const CUdeviceptr source = writes(access) ? block_->snapshot() + offset_of(range) : range.start;
            const CUdeviceptr staged = block_->map_for_cuda(CL_MAP_WRITE_INVALIDATE_REGION) + offset_of(range);
            copy_async(staged, source, range.size, own_stream());
            filled_.insert(range.start);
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

    /// Where CUDA can read `part`, if that is in a piece which has been loaded.
    std::optional<CUdeviceptr> copy_of(Range part) {
        const auto piece =
            std::ranges::find_if(pieces_, [&](const Piece& one) { return one.range.contains(part.start); });
        if (piece == pieces_.end() || !filled_.contains(piece->range.start) || part.end() > piece->range.end())
            return {};
        return block_->map_for_cuda(CL_MAP_READ) + offset_of(part);
    }

    void record_launch(const Span& span, std::size_t atomic_bytes) {
        atomic_bytes_ = std::max(atomic_bytes_, atomic_bytes);
        for (std::size_t i = 0; i < pieces_.size(); ++i) pieces_[i].access = pieces_[i].access | span.pieces[i].access;
    }

    /// Adds the words that kernels with atomics may have changed, and enqueues their way to the GPU.
    void start_gathering_words(std::vector<ChangedWords>& all) {
        for (const Piece& piece : pieces_) {
            const auto [start, size] = words_of(piece);
            if (size == 0 || !must_write_back(piece)) continue;
            const std::size_t offset = offset_of({start, size});
            CUdeviceptr fresh = block_->map_for_cuda(CL_MAP_READ) + offset;
            if (!block_->is_on_gpu()) {
                copy_async(block_->results() + offset, fresh, size, own_stream());
                fresh = block_->results() + offset;
            }
            all.push_back({start, fresh, block_->snapshot() + offset, size / word_bytes(piece), word_bytes(piece)});
        }
    }

    /// Enqueues the copies to CUDA, of all but those words.
    void start_writing_back() {
        if (!block_) return hand_to_cuda();
        for (const Piece& piece : pieces_) {
            if (!must_write_back(piece)) continue;
            const Range words = words_of(piece);
            for (const Range& part : {Range{piece.range.start, words.start - piece.range.start},
                                      Range{words.end(), piece.range.end() - words.end()}}) {
                write_changed_bytes(part.start, block_->map_for_cuda(CL_MAP_READ) + offset_of(part),
                                    block_->is_on_gpu(), block_->snapshot() + offset_of(part), part.size);
            }
            tally().bytes_copied_to_cuda += piece.range.size;
        }
    }

    void hand_to_cuda() {
        if (!block_) external_->release(queue_);
    }

    /// Whether kernels change CUDA's own memory, so that a launch cannot be taken back.
    bool is_in_place() const { return !block_; }

    bool holds_results() const {
        return std::ranges::any_of(pieces_, [](const Piece& piece) { return writes(piece.access); });
    }

    GuardedMemory* host_memory() { return block_ ? block_->host_memory() : nullptr; }
    /// What it has, as a span that changes nothing. Empty if the program has freed a part.
    std::optional<Span> as_span() const {
        Span span{range_, pieces_, {}};
        for (Piece& piece : span.pieces) {
            if (is_variable_ || allocation_at(piece.range.start) != piece.range) return std::nullopt;
            if (piece.access != Use::none) piece.access = Use::read;
        }
        return span;
    }

    Range range() const { return range_; }

    /// The thread whose launch used it last.
    std::thread::id user;
    /// Whether a scope that is still open has used it.
    bool in_scope = false;

private:
    /// A program may free an allocation before its scope ends.
    bool must_write_back(const Piece& piece) const {
        return writes(piece.access) && (is_variable_ || allocation_at(piece.range.start));
    }

    /// A variable starts its buffer, so one that is not aligned in CUDA has no wider words.
    std::size_t word_bytes(const Piece& piece) const {
        const std::size_t shift = piece.range.start - offset_of(piece.range);
        if (!block_ || shift % 4 != 0) return 0;
        return shift % 8 != 0 ? std::min<std::size_t>(atomic_bytes_, 4) : atomic_bytes_;
    }

    /// The part of a piece that goes back as whole words.
    Range words_of(const Piece& piece) const {
        const std::size_t width = word_bytes(piece);
        const CUdeviceptr start = width != 0 ? (piece.range.start + width - 1) / width * width : piece.range.end();
        if (start >= piece.range.end()) return {piece.range.end(), 0};
        return {start, (piece.range.end() - start) / width * width};
    }

    std::size_t offset_of(const Range& piece) const { return lead_ + (piece.start - range_.start); }

    Range range_;
    std::size_t lead_;
    bool is_variable_;
    cl_command_queue queue_;
    std::vector<Piece> pieces_;
    bool loaded_ = false;
    /// The starts of the pieces whose bytes the block has.
    std::set<CUdeviceptr> filled_;
    /// Of the widest atomics of the kernels that have used it.
    std::size_t atomic_bytes_ = 0;
    /// One of the two: the memory of a SharedBuffer on the same GPU needs no block.
    std::optional<Lease> block_;
    ExternalMemory* external_ = nullptr;
};

std::map<CUdeviceptr, Resident>& residents() {
    static auto& all = *new std::map<CUdeviceptr, Resident>;  // Static destructors may still launch.
    return all;
}

/// If this fails, those in a scope stay resident and lose nothing. Others go all the same: CUDA is free to change their
/// allocations, and a later launch would start from stale bytes.
template <class Chosen>
Exchange write_back_if(Chosen chosen) {
    const auto is_chosen = [&](const auto& entry) { return chosen(entry.second); };
    Exchange outcome = Exchange::stored;
    if (std::none_of(residents().begin(), residents().end(), is_chosen)) return outcome;
    try {
        copy_and_wait([&] {
            std::vector<ChangedWords> words;
            for (auto& entry : residents()) {
                if (is_chosen(entry)) entry.second.start_gathering_words(words);
            }
            if (!words.empty()) outcome = exchange_changed_words(words);
            for (auto& entry : residents()) {
                if (!is_chosen(entry)) continue;
                outcome == Exchange::refused ? entry.second.hand_to_cuda() : entry.second.start_writing_back();
            }
        });
    } catch (...) {
        std::erase_if(residents(), [&](const auto& entry) { return is_chosen(entry) && !entry.second.in_scope; });
        throw;
    }
    std::erase_if(residents(), is_chosen);
    return outcome;
}

void require_stored(Exchange outcome) {
    if (outcome == Exchange::stored) return;
    throw runtime::PortError(cu2clErrorLaunchFailure,
                             "the results of a routed kernel with atomics are incomplete, because CUDA changed one of "
                             "the same words meanwhile; order the two with an event, or route both kernels");
}

template <class Chosen>
void evict_if(Chosen chosen) {
    require_stored(write_back_if(chosen));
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

bool is_in_scope() { return scope_depth != 0; }

std::vector<Span> joined_with_residents(const std::vector<Span>& spans) {
    std::vector<Span> parts = spans;
    for (const auto& [start, resident] : residents()) {
        const Span* span = overlapping(spans, resident);
        if (span == nullptr || !span->variable.empty()) continue;
        if (std::optional<Span> held = resident.as_span()) parts.push_back(std::move(*held));
    }
    return merged(std::move(parts));
}

std::vector<runtime::LentBuffer> stage(const std::vector<Span>& spans, const cu2clNativeQueue& queue) {
    evict_if([&](const Resident& resident) {
        const Span* span = overlapping(spans, resident);
        return span != nullptr && !resident.serves(*span, queue.queue);
    });
    try {
        make_resident(spans, queue);
    } catch (const BudgetError&) {
        evict_others(spans);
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

std::vector<GuardedMemory*> host_memory_of(const std::vector<Span>& spans) {
    std::vector<GuardedMemory*> all;
    all.reserve(spans.size());
    for (const Span& span : spans) all.push_back(residents().at(span.range.start).host_memory());
    return all;
}

void start_reading_latest(std::byte* to, Range range) {
    const auto after = residents().upper_bound(range.start);
    const std::optional<CUdeviceptr> copy =
        after != residents().begin() ? std::prev(after)->second.copy_of(range) : std::nullopt;
    copy_async(address_of(to), copy.value_or(range.start), range.size, own_stream());
    if (!copy) tally().bytes_copied_from_cuda += range.size;
}

void return_to_device(const std::vector<Span>& spans) {
    for (const Span& span : spans) residents().at(span.range.start).hand_to_device();
}

void evict_others(const std::vector<Span>& spans) {
    evict_if([&](const Resident& resident) { return overlapping(spans, resident) == nullptr; });
}

bool holds_results(const std::vector<Span>& spans) {
    return std::ranges::any_of(spans,
                               [](const Span& span) { return residents().at(span.range.start).holds_results(); });
}

bool finish_launch(const std::vector<Span>& spans, std::size_t atomic_bytes) {
    bool can_repeat = !holds_results(spans);
    for (const Span& span : spans) {
        Resident& resident = residents().at(span.range.start);
        resident.record_launch(span, atomic_bytes);
        can_repeat = can_repeat && !(resident.is_in_place() && resident.holds_results());
    }
    if (scope_depth != 0) return true;
    const Exchange outcome =
        write_back_if([&](const Resident& resident) { return overlapping(spans, resident) != nullptr; });
    if (outcome == Exchange::refused && can_repeat) return false;
    require_stored(outcome);
    return true;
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
