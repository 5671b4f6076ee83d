// `cu2cl compare` on files and folders, and its report.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <fstream>

#include "../harness/sanitized.hpp"
#include "base/system/folder.hpp"
#include "support.hpp"

namespace cu2cl::verify::test {
namespace {

class CompareCommand : public InScratchFolder {
protected:
    /// An 8 x 8 frame of ones, but for `value` in row 2 and column 5.
    static void write_frame(const std::string& path, float value = 1) {
        std::vector<float> values(64, 1);
        values[(7 - 2) * 8 + 5] = value;
        write_file(path, "Pf\n8 8\n-1\n" + raw_bytes(values));
    }

    /// Zeros that take no room on disk, and then `last`.
    static void write_sparse(const std::string& path, std::streamoff size, float last) {
        std::ofstream(path, std::ios::binary).seekp(size - 4) << raw_bytes(std::vector{last});
    }
};

TEST_F(CompareCommand, ExitsWithTheVerdict) {
    write_frame("a.pfm");
    write_frame("b.pfm", 1.5);
    EXPECT_EQ(cu2cl({"compare", "a.pfm", "a.pfm"}).status, 0);
    const Outcome different = cu2cl({"compare", "a.pfm", "b.pfm"});
    EXPECT_EQ(different.status, 1);
    EXPECT_THAT(different.out, HasSubstr("1 of 64 elements differs"));
    EXPECT_THAT(different.out, HasSubstr("worst [2, 5]: reference 1, port 1.5"));
    EXPECT_THAT(different.out, HasSubstr("max error 0.5, RMS error 0.0625, peak 1, PSNR 24.1 dB"));
    for (const auto& [option, bound] :
         {std::pair{"--abs", "0.5"}, {"--rel", "0.5"}, {"--peak", "0.5"}, {"--ulp", "4194304"}}) {
        EXPECT_EQ(cu2cl({"compare", "a.pfm", "b.pfm", option, bound}).status, 0) << option;
        EXPECT_EQ(cu2cl({"compare", "a.pfm", "b.pfm", option, "0"}).status, 1) << option;
        EXPECT_EQ(cu2cl({"compare", "a.pfm", "b.pfm", option, "-1"}).status, 2) << option;
    }
}

TEST_F(CompareCommand, RefusesWhatItCannotRead) {
    write_frame("a.pfm");
    write_file("empty/notes.txt", "");
    ASSERT_EQ(mkfifo("pipe", 0600), 0);
    const std::vector<std::pair<Words, std::string>> cases{
        {{"compare", "a.pfm", "absent"}, "absent does not exist"},
        {{"compare", "a.pfm", "empty"}, "a.pfm is a file, but empty is a folder"},
        {{"compare", "a.pfm", "pipe"}, "not a regular file"},
        {{"compare", "empty", "empty"}, "holds a frame"},
        {{"compare", "a.pfm", "a.pfm", "--dtype", "real"}, "'real' is no type"},
        {{"compare", "a.pfm", "a.pfm", "--shape", "wide"}, "'wide' is not a shape"},
        {{"compare", "a.pfm", "a.pfm", "--report", "a.pfm/report"}, "cannot create"}};
    for (const auto& [arguments, cause] : cases) {
        const Outcome outcome = cu2cl(arguments);
        EXPECT_EQ(outcome.status, 2) << cause;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
}

TEST_F(CompareCommand, Json) {
    write_frame("a.pfm");
    write_frame("b\xff.pfm", NAN);
    const std::string json = cu2cl({"compare", "a.pfm", "b\xff.pfm", "--json"}).out;
    EXPECT_EQ(json_at(json, "/verdict"), "\"different\"");
    EXPECT_EQ(json_at(json, "/differing"), "1");
    EXPECT_EQ(json_at(json, "/worst/coordinates"), "[2,5]");
    EXPECT_EQ(json_at(json, "/worst/reference"), "1");
    EXPECT_EQ(json_at(json, "/worst/port"), "\"nan\"");
    EXPECT_EQ(json_at(json, "/checks/0/outputs/0/shape"), "[8,8]");
}

TEST_F(CompareCommand, RawFilesTakeTheGivenShapeOrTheOtherFiles) {
    write_frame("a.pfm", 2);
    write_file("b.raw", raw_bytes(std::vector<float>(64, 1)));
    EXPECT_THAT(cu2cl({"compare", "b.raw", "a.pfm", "--dtype", "float32"}).out,
                HasSubstr("[2, 5]: reference 1, port 2"));
    const Outcome outcome = cu2cl({"compare", "a.pfm", "b.raw", "--dtype", "f4", "--shape", "4,16"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("the shapes differ: (8, 8) against (4, 16)"));
}

TEST_F(CompareCommand, FoldersGoInNaturalOrderAndAMissingFrameDiffers) {
    for (const char* name : {"a/f1.pfm", "a/f2.pfm", "a/f10.pfm", "b/f1.pfm", "b/f11.pfm"}) write_frame(name);
    write_frame("b/f10.pfm", 3);
    write_file("b/log.txt", "");
    const Outcome outcome = cu2cl({"compare", "a", "b"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out,
                HasSubstr("f2.pfm: missing from b\nf10.pfm: 1 of 64 elements differs\nf11.pfm: missing from a\n"));
    EXPECT_THAT(outcome.out, HasSubstr("3 of 4 frames differ; the first is f2.pfm"));
    EXPECT_THAT(outcome.out, HasSubstr("not frames: log.txt"));
}

TEST_F(CompareCommand, FramesWithUnlikeNamesPairByNumber) {
    for (const char* name : {"a/cuda_0.pfm", "a/cuda_1.pfm", "b/opencl_000.pfm", "b/opencl_001.pfm"}) write_frame(name);
    EXPECT_THAT(cu2cl({"compare", "a", "b"}).out, HasSubstr("SAME: 2 frames"));
    std::filesystem::rename("b/opencl_000.pfm", "b/opencl_002.pfm");
    EXPECT_THAT(cu2cl({"compare", "a", "b"}).out, HasSubstr("2 of 3 frames differ"));
}

TEST_F(CompareCommand, SaysWhenThePeakExcusesMostValues) {
    std::vector<float> values(64, 1);
    values[0] = 1e9F;
    write_file("a.raw", raw_bytes(values));
    std::fill(values.begin() + 1, values.end(), 2);
    write_file("b.raw", raw_bytes(values));
    EXPECT_THAT(cu2cl({"compare", "a.raw", "b.raw", "--dtype", "float32"}).out, HasSubstr("tiny beside the peak"));
}

TEST_F(CompareCommand, SaysWhenMostValuesAreNanOnBothSides) {
    write_file("a.raw", raw_bytes(std::vector<float>{NAN, NAN, 1}));
    expect(cu2cl({"compare", "a.raw", "a.raw", "--dtype", "float32"}), 0, {"NaN on both sides"});
}

TEST_F(CompareCommand, TheReportIsOnePageWithEscapedNames) {
    write_frame("<b>/<script>&'\".pfm");
    write_frame("port/<script>&'\".pfm", 5);
    EXPECT_EQ(cu2cl({"compare", "<b>", "port", "--report", "deep/report"}).status, 1);
    EXPECT_EQ(system::Folder::open("deep/report").names(), Words{"index.html"});
    const std::string page = read_file("deep/report/index.html");
    EXPECT_THAT(page, HasSubstr("&#60;script&#62;&#38;&#39;&#34;.pfm"));
    EXPECT_THAT(page, HasSubstr("<dd>&#60;b&#62;<dt>"));
    EXPECT_THAT(page, Not(HasSubstr("<script")));
    for (const char* part :
         {"Error over frames", "ULP histogram", "alt=\"Reference\" src=\"data:image/png;base64,iVBOR",
          "alt=\"Port\" src=\"data:", "alt=\"Difference\" src=\"data:", "left:68.75%;top:31.25%"}) {
        EXPECT_THAT(page, HasSubstr(part));
    }
}

TEST_F(CompareCommand, StreamsLargeFilesAndShowsProgressOnATerminal) {
    constexpr std::streamoff size = 1 << 30;
    write_sparse("a.raw", size, 1);
    write_sparse("b.raw", size, 2);
    const system::Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK));
    ASSERT_TRUE(terminal && grantpt(terminal.number()) == 0 && unlockpt(terminal.number()) == 0);
    const Outcome outcome =
        run({CU2CL_PROGRAM, "compare", "a.raw", "b.raw", "--dtype", "float32"}, {}, ptsname(terminal.number()));
    EXPECT_THAT(outcome.out, HasSubstr("[268435455]: reference 1, port 2"));
    if (!cu2cl::test::sanitized()) {
        EXPECT_LT(outcome.peak_resident_kib, 64 << 10);
    }
    std::array<char, 256> shown{};
    EXPECT_GT(read(terminal.number(), shown.data(), shown.size() - 1), 0);
    EXPECT_THAT(shown.data(), HasSubstr("\rComparing"));
}

}  // namespace
}  // namespace cu2cl::verify::test
