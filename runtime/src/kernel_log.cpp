#include "kernel_log.hpp"

#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/internal/messages.hpp>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <ranges>

namespace cu2cl::runtime {
namespace {

using Word = std::uint32_t;

struct Header {
    Word requested;
    Word capacity;
    Word status;
    Word unused;
};

constexpr Word failed_assert = 1;
enum Tag : Word { int32_tag = 1, int64_tag = 2, float_tag = 3, double_tag = 4, string_tag = 5 };
constexpr Word standard_error_stream = 2;
/// Oclgrind's race detector keeps a record for every byte of a buffer.
constexpr std::size_t simulated_capacity = std::size_t{1} << 20U;
/// With this many parts pending, a launch goes on in a closed one, or else waits for the oldest.
constexpr std::size_t most_parts = 32;

/// One argument of printf, with a float promoted to double.
struct Item {
    std::uint64_t bits = 0;
    std::optional<std::string> text;
};

std::vector<Item> parse_items(std::span<const Word> words) {
    std::vector<Item> items;
    while (words.size() >= 2) {
        const Word tag = words[0];
        words = words.subspan(1);
        Item item;
        std::size_t length = 1;
        if (tag == string_tag) {
            const char* characters = reinterpret_cast<const char*>(words.data());
            item.text.emplace(characters, std::find(characters, characters + words.size_bytes(), '\0'));
            length = item.text->size() / sizeof(Word) + 1;
        } else if (tag == int32_tag) {
            item.bits = words[0];
        } else if (tag == float_tag) {
            item.bits = std::bit_cast<std::uint64_t>(static_cast<double>(std::bit_cast<float>(words[0])));
        } else if ((tag == int64_tag || tag == double_tag) && words.size() >= 2) {
            item.bits = words[0] | std::uint64_t{words[1]} << 32U;
            length = 2;
        } else {
            break;
        }
        items.push_back(std::move(item));
        words = words.subspan(std::min(length, words.size()));
    }
    return items;
}

template <class Value>
void append_formatted(std::string& out, const std::string& specification, Value value) {
    const int length = std::snprintf(nullptr, 0, specification.c_str(), value);
    if (length <= 0) return;
    const std::size_t start = out.size();
    out.resize(start + static_cast<std::size_t>(length));
    std::snprintf(&out[start], static_cast<std::size_t>(length) + 1, specification.c_str(), value);
}

/// Formats one call of printf with the host's own, a conversion at a time. The format is the kernel's data, so each
/// conversion is rebuilt here and given a value of exactly its type.
class Formatter {
public:
    Formatter(std::string_view format, std::span<const Item> items) : format_(format), items_(items) {}

    void append_to(std::string& out) {
        while (!format_.empty()) {
            const std::size_t percent = std::min(format_.find('%'), format_.size());
            out += format_.substr(0, percent);
            format_.remove_prefix(percent);
            const std::string_view start = format_;
            if (skip('%') && !convert(out)) out += start.substr(0, start.size() - format_.size());
        }
    }

private:
    bool skip(char wanted) {
        if (!format_.starts_with(wanted)) return false;
        format_.remove_prefix(1);
        return true;
    }

    std::string_view take_any_of(std::string_view characters) {
        const std::string_view taken = format_.substr(0, format_.find_first_not_of(characters));
        format_.remove_prefix(taken.size());
        return taken;
    }

    const Item* next_item() { return used_ < items_.size() ? &items_[used_++] : nullptr; }

    /// A width or a precision.
    std::string take_number() {
        if (!skip('*')) return std::string(take_any_of("0123456789"));
        const Item* item = next_item();
        return std::to_string(item != nullptr ? static_cast<int>(item->bits) : 0);
    }

    /// False for an unknown conversion or a missing argument, which is then printed as it is spelt.
    bool convert(std::string& out) {
        std::string specification = "%";
        specification += take_any_of("-+ #0");
        specification += take_number();
        if (skip('.')) {
            if (const std::string precision = take_number(); !precision.starts_with('-')) {
                specification.append(".").append(precision);
            }
        }
        const std::string_view length = take_any_of("hlLzjt");
        if (format_.empty()) return false;
        const char conversion = format_.front();
        format_.remove_prefix(1);
        const auto is_one_of = [&](std::string_view set) { return set.find(conversion) != std::string_view::npos; };
        if (conversion == '%') {
            out += '%';
            return true;
        }
        const Item* item = is_one_of("diouxXcfFeEgGaAsp") ? next_item() : nullptr;
        if (item == nullptr) return false;

        if (is_one_of("fFeEgGaA")) {
            append_formatted(out, specification + conversion, std::bit_cast<double>(item->bits));
        } else if (conversion == 's') {
            append_formatted(out, specification + 's', item->text ? item->text->c_str() : "(null)");
        } else if (conversion == 'p') {
            append_formatted(out, specification + 'p', static_cast<void*>(pointer_to(item->bits)));
        } else if (conversion == 'c' || length.empty() || length == "h" || length == "hh") {
            if (conversion != 'c') specification += length;
            append_formatted(out, specification + conversion, static_cast<int>(item->bits));
        } else {
            append_formatted(out, specification + "ll" + conversion, static_cast<long long>(item->bits));
        }
        return true;
    }

    std::string_view format_;
    std::span<const Item> items_;
    std::size_t used_ = 0;
};

void write_header(Queue& queue, cl_mem buffer, std::size_t buffer_bytes) {
    const Header empty{0, static_cast<Word>((buffer_bytes - sizeof(Header)) / sizeof(Word)), 0, 0};
    check(clEnqueueWriteBuffer(queue.native(), buffer, CL_TRUE, 0, sizeof empty, &empty, 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
    queue.submit().wait_locked();
}

}  // namespace

void format_log_records(std::span<const Word> records, KernelOutput& output) {
    while (!records.empty() && records[0] >= 2 && records[0] <= records.size()) {
        const std::vector<Item> items = parse_items(records.subspan(2, records[0] - 2));
        if (!items.empty() && items.front().text) {
            Formatter(*items.front().text, std::span(items).subspan(1))
                .append_to(records[1] == standard_error_stream ? output.standard_error : output.standard_output);
        }
        records = records.subspan(records[0]);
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
        const bool small = device.found.kind == "oclgrind";
        const std::size_t bytes = sizeof(Header) + (small ? std::min(capacity_, simulated_capacity) : capacity_);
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
    const auto read = [&](std::size_t offset, std::size_t size, void* to) {
        check(clEnqueueReadBuffer(queue.native(), buffer, CL_TRUE, offset, size, to, 0, nullptr, nullptr),
              "clEnqueueReadBuffer");
    };
    Header header{};
    read(0, sizeof header, &header);
    if (header.requested == 0 && header.status == 0) return;

    const std::size_t capacity = (part.bytes - sizeof header) / sizeof(Word);
    std::vector<Word> records(std::min<std::size_t>(header.requested, capacity));
    if (!records.empty()) read(sizeof header, records.size() * sizeof(Word), records.data());
    write_header(queue, buffer, part.bytes);
    format_log_records(records, collected_);
    if (header.requested > capacity) {
        print_message_once("warning: kernels printed more than " + std::to_string(capacity * sizeof(Word)) +
                           " bytes between two synchronisations, and the rest is lost; raise cudaLimitPrintfFifoSize");
    }
    if (collected_.status == cu2clSuccess && header.status != 0) {
        collected_.status = header.status == failed_assert ? cu2clErrorAssert : cu2clErrorLaunchFailure;
    }
}

KernelOutput KernelLog::take() {
    collect();
    return std::exchange(collected_, {});
}

void KernelLog::set_capacity(std::size_t bytes) {
    for (const Part& part : written_) part.last_use.wait_locked();
    collect();
    empty_.clear();
    capacity_ = round_up(std::clamp(bytes, std::size_t{4096}, std::size_t{1} << 32U), allocation_alignment);
}

}  // namespace cu2cl::runtime
