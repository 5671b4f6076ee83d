// The file formats of frames. A reader checks the header against the file's size before anything is compared, and
// throws a sentence that names the file.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "frames/frame.hpp"

namespace cu2cl::verify {

/// How to read a file that has no header.
struct RawFormat {
    std::optional<NumpyType> type;
    /// Without one, the file is a single row.
    std::optional<Shape> shape;
};

/// Tells the format by the file's first bytes. If `raw` has a type, a file that is neither text nor of a format is raw.
FramePointer open_frame(const std::string& path, const RawFormat& raw = {});
bool is_frame_file(const std::string& path, const RawFormat& raw);
bool is_raw_file(const std::string& path, const RawFormat& raw);

FramePointer open_npy(const SharedFile& file);
/// PGM, PPM and PFM.
FramePointer open_netpbm(const SharedFile& file);
FramePointer open_png(const SharedFile& file);
/// Integers or doubles, unless the type of `raw` is float32.
FramePointer open_table(const File& file, const RawFormat& raw);

/// The bytes of the array in a .npy file.
Storage npy_data(const SharedFile& file);
/// What precedes `size` bytes of `layout` elements in a .npy file. Where NumPy cannot express them, it declares bytes.
std::string npy_header(const Layout& layout, std::uint64_t size);

/// A PNG file of `width` columns; `palette` has three bytes for each value of a pixel.
std::string encode_png(const std::vector<std::uint8_t>& pixels, std::size_t width,
                       const std::vector<std::uint8_t>& palette);

/// Throws if the file goes on after `offset`.
void require_end(const File& file, std::uint64_t offset);
/// The elements of `format`, which must be all that follows `offset`.
Storage rest_of_file(const SharedFile& file, std::uint64_t offset, const FrameFormat& format);

}  // namespace cu2cl::verify
