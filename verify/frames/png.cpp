// PNG, through libpng. Samples are read as stored, with no gamma or colour correction.
#include <png.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>

#include "base/formatted.hpp"
#include "frames/formats.hpp"

namespace cu2cl::verify {
namespace {

/// An interlaced image cannot be streamed.
constexpr std::uint64_t largest_interlaced = 96 << 20;

class Decoder {
public:
    explicit Decoder(SharedFile file) : file_(std::move(file)) {
        handles_.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, const char*) {});
        handles_.info = png_create_info_struct(handles_.png);
        if (handles_.info == nullptr) throw std::bad_alloc();
        guarded([this] { read_header(); });
    }

    FrameFormat format() const {
        const bool deep = png_get_bit_depth(handles_.png, handles_.info) == 16;
        FrameFormat format{Layout::of(deep ? Scalar::u16 : Scalar::u8),
                           {height(), png_get_image_width(handles_.png, handles_.info)}};
        const unsigned channels = png_get_channels(handles_.png, handles_.info);
        if (channels > 1) format.shape.push_back(channels);
        format.white = deep ? UINT16_MAX : UINT8_MAX;
        return format;
    }

    /// The next row or, if the image is interlaced, all of them.
    void decode(std::vector<std::byte>& rows) {
        const std::size_t row_size = png_get_rowbytes(handles_.png, handles_.info);
        const std::size_t count = passes_ > 1 ? height() : 1;
        if (row_size * count > largest_interlaced) {
            fail("{} is interlaced and larger than {} MiB; save it without interlacing", file_->path(),
                 largest_interlaced >> 20);
        }
        rows.resize(row_size * count);
        guarded([&] {
            for (std::size_t row = 0; row < count * passes_; ++row) {
                png_read_row(handles_.png, reinterpret_cast<png_bytep>(&rows[row % count * row_size]), nullptr);
            }
            rows_decoded_ += count;
            if (rows_decoded_ == height()) png_read_end(handles_.png, nullptr);
        });
    }

private:
    struct Handles {
        png_structp png = nullptr;
        png_infop info = nullptr;
        ~Handles() { png_destroy_read_struct(&png, &info, nullptr); }
    };

    /// libpng reports errors by longjmp, so `action` must hold nothing that needs a destructor.
    template <class Action>
    void guarded(const Action& action) {
        if (setjmp(png_jmpbuf(handles_.png)) != 0) fail("cannot read {}: {}", file_->path(), message_.data());
        action();
    }

    [[noreturn]] static void on_error(png_structp png, const char* message) {
        auto& stored = static_cast<Decoder*>(png_get_error_ptr(png))->message_;
        std::snprintf(stored.data(), stored.size(), "%s", message);
        png_longjmp(png, 1);
    }

    static void on_read(png_structp png, png_bytep into, std::size_t size) {
        auto& self = *static_cast<Decoder*>(png_get_io_ptr(png));
        try {
            self.file_->read(self.offset_, {reinterpret_cast<std::byte*>(into), size});
            self.offset_ += size;
            return;
        } catch (const std::exception&) {
            self.offset_ = self.file_->size();
        }
        png_error(png, "it is cut short");
    }

    void read_header() {
        png_structp png = handles_.png;
        png_set_read_fn(png, this, on_read);
        // Skipping the chunks that describe colour keeps libpng from converting by them.
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_read_info(png, handles_.info);
        if (has_grey_palette()) png_set_rgb_to_gray_fixed(png, PNG_ERROR_ACTION_NONE, -1, -1);
        png_set_expand(png);
        png_set_swap(png);
        passes_ = png_set_interlace_handling(png);
        png_read_update_info(png, handles_.info);
    }

    /// Optimising writers store a grey image with few shades this way.
    bool has_grey_palette() const {
        png_colorp palette = nullptr;
        int count = 0;
        return png_get_color_type(handles_.png, handles_.info) == PNG_COLOR_TYPE_PALETTE &&
               png_get_PLTE(handles_.png, handles_.info, &palette, &count) != 0 &&
               std::all_of(palette, palette + count, [](png_color c) { return c.red == c.green && c.red == c.blue; });
    }

    std::size_t height() const { return png_get_image_height(handles_.png, handles_.info); }

    SharedFile file_;
    std::uint64_t offset_ = 0;
    Handles handles_;
    std::array<char, 200> message_{};
    int passes_ = 1;
    std::size_t rows_decoded_ = 0;
};

class PngFrame final : public DecodedFrame {
public:
    PngFrame(SharedFile file, std::unique_ptr<Decoder> decoder)
        : DecodedFrame(decoder->format()), file_(std::move(file)), decoder_(std::move(decoder)) {}

private:
    Run run_at(std::uint64_t element) override {
        if (element < next_) {
            decoder_ = std::make_unique<Decoder>(file_);
            next_ = 0;
        }
        for (; next_ <= element; next_ += rows_.size() / layout().size) decoder_->decode(rows_);
        return {next_ - rows_.size() / layout().size, rows_};
    }

    SharedFile file_;
    std::unique_ptr<Decoder> decoder_;
    std::uint64_t next_ = 0;
    std::vector<std::byte> rows_;
};

/// libpng reads the first image, and passes over any others. It also is the one to report damage.
void require_one_image(const File& file) {
    constexpr std::uint64_t signature_size = 8;
    constexpr std::uint64_t length_type_and_checksum = 12;
    for (std::uint64_t offset = signature_size; offset + length_type_and_checksum <= file.size();) {
        const std::string head = file.text(offset, 8);
        offset += length_type_and_checksum + png_get_uint_32(reinterpret_cast<png_const_bytep>(head.data()));
        if (head.ends_with("acTL") || head.ends_with("fdAT"))
            fail("{} is an animated PNG; save each frame as a file, and compare the folders", file.path());
        if (head.ends_with("IEND")) return require_end(file, offset);
    }
}

}  // namespace

FramePointer open_png(const SharedFile& file) {
    require_one_image(*file);
    return std::make_unique<PngFrame>(file, std::make_unique<Decoder>(file));
}

std::string encode_png(const std::vector<std::uint8_t>& pixels, std::size_t width,
                       const std::vector<std::uint8_t>& palette) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(width);
    image.height = static_cast<png_uint_32>(pixels.size() / width);
    image.format = PNG_FORMAT_RGB_COLORMAP;
    image.colormap_entries = static_cast<png_uint_32>(palette.size() / 3);
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string file(size, '\0');
    if (png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(), 0, palette.data()) == 0) {
        fail("cannot encode a picture: {}", static_cast<const char*>(image.message));
    }
    file.resize(size);
    return file;
}

}  // namespace cu2cl::verify
