#include "frames/formats.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace cu2cl::verify {
namespace {

using namespace std::string_view_literals;

struct Signature {
    std::string_view start;
    FramePointer (*open)(const SharedFile&);
    /// For a format that is not read: what it is.
    std::string_view refused = {};
};

constexpr std::array<Signature, 15> signatures{{
    {"\x93NUMPY", open_npy},
    {"\x89PNG", open_png},
    {"P2", open_netpbm},
    {"P3", open_netpbm},
    {"P5", open_netpbm},
    {"P6", open_netpbm},
    {"Pf", open_netpbm},
    {"PF", open_netpbm},
    {"\xEF\xBB\xBFP", open_netpbm},
    {"PK\x03\x04", nullptr, "a ZIP or .npz archive"},
    {"\xFF\xD8\xFF", nullptr, "a JPEG image"},
    {"II*\0"sv, nullptr, "a TIFF image"},
    {"MM\0*"sv, nullptr, "a TIFF image"},
    {"\xFF\xFE", nullptr, "UTF-16 text"},
    {"\xFE\xFF", nullptr, "UTF-16 text"},
}};

const Signature* signature_of(const File& file) {
    const std::string start = file.text(0, 8);
    const auto* found = std::find_if(signatures.begin(), signatures.end(),
                                     [&](const Signature& row) { return start.starts_with(row.start); });
    return found == signatures.end() ? nullptr : found;
}

bool has_extension(const std::string& path, std::initializer_list<std::string_view> extensions) {
    const std::string name = lower_case(path);
    return std::any_of(extensions.begin(), extensions.end(), [&](auto ending) { return name.ends_with(ending); });
}

bool extension_names_format(const std::string& path) {
    return has_extension(path, {".npy", ".pgm", ".ppm", ".pnm", ".pfm", ".png"});
}

FramePointer open_raw(const SharedFile& file, const RawFormat& raw) {
    const Layout& layout = raw.type->layout;
    const FrameFormat format{layout, raw.shape.value_or(Shape{file->size() / layout.size})};
    if (file->size() % layout.size != 0) {
        fail("{} has {}, which is no whole number of {}", file->path(), counted(file->size(), "byte"), layout.name);
    }
    if (file->size() / layout.size != element_count(format.shape)) {
        fail("{} holds {} values of {}, but the shape {} has {}", file->path(), grouped(file->size() / layout.size),
             layout.name, shape_text(format.shape), grouped(element_count(format.shape)));
    }
    return stored_frame(format, {file, 0, file->size()}, raw.type->big_endian ? layout.fields : std::vector<Field>());
}

}  // namespace

bool is_raw_file(const std::string& path, const RawFormat& raw) { return raw.type && !extension_names_format(path); }

bool is_frame_file(const std::string& path, const RawFormat& raw) {
    if (is_folder(path) || has_extension(path, {".txt", ".md", ".log", ".json", ".csv", ".html"})) return false;
    // A frame that cannot be read must be an error, not something passed over.
    if (raw.type || extension_names_format(path) || has_extension(path, {".raw", ".bin"})) return true;
    return signature_of(File(path)) != nullptr;
}

FramePointer open_frame(const std::string& path, const RawFormat& raw) {
    const auto file = std::make_shared<const File>(path);
    if (is_raw_file(path, raw)) return open_raw(file, raw);
    if (file->size() == 0) fail("{} is empty", path);
    const Signature* signature = signature_of(*file);
    if (signature != nullptr && signature->open != nullptr) return signature->open(file);
    if (signature != nullptr) fail("{} is {}; save it as .npy, PGM, PPM, PFM or PNG", path, signature->refused);
    fail("{} is not a .npy, PGM, PPM, PFM or PNG file{}", path,
         extension_names_format(path) ? "" : "; for raw values, give --dtype and --shape");
}

Storage rest_of_file(const SharedFile& file, std::uint64_t offset, const FrameFormat& format) {
    const std::uint64_t elements = element_count(format.shape);
    const std::uint64_t present = file->size() - std::min(offset, file->size());
    if (present / format.layout.size < elements) {
        fail("{} is cut short: it has {} of the {} in its header", file->path(), grouped(present / format.layout.size),
             counted(elements, "element"));
    }
    const std::uint64_t size = elements * format.layout.size;
    // Writers that close with a newline are common; anything more may be further frames, which would go unchecked.
    if (present - size > 2 || file->text(offset + size, 2).find_first_not_of("\r\n") != std::string::npos) {
        fail("{} has {} after its frame; keep one frame in a file", file->path(), counted(present - size, "byte"));
    }
    return {file, offset, size};
}

}  // namespace cu2cl::verify
