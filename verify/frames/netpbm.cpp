// PGM and PPM, binary and plain, and PFM.
#include <algorithm>

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "frames/formats.hpp"

namespace cu2cl::verify {
namespace {

/// Words between white space and comments.
class Words {
public:
    Words(SharedFile file, std::uint64_t offset) : file_(std::move(file)), offset_(offset) {}

    std::uint64_t offset() const { return offset_; }

    /// Empty at the end of the file.
    std::string next() {
        for (skip_comment(); is_space(peek()); skip_comment()) ++offset_;
        std::string word;
        for (int c = peek(); c >= 0 && c != '#' && !is_space(c) && word.size() < 64; c = peek()) {
            word += static_cast<char>(c);
            ++offset_;
        }
        return word;
    }

    std::uint64_t number(std::string_view meaning, std::uint64_t least, std::uint64_t most) {
        const std::string word = next();
        if (word.empty()) fail("{} is cut short: {} is missing", file_->path(), meaning);
        const std::optional<std::uint64_t> value = parse_count(word);
        if (!value || *value < least || *value > most) {
            fail("{} has '{}' for {}, which must be {} to {}", file_->path(), word, meaning, least, most);
        }
        return *value;
    }

    void skip_comment() {
        if (peek() != '#') return;
        for (int c = peek(); c >= 0 && c != '\n' && c != '\r'; c = peek()) ++offset_;
    }

private:
    static bool is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

    int peek() {
        if (offset_ >= file_->size()) return -1;
        if (offset_ >= window_offset_ + window_.size()) {
            window_offset_ = offset_;
            window_ = file_->text(offset_, 16 << 10);
        }
        return static_cast<unsigned char>(window_[offset_ - window_offset_]);
    }

    SharedFile file_;
    std::uint64_t offset_;
    std::uint64_t window_offset_ = 0;
    std::string window_;
};

class PlainFrame final : public DecodedFrame {
public:
    PlainFrame(FrameFormat format, const SharedFile& file, std::uint64_t offset)
        : DecodedFrame(std::move(format)), path_(file->path()), start_(file, offset), words_(start_) {}

private:
    Run run_at(std::uint64_t element) override {
        if (element < next_) {
            words_ = start_;
            next_ = 0;
        }
        const std::size_t size = layout().size;
        while (next_ <= element) {
            samples_.resize(std::min<std::uint64_t>(4096, elements() - next_) * size);
            for (std::size_t at = 0; at < samples_.size(); at += size, ++next_) {
                const std::uint64_t sample = words_.number("a sample", 0, static_cast<std::uint64_t>(format().white));
                std::memcpy(&samples_[at], &sample, size);
            }
            if (next_ == elements() && !words_.next().empty()) fail("{} has more samples than its header says", path_);
        }
        return {next_ - samples_.size() / size, samples_};
    }

    std::string path_;
    Words start_;
    Words words_;
    std::uint64_t next_ = 0;
    std::vector<std::byte> samples_;
};

/// PFM stores the bottom row first.
class FlippedFrame final : public DecodedFrame {
public:
    explicit FlippedFrame(FramePointer stored) : DecodedFrame(stored->format()), stored_(std::move(stored)) {}

private:
    Run run_at(std::uint64_t element) override {
        const std::uint64_t rows = format().shape.front();
        const std::uint64_t width = elements() / rows;
        const std::uint64_t column = element % width;
        const std::size_t count = std::min<std::uint64_t>(width - column, 64 << 10);
        const std::byte* values = stored_->read((rows - 1 - element / width) * width + column, count);
        return {element, {values, count * layout().size}};
    }

    FramePointer stored_;
};

/// One white-space character ends a header; Windows writers make it two.
Storage samples_after_header(const SharedFile& file, std::uint64_t end, const FrameFormat& format) {
    const std::uint64_t size = element_count(format.shape) * format.layout.size;
    const bool crlf = file->text(end, 2) == "\r\n" && file->size() >= end + 2 + size;
    return rest_of_file(file, end + (crlf ? 2 : 1), format);
}

}  // namespace

FramePointer open_netpbm(const SharedFile& file) {
    Words words(file, file->text(0, 3) == "\xEF\xBB\xBF" ? 3 : 0);
    const std::string kind = words.next();
    const bool plain = kind == "P2" || kind == "P3";
    const bool floating = kind == "Pf" || kind == "PF";
    if (!plain && !floating && kind != "P5" && kind != "P6") fail("{} is not a PGM, PPM or PFM file", file->path());

    const std::uint64_t width = words.number("the width", 1, INT32_MAX);
    FrameFormat format{Layout::of(Scalar::f32), {words.number("the height", 1, INT32_MAX), width}};
    if (kind == "P3" || kind == "P6" || kind == "PF") format.shape.push_back(3);

    bool big_endian = true;
    if (floating) {
        const std::string word = words.next();
        const double scale = parse_real(word).value_or(0);
        if (!(scale < 0 || scale > 0))
            fail("{} has '{}' for its scale, which must be a number other than 0", file->path(), word);
        big_endian = scale > 0;
    } else {
        format.white = static_cast<double>(words.number("the greatest value", 1, UINT16_MAX));
        format.layout = Layout::of(format.white > UINT8_MAX ? Scalar::u16 : Scalar::u8);
    }
    if (plain) {
        if (element_count(format.shape) > file->size()) fail("{} is cut short", file->path());
        return std::make_unique<PlainFrame>(format, file, words.offset());
    }
    words.skip_comment();
    FramePointer stored = stored_frame(format, samples_after_header(file, words.offset(), format),
                                       big_endian ? format.layout.fields : std::vector<Field>());
    return floating ? std::make_unique<FlippedFrame>(std::move(stored)) : std::move(stored);
}

}  // namespace cu2cl::verify
