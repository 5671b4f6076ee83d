#include "format/capture.hpp"

#include "base/system/files.hpp"
#include "base/text.hpp"
#include "tests/base/refusal.hpp"

namespace cu2cl::format {
namespace {

using test::refuses;

std::string released(const std::string& name) { return system::read_file(RELEASE "/capture/" + name).value(); }

TEST(Capture, ReleasedFilesAreWrittenAgainByteForByte) {
    const CaptureHeading heading = parse_heading(released(heading_file));
    EXPECT_EQ(heading_text(heading), released(heading_file));
    ASSERT_EQ(heading.end.value().launches, 4);
    for (std::uint64_t index = 0; index < heading.end->launches; ++index) {
        const std::string text = released("launches/" + launch_file(index));
        EXPECT_EQ(launch_text(parse_launch(text)), text);
    }
}

TEST(Capture, AHeadingNeedNotHaveAnEndNorBeOfThisVersion) {
    EXPECT_FALSE(parse_heading(heading_text({})).end);
    EXPECT_EQ(parse_heading(R"({"format": "cu2cl-capture", "version": 9, "end": []})").version, 9);
    EXPECT_THAT([] { parse_heading(R"({"format": "other", "version": 1})"); }, refuses("'format' is not"));
}

TEST(Capture, DamageIsNamed) {
    CapturedLaunch launch = parse_launch(released("launches/000000.json"));
    const auto parse_with = [&](const char* from, const char* to) {
        return [text = replace_all(launch_text(launch), from, to)] { parse_launch(text); };
    };
    EXPECT_THAT(parse_with("}", ""), refuses("not a JSON object"));
    EXPECT_THAT(parse_with(R"("frame": 0)", R"("frame": -1)"), refuses("'frame' is missing or of the wrong type"));
    EXPECT_THAT(parse_with(R"("bytes": ")", R"("bytes": "zz)"), refuses("is not in hexadecimal"));
    EXPECT_THAT(parse_with(R"("grid": [)", R"("grid": [1,)"), refuses("'grid' is not three extents"));
    launch.buffers = {{.address = 256, .size = 2}, {.address = 257, .size = 2}};
    EXPECT_THAT([&] { parse_launch(launch_text(launch)); }, refuses("0x101 is malformed or overlaps"));
}

}  // namespace
}  // namespace cu2cl::format
