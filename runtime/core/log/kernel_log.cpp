#include "core/log/kernel_log.hpp"

#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/internal/messages.hpp>

#include <algorithm>
#include <cstdio>
#include <ranges>

#include "core/log/records.hpp"

namespace cu2cl::runtime {
namespace {

using Word = std::uint32_t;

constexpr Word failed_assert = 1;
/// For a device that checks accesses.
constexpr std::size_t checked_capacity = std::size_t{1} << 20U;
/// With this many parts pending, a launch goes on in a closed one, or else waits for the oldest.
constexpr std::size_t most_parts = 32;

void write_header(Queue& queue, cl_mem buffer, std::size_t buffer_bytes) {
    const LogHeader empty{0, static_cast<Word>((buffer_bytes - sizeof(LogHeader)) / sizeof(Word)), 0, 0};
    queue.write(buffer, 0, sizeof empty, &empty);
    queue.submit().wait_locked();
}

}  // namespace

void read_log(const LogHeader& header, std::span<const Word> records, KernelOutput& output) {
    format_log_records(records, output);
    if (header.requested > header.capacity) {
        print_message_once("warning: kernels printed more than " + std::to_string(header.capacity * sizeof(Word)) +
                           " bytes between two synchronisations, and the rest is lost; raise cudaLimitPrintfFifoSize");
    }
    if (output.status == cu2clSuccess && header.status != 0) {
        output.status = header.status == failed_assert ? cu2clErrorAssert : cu2clErrorLaunchFailure;
    }
}

void print_output(const KernelOutput& output) {
    for (const auto& [text, file] : {std::pair{&output.standard_output, stdout}, {&output.standard_error, stderr}}) {
        if (text->empty()) continue;
        std::fwrite(text->data(), 1, text->size(), file);
        std::fflush(file);
    }
}

cl_mem KernelLog::use(Operation& operation) {
    in_use_ = &part_for(operation.queue());
    return in_use_->buffer.get();
}

void KernelLog::written_at(Point point) {
    in_use_->last_use = point;
    in_use_->joins = point.queue->joins();
}

void KernelLog::close_parts() {
    for (Part& part : written_) part.closed = true;
}

KernelLog::Part& KernelLog::part_for(Queue& queue) {
    const auto own = std::find_if(written_.rbegin(), written_.rend(),
                                  [&](const Part& part) { return part.last_use.queue == &queue; });
    // Otherwise the kernel may follow one that has written to a later part.
    const bool in_order = own != written_.rend() && (own == written_.rbegin() || own->joins == queue.joins());
    if (in_order && !own->closed) return *own;
    const std::size_t before = written_.size();
    collect();
    if (written_.size() >= most_parts && written_.size() == before) {
        if (in_order) return *own;
        written_.front().last_use.wait_locked();
        collect();
    }
    return begin_part(queue);
}

KernelLog::Part& KernelLog::begin_part(Queue& queue) {
    Device& device = queue.device();
    auto part = std::ranges::find(empty_, &device, &Part::device);
    if (part == empty_.end()) {
        const bool small = device.traits.checks_accesses;
        const std::size_t bytes = sizeof(LogHeader) + (small ? std::min(capacity_, checked_capacity) : capacity_);
        Handle<cl_mem> buffer = create_buffer(device.context(), CL_MEM_READ_WRITE, bytes);
        write_header(device.side_queue(), buffer.get(), bytes);
        part = empty_.insert(empty_.end(), {&device, std::move(buffer), bytes});
    }
    written_.splice(written_.end(), empty_, part);
    part->last_use = {&queue, 0};
    part->joins = queue.joins();
    part->closed = false;
    return *part;
}

void KernelLog::collect() {
    // The newest first: once a part has ended, so have those that its kernels followed.
    for (const Part& part : written_ | std::views::reverse) part.last_use.poll();
    for (auto part = written_.begin(); part != written_.end();) {
        const auto next = std::next(part);
        if (part->last_use.known_reached()) {
            read_back(*part);
            // Only now, so that what a failed read has left, such as a failed assert, is found by the next.
            empty_.splice(empty_.end(), written_, part);
        }
        part = next;
    }
}

void KernelLog::read_back(const Part& part) {
    Queue& queue = part.device->side_queue();
    cl_mem buffer = part.buffer.get();
    LogHeader header{};
    queue.read(buffer, 0, sizeof header, &header);
    if (header.requested == 0 && header.status == 0) return;

    const std::size_t capacity = (part.bytes - sizeof header) / sizeof(Word);
    std::vector<Word> records(std::min<std::size_t>(header.requested, capacity));
    if (!records.empty()) queue.read(buffer, sizeof header, records.size() * sizeof(Word), records.data());
    write_header(queue, buffer, part.bytes);
    read_log(header, records, collected_);
}

KernelOutput KernelLog::take() {
    collect();
    return std::exchange(collected_, {});
}

void KernelLog::set_capacity(std::size_t bytes) {
    for (const Part& part : written_) part.last_use.wait_locked();
    collect();
    empty_.clear();
    capacity_ = round_up(std::clamp(bytes, std::size_t{4096}, std::size_t{1} << (sizeof(void*) == 8 ? 32U : 30U)),
                         allocation_alignment);
}

}  // namespace cu2cl::runtime
