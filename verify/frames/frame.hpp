// A frame is an array of typed elements that is read piece by piece, so that it need not fit in memory.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/system/folder.hpp"
#include "frames/layout.hpp"

namespace cu2cl::verify {

using system::File;
using ByteSpan = std::span<const std::byte>;
using SharedFile = std::shared_ptr<const File>;

/// A run of bytes in memory, which it does not own, or in a file.
class Storage {
public:
    using Opener = std::function<SharedFile()>;

    Storage() = default;
    explicit Storage(ByteSpan memory) : memory_(memory.data()), size_(memory.size()) {}
    explicit Storage(const std::string& text) : Storage(std::as_bytes(std::span(text))) {}
    Storage(const SharedFile& file, std::uint64_t offset, std::uint64_t size)
        : file_([file] { return file; }), offset_(offset), size_(size) {}

    /// Lets go of the file, and calls `open` for each read instead: a launch may have more buffers than a process may
    /// have open files.
    void open_on_demand(Opener open) { file_ = std::move(open); }

    std::uint64_t size() const { return size_; }
    Storage slice(std::uint64_t offset, std::uint64_t size) const;
    void copy(std::uint64_t offset, std::span<std::byte> into) const;
    /// Uses `scratch` only for a file.
    ByteSpan view(std::uint64_t offset, std::size_t size, std::vector<std::byte>& scratch) const;
    /// Calls `action(offset, bytes)` for consecutive pieces, until it returns false; returns whether it never did.
    template <class Action>
    bool all_pieces(const Action& action) const {
        constexpr std::uint64_t piece = 128 << 10;
        std::vector<std::byte> scratch;
        for (std::uint64_t offset = 0; offset < size_; offset += piece) {
            if (!action(offset, view(offset, std::min(piece, size_ - offset), scratch))) return false;
        }
        return true;
    }
    bool equals(const Storage& other) const;

private:
    const std::byte* memory_ = nullptr;
    Opener file_;
    std::uint64_t offset_ = 0;
    std::uint64_t size_ = 0;
};

/// What a table in a text file has beside its numbers.
struct TableText {
    std::vector<std::string> header;
    /// The cells of the columns that hold words.
    std::vector<std::string> labels;
    /// The lines above the table that have both words and numbers.
    std::vector<std::string> numbers_above;
    /// Of any column. Columns may be of unlike scale, such as times beside errors.
    double least_peak = 0;
};

struct FrameFormat {
    Layout layout;
    Shape shape;
    /// Elements come in Fortran's order.
    bool column_major = false;
    /// The value of white, in an image format that states one.
    double white = 0;
    std::shared_ptr<const TableText> table{};
};

class Frame {
public:
    explicit Frame(FrameFormat format) : format_(std::move(format)) {}
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    virtual ~Frame() = default;

    const FrameFormat& format() const { return format_; }
    const Layout& layout() const { return format_.layout; }
    std::uint64_t elements() const { return element_count(format_.shape); }

    /// Elements in the host's byte order, valid until the next call. Reading forwards is fastest.
    virtual const std::byte* read(std::uint64_t first, std::size_t count) = 0;

private:
    FrameFormat format_;
};

using FramePointer = std::unique_ptr<Frame>;

/// Elements as they lie in `storage`. The fields listed in `big_endian` have their bytes reversed.
FramePointer stored_frame(FrameFormat format, Storage storage, std::vector<Field> big_endian = {});

/// The same frame in C's order.
FramePointer row_major(FramePointer frame, std::size_t band_bytes = 48 << 20);

/// A frame of plain elements, as doubles.
FramePointer widened(FramePointer frame);

/// A frame that a decoder produces in runs of elements, such as rows.
class DecodedFrame : public Frame {
public:
    using Frame::Frame;
    const std::byte* read(std::uint64_t first, std::size_t count) final;

protected:
    struct Run {
        std::uint64_t first = 0;
        ByteSpan bytes;
    };
    /// A run that holds `element`, valid until the next call.
    virtual Run run_at(std::uint64_t element) = 0;

private:
    Run run_;
    std::vector<std::byte> joined_;
};

}  // namespace cu2cl::verify
