// The readers, on files that NumPy, OpenCV and Netpbm wrote (frames/write.py) and on damaged ones.
#include <numeric>

#include "compare/measure.hpp"
#include "support.hpp"

namespace cu2cl::verify::test {
namespace {

using namespace std::string_literals;
using Frames = InScratchFolder;

const std::string samples = VERIFY_TESTS "/frames/";

/// Every value of one field, in C's order.
std::vector<double> values_in(FramePointer frame, std::size_t field_index = 0) {
    frame = row_major(std::move(frame));
    const Field& field = frame->layout().fields.at(field_index);
    std::vector<double> values;
    for (std::uint64_t element = 0; element < frame->elements(); ++element) {
        const std::byte* bytes = frame->read(element, 1) + field.offset;
        for (std::size_t i = 0; i < field.values(); ++i)
            values.push_back(value_of(field.type, bytes + i * info(field.type).size));
    }
    return values;
}

/// The samples' values, each as `ramp * factor + offset` for every channel.
std::vector<double> ramp(const std::vector<std::pair<double, double>>& channels) {
    std::vector<double> values;
    for (const int value : {0, 7, 14, 21, 40, 47, 54, 61, 80, 87, 94, 101}) {
        for (const auto& [factor, offset] : channels) values.push_back(value * factor + offset);
    }
    return values;
}

std::string error_reading(const std::string& contents, const char* name = "frame") {
    write_file(name, contents);
    return error_of([&] { compare_files(name, name); });
}

TEST_F(Frames, NpyOfEveryTypeInBothByteOrdersAndBothLayouts) {
    for (const std::string code : {"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"}) {
        for (std::string path : {samples + "little_c_", samples + "big_fortran_"}) {
            path += code + ".npy";
            EXPECT_EQ(open_frame(path)->format().shape, (Shape{3, 4})) << path;
            EXPECT_EQ(values_in(open_frame(path)), code[0] == 'c' ? ramp({{1, 0}, {-1, 0}}) : ramp({{1, 0}})) << path;
        }
    }
    EXPECT_EQ(values_in(open_frame(samples + "version3.npy")), ramp({{1, 0}}));
}

TEST_F(Frames, NpyOfNestedPaddedRecords) {
    const std::string path = samples + "record.npy";
    EXPECT_EQ(open_frame(path)->layout().fields.at(2).value_name(1), "point.v[1]");
    EXPECT_EQ(values_in(open_frame(path), 0), ramp({{1, 0}}));
    EXPECT_EQ(values_in(open_frame(path), 2), ramp({{0, 0}, {1, 0}}));
}

TEST_F(Frames, WritesTheNpyHeaderThatNumpyWrites) {
    const std::string from_numpy = read_file(samples + "little_c_f4.npy").substr(0, 128);
    EXPECT_EQ(npy_header({"float4", 16, {{.type = Scalar::f32, .components = {"x", "y", "z", "w"}}}}, 48), from_numpy);
}

TEST_F(Frames, Images) {
    const std::vector<std::pair<std::string, double>> grey{
        {"grey8.pgm", 1},    {"grey16.pgm", 300}, {"plain16.pgm", 300},         {"grey8.png", 1},
        {"grey16.png", 300}, {"grey32.pfm", 1},   {"interlaced_palette.png", 1}};
    for (const auto& [name, factor] : grey)
        EXPECT_EQ(values_in(open_frame(samples + name)), ramp({{factor, 0}})) << name;
    const std::vector<std::pair<std::string, double>> colour{
        {"colour8.ppm", 1}, {"colour16.ppm", 300}, {"colour8.png", 1}, {"colour16.png", 300}, {"colour32.pfm", 1}};
    for (const auto& [name, factor] : colour) {
        EXPECT_EQ(open_frame(samples + name)->format().shape, (Shape{3, 4, 3})) << name;
        EXPECT_EQ(values_in(open_frame(samples + name)), ramp({{factor, 0}, {factor, 1}, {factor, 2}})) << name;
    }
}

TEST_F(Frames, DecodersGoBackForASecondPass) {
    for (const char* name : {"grey16.png", "plain16.pgm"}) {
        const FramePointer frame = open_frame(samples + name);
        EXPECT_EQ(load<std::uint16_t>(frame->read(2, 10), 9), 101 * 300) << name;
        EXPECT_EQ(load<std::uint16_t>(frame->read(1, 1)), 7 * 300) << name;
    }
}

TEST_F(Frames, NetpbmHeadersAsPeopleWriteThem) {
    // The first sample is a newline, which a reader that skips white space would lose.
    for (const std::string header : {"P5 2 1 255\n", "P5\n# made by hand\n2 # wide\n1\n255\n", "P5\r\n2 1\r\n255\r\n",
                                     "P5\t2\t1\t255 ", "P5#\r2 1 255# late\n"}) {
        for (const char* ending : {"", "\n"}) {
            write_file("frame.pgm", header + "\n#" + ending);
            EXPECT_EQ(values_in(open_frame("frame.pgm")), (std::vector<double>{'\n', '#'})) << header;
        }
    }
    write_file("big.pfm", "Pf\n1 2\n1.0\n\x3f\x80\0\0\x40\0\0\0"s);
    EXPECT_EQ(values_in(open_frame("big.pfm")), (std::vector<double>{2, 1}));
}

TEST_F(Frames, RawNeedsATypeAndAShapeThatFits) {
    // It starts as a PGM does.
    write_file("frame.bin", "P5\0\1\0\2"s);
    EXPECT_EQ(values_in(open_frame("frame.bin", {numpy_type(">u2"), {}})), (std::vector<double>{0x5035, 1, 2}));
    EXPECT_THAT(error_of([] { open_frame("frame.bin", {numpy_type("float32"), {}}); }),
                HasSubstr("no whole number of float32"));
    EXPECT_THAT(error_of([] { open_frame("frame.bin", {numpy_type("uint8"), parse_shape("2x2")}); }),
                HasSubstr("holds 6 values"));
    EXPECT_THAT(error_reading("\1\2\3\4"), HasSubstr("--dtype"));
}

TEST_F(Frames, FortranOrderIsTransposedInBandsOfAnySize) {
    const Shape shape{3, 1, 5, 700};
    std::vector<std::int32_t> fortran(element_count(shape));
    for (std::int32_t c = 0; c < std::ssize(fortran); ++c) fortran[c / 3500 + 3 * (c / 700 % 5) + 15 * (c % 700)] = c;
    std::vector<double> expected(fortran.size());
    std::iota(expected.begin(), expected.end(), 0);
    for (const std::size_t band : {1, 100, 2800, 6000, 30000, 1 << 20}) {
        FramePointer frame =
            stored_frame({Layout::of(Scalar::i32), shape, true}, Storage(std::as_bytes(std::span(fortran))));
        EXPECT_EQ(values_in(row_major(std::move(frame), band)), expected) << band;
    }
}

TEST_F(Frames, NoCutOfAFileIsTakenForAFrame) {
    for (const char* name : {"record.npy", "grey16.pgm", "colour32.pfm", "colour8.png"}) {
        const std::string whole = read_file(samples + name);
        for (std::size_t size = 0; size < whole.size(); ++size) {
            EXPECT_THAT(error_reading(whole.substr(0, size), name), HasSubstr(name)) << size;
        }
    }
}

TEST_F(Frames, NoFurtherImageIsPassedOver) {
    EXPECT_THAT(error_reading(read_file(samples + "animated.png")), HasSubstr("is an animated PNG"));
    for (const char* name : {"grey8.png", "grey8.pgm", "plain16.pgm", "grey32.pfm", "record.npy"}) {
        const std::string one = read_file(samples + name);
        EXPECT_THAT(error_reading(one + one), testing::ContainsRegex("after its frame|more samples")) << name;
    }
}

TEST_F(Frames, AFormatIsNotRawUnderAnotherName) {
    write_file("frame.dat", read_file(samples + "little_c_f4.npy"));
    EXPECT_EQ(values_in(open_frame("frame.dat", {numpy_type("float32"), {}})), ramp({{1, 0}}));
    write_file("empty.raw", "");
    EXPECT_THAT(error_of([] { open_frame("empty.raw", {numpy_type("float32"), {}}); }), HasSubstr("is empty"));
}

TEST_F(Frames, BadFilesAreRefusedWithTheirCause) {
    const std::string npy = read_file(samples + "little_c_f4.npy");
    EXPECT_THAT(error_reading(npy + npy), HasSubstr("after its frame"));
    EXPECT_THAT(error_reading(replaced(npy, "<f4", "<U1")), HasSubstr("'<U1'"));
    EXPECT_THAT(error_reading(replaced(npy, "NUMPY\1", "NUMPY\4")), HasSubstr("version 4"));
    EXPECT_THAT(error_reading(replaced(npy, "(3, 4), }" + std::string(18, ' '), "(4294967296, 4294967296), }")),
                HasSubstr("too large"));
    EXPECT_THAT(error_reading("P5 1 1 255\nxP5 1 1 255\ny"), HasSubstr("one frame in a file"));
    EXPECT_THAT(error_reading("P5 1 1 70000\nxx"), HasSubstr("1 to 65535"));
    EXPECT_THAT(error_reading("P2 1 1 9 10"), HasSubstr("'10' for a sample"));
    EXPECT_THAT(error_reading("P2 1 1 9 1 2"), HasSubstr("more samples"));
    EXPECT_THAT(error_reading("Pf 1 1 0\nxxxx"), HasSubstr("scale"));
    EXPECT_THAT(error_reading("PK\3\4"), HasSubstr(".npz"));
    std::string png = read_file(samples + "grey8.png");
    png[png.find("IDAT") + 8] ^= 1;
    EXPECT_THAT(error_reading(png), HasSubstr("IDAT"));
}

}  // namespace
}  // namespace cu2cl::verify::test
