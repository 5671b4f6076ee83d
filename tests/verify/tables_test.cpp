// Tables in text, as people save them, and text that must not be taken for raw values.
#include <cmath>

#include "compare/measure.hpp"
#include "support.hpp"

namespace cu2cl::verify::test {
namespace {

using namespace std::string_literals;
using Tables = InScratchFolder;

std::vector<double> values_of_table(const std::string& text, const char* name = "table.csv") {
    write_file(name, text);
    const FramePointer frame = widened(open_frame(name));
    const std::byte* bytes = frame->read(0, frame->elements());
    std::vector<double> values(frame->elements());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = load<double>(bytes, i);
    return values;
}

Comparison compare_texts(const std::string& reference, const std::string& port) {
    write_file("a.csv", reference);
    write_file("b.csv", port);
    return compare_files("a.csv", "b.csv");
}

std::string utf16(const std::string& ascii, bool big_endian) {
    std::string text = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char c : ascii) text += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return text;
}

TEST_F(Tables, AsPeopleSaveThem) {
    for (const std::string& text : {
             "1.5,-2\n3,1250.25\n"s,
             "1.5,-2\r3,1250.25"s,
             "\xEF\xBB\xBF"
             "1.5, -2\r\n3, 1250.25\r\n"s,
             "x;y\r\n1,5;-2\r\n3;1.250,25\r\n"s,
             "1.5\t-2\n3\t1250.25\n"s,
             "1,5 -2\n3 1250,25\n"s,
             "sep=;\r\n1,5;-2\r\n3;1250,25\r\n"s,
             "\"x, in\nmm\",\"y\"\n\"1.5\",\"-2\"\n\"3\",\"1,250.25\"\n"s,
             "\"1,5\",-2\n3,\"1250,25\"\n"s,
             "Results; run 7,,\n,,\nGr\xF6\xDF"
             "e,y,\n1.5,-2,\n\n,,\n3,1250.25,\n\n"s,
             "# x y\n1.500000000000000000e+00 -2.000000000000000000e+00\n3.0e+00 1.25025e+03\n# end\n"s,
             "Run 7 of 9\n   1.5D+00    \u22122\n    +3 \t 1250.25  \n"s,
             "1,5;-2\n3;1\u00A0250,25\n"s,
             "P2,P3\n1.5,-2\n3,1250.25\n"s,
             "name,x,y\nfirst row,1.5,-2\nsecond,3,1250.25\n"s,
             ",0,1\na,1.5,-2\nb,3,1250.25\n"s,
             utf16("x\ty\r\n1,5\t-2\r\n3\t1250,25\r\n", false),
             utf16("1.5,-2\n3,1250.25\n", true),
         }) {
        EXPECT_EQ(values_of_table(text), (std::vector<double>{1.5, -2, 3, 1250.25})) << text;
        EXPECT_EQ(open_frame("table.csv")->format().shape, (Shape{2, 2})) << text;
    }
}

TEST_F(Tables, MissingAndInfiniteValues) {
    using testing::IsNan;
    EXPECT_THAT(values_of_table("Title,\nname,x\na,\nb,1\n"), testing::ElementsAre(IsNan(), 1));
    EXPECT_THAT(values_of_table("#N/A,nan,-Inf\n,-nan(ind),Infinity\nNA,1,\n"),
                testing::ElementsAre(IsNan(), IsNan(), -INFINITY, IsNan(), IsNan(), INFINITY, IsNan(), 1, IsNan()));
}

TEST_F(Tables, EqualTheSameValuesInOtherFormats) {
    const std::string samples = VERIFY_TESTS "/frames/";
    for (const char* name : {"savetxt.txt", "spreadsheet.csv", "unicode_text.txt"}) {
        EXPECT_TRUE(compare_files(samples + "little_c_f4.npy", samples + name)) << name;
        EXPECT_TRUE(compare_files(samples + name, samples + "grey8.png")) << name;
    }
}

TEST_F(Tables, NoDifferenceIsHidden) {
    EXPECT_EQ(compare_texts("1.5\n", "9.5\n").max_error, 8);
    EXPECT_EQ(compare_texts("1,2\n", "1.5,2\n").max_error, 0.5);
    EXPECT_EQ(compare_texts("18000000000000000001\n", "18000000000000000002\n").differing, 1);
    EXPECT_EQ(compare_texts("time,x\n1700000000000000,1.5\n", "time,x\n1700000000000000,9.5\n").differing, 1);
    EXPECT_EQ(compare_texts("time,1e15\nx,1.5\n", "time,1e15\nx,9.5\n").differing, 1);
    EXPECT_EQ(compare_texts("pass,1\n", "fail,1\n").mismatch, "the labels differ: 'pass' against 'fail'");
    EXPECT_TRUE(compare_texts("CUDA\nx,y\n1,2\n", "OpenCL\n1;2\n"));
}

TEST_F(Tables, WhatIsAmbiguousIsRefusedWithItsLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"x;y\n1,234;2\n", "line 2: the comma in '1,234' may be decimal or mark thousands"},
        {"1,5;2\n1.5;2\n", "line 2: '1.5' has another decimal mark"},
        {"1,5\n1,05\n", "line 2: '1,05' may be one number or two"},
        {"-0,5\n", "line 1: '-0,5' may be one number or two"},
        {"1,2,3\r\n\r\n4,5\r\n", "line 3: it has 2 cells, and line 1 has 3"},
        {"1,2\n3,4x\n", "line 2: '4x' is not a number"},
        {"x,y\nabout 1,2\n3,4\n", "line 2: 'about 1' is not a number"},
        {"1.5f\n2.5\n", "line 1: '1.5f' is not a number"},
        {"1\n2\nlaunch failed\n", "line 3"},
        {"x,y\n", "no table of real numbers"},
        {"1\0,\0"s, "is not text"}};
    for (const auto& row : cases) EXPECT_THAT(error_of([&] { values_of_table(row.first); }), HasSubstr(row.second));
    EXPECT_THAT(error_of([] { compare_texts("sum,1.5\n1,2,3\n", "sum,9.5\n1,2,3\n"); }),
                HasSubstr("'sum 1.5' against 'sum 9.5'"));
    EXPECT_THAT(error_of([] { compare_texts("x,y\n1,2\n", "y,x\n1,2\n"); }), HasSubstr("unlike order"));
}

TEST_F(Tables, TextIsNeverRawValues) {
    for (const std::string extension : {".csv", ".txt", ".dat", ".raw", ""}) {
        for (const char* type : {"float32", "float64", "uint8"}) {
            write_file("a" + extension, "1.5,2.5\n");
            write_file("b" + extension, "9.5,2.5\n");
            expect(cu2cl({"compare", "a" + extension, "b" + extension, "--dtype", type}), 1,
                   {"reference 1.5, port 9.5"});
        }
    }
    for (const char* name : {"a.json", "a.bin"}) {
        write_file(name, "[1.5, 2, 3]\n");
        expect(cu2cl({"compare", name, name, "--dtype", "float32"}), 2, {"JSON"});
    }
    write_file("wide.dat", utf16("1.5,2.5\r\n", false));
    expect(cu2cl({"compare", "wide.dat", "b.dat", "--dtype", "float32"}), 1, {"reference 1.5, port 9.5"});
}

TEST_F(Tables, RawValuesThatArePrintableStayRaw) {
    for (const float value : {0.7F, 0.1F, 0.01F, 0.9F}) {
        write_file("flat.dat", raw_bytes(std::vector<float>(64, value)));
        EXPECT_EQ(load<float>(open_frame("flat.dat", {numpy_type("float32"), {}})->read(63, 1)), value);
    }
    for (const char grey : {'d', '2', '\n'}) {
        write_file("flat.dat", std::string(64, grey));
        EXPECT_EQ(open_frame("flat.dat", {numpy_type("uint8"), {}})->elements(), 64);
    }
}

TEST_F(Tables, Float32GivesTheToleranceOfFloats) {
    write_file("a.csv", "1.0000001\n");
    write_file("b.csv", "1.0000002\n");
    expect(cu2cl({"compare", "a.csv", "b.csv"}), 1, {"DIFFERENT"});
    expect(cu2cl({"compare", "a.csv", "b.csv", "--dtype", "float32"}), 0, {"SAME"});
}

TEST_F(Tables, AreFramesInFoldersAndTheirSubfolders) {
    for (const std::string side : {"a/", "b/"}) {
        write_file(side + "same.pgm", "P2 1 1 9 1");
        write_file(side + "log.txt", "Finished on " + side + "\n");
        for (const char* name : {"out.csv", "out.txt", "deep/er/out.csv"})
            write_file(side + name, side == "a/" ? "1.5\n" : "9.5\n");
    }
    write_file("b/lone/out.csv", "1\n");
    expect(cu2cl({"compare", "a", "b"}), 1,
           {"4 of 5 frames differ", "deep/er/out.csv: 1 of 1", "lone/out.csv: missing from a", "not frames: log.txt"});
}

}  // namespace
}  // namespace cu2cl::verify::test
