#include "compare/hidden_integers.hpp"

#include <algorithm>
#include <cmath>

namespace cu2cl::verify {
namespace {

class RetypedFrame final : public Frame {
public:
    RetypedFrame(FramePointer source, const Layout& layout)
        : Frame({layout, source->format().shape, source->format().column_major}), source_(std::move(source)) {}
    const std::byte* read(std::uint64_t first, std::size_t count) override { return source_->read(first, count); }

private:
    FramePointer source_;
};

/// One for each part of a vector. Zeros and NaNs tell nothing: small negative integers are NaNs.
std::vector<bool> parts_with_integers(Frame& frame, const Field& field) {
    const std::size_t width = field.width();
    std::vector<bool> is_integer(width);
    std::vector<bool> is_real(width);
    std::vector<std::byte> scratch;
    const std::size_t length = piece_length(frame.layout());
    for (std::uint64_t first = 0; first < frame.elements() && std::ranges::count(is_real, false) > 0; first += length) {
        const std::size_t count = std::min<std::uint64_t>(length, frame.elements() - first);
        const std::byte* values = gather(frame.layout(), field, frame.read(first, count), count, scratch);
        for (std::size_t i = 0; i < count * field.values(); ++i) {
            const int kind = std::fpclassify(load<float>(values, i));
            if (kind == FP_NORMAL) is_real[i % width] = true;
            if (kind == FP_NORMAL || kind == FP_SUBNORMAL) is_integer[i % width] = !is_real[i % width];
        }
    }
    return is_integer;
}

/// Neighbouring parts of one type stay one field, and so go on sharing their peak.
void add_retyped(const Field& field, const std::vector<bool>& is_integer, std::vector<Field>& fields) {
    if (std::ranges::count(is_integer, !is_integer[0]) == 0) {
        fields.push_back(field);
        if (is_integer[0]) fields.back().type = Scalar::i32;
        return;
    }
    for (std::size_t value = 0; value < field.values(); ++value) {
        const std::size_t part = value % field.width();
        if (part == 0 || is_integer[part] != is_integer[part - 1]) {
            fields.push_back(
                {field.count > 1 ? field.name + "[" + std::to_string(value / field.width()) + "]" : field.name,
                 field.offset + value * sizeof(float), is_integer[part] ? Scalar::i32 : Scalar::f32});
        }
        fields.back().components.push_back(field.components[part]);
    }
}

}  // namespace

void reveal_hidden_integers(FramePair& frames) {
    const Layout& stored = frames.reference->layout();
    Layout layout{stored.name, stored.size, {}};
    for (const Field& field : stored.fields) {
        add_retyped(field,
                    field.type == Scalar::f32 ? parts_with_integers(*frames.reference, field) : std::vector{false},
                    layout.fields);
    }
    if (layout == stored) return;
    for (FramePointer* frame : {&frames.reference, &frames.port, &frames.before})
        *frame = std::make_unique<RetypedFrame>(std::move(*frame), layout);
}

}  // namespace cu2cl::verify
