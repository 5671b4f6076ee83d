// The sample's PGM reader, on files as programs and people write them.
#include "image_files.h"

#include <gmock/gmock.h>

namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Image> read_all(const std::string& bytes) {
    const std::filesystem::path path =
        testing::TempDir() + "cu2cl_" + testing::UnitTest::GetInstance()->current_test_info()->name() + ".pgm";
    std::ofstream(path, std::ios::binary) << bytes;
    PgmReader reader(path);
    std::filesystem::remove(path);
    std::vector<Image> images;
    for (Image image; reader.next(image);) images.push_back(image);
    return images;
}

TEST(Pgm, EverySpellingGivesTheSamePixels) {
    // The first pixel is 10, which is also a line feed.
    for (const std::string& bytes : {
             "P5\n3 1\n40\n\x0a\x00\x28"s,
             "P5 3 1 40 \x0a\x00\x28\n"s,
             "P5\r\n3 1\r\n40\r\n\x0a\x00\x28"s,
             "P5\r3 1\r40\r\x0a\x00\x28"s,
             "P5\n# made by\n#\n3 # wide\n\t1\n40# white\n\x0a\x00\x28"s,
             "P5\n3 1\n1024\n\x01\x00\x00\x00\x04\x00"s,
             "P2\n3 1\n40\n10 0 40"s,
             "\xef\xbb\xbfP2\r\n3 1\r\n040\r\n10\r\n# middle\r\n0   40\r\n\r\n"s,
         }) {
        const std::vector<Image> images = read_all(bytes);
        ASSERT_EQ(images.size(), 1) << bytes;
        EXPECT_EQ(images[0].size.text(), "3x1");
        EXPECT_THAT(images[0].pixels, ElementsAre(0.25f, 0, 1)) << bytes;
    }
}

TEST(Pgm, AFileMayHoldASequence) {
    const std::vector<Image> images = read_all("P5 1 1 2\n\x01P5 1 2 2\n\x02\x00\nP2 1 1 4 1\n"s);
    ASSERT_EQ(images.size(), 3);
    EXPECT_THAT(images[1].pixels, ElementsAre(1, 0));
    EXPECT_THAT(images[2].pixels, ElementsAre(0.25f));
}

TEST(Pgm, FaultsAreNamed) {
    for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
             {"", "empty"},
             {"\x89PNG", "not a PGM"},
             {"P6 1 1 255 abc", "colour"},
             {"P5 0 1 255 a", "the width must be"},
             {"P5 1 99999999999999999999 255 a", "the height must be"},
             {"P5 1 1", "ends where the maximum value"},
             {"P5 16384 16384 255 abc", "ends before all 16384x16384"},
             {"P5 2 1 255 abc", "more data"},
             {"P5 1 1 15 a", "above the maximum"},
             {"P2 2 1 255 1,2", "a pixel must be"},
             {"P2 2 1 255 0.5 1", "a pixel must be"},
             {"P2 2 1 255 -1 1", "a pixel must be"},
         }) {
        const std::string file = bytes;
        EXPECT_THAT([&] { read_all(file); }, testing::ThrowsMessage<InputError>(HasSubstr(cause))) << bytes;
    }
}

}  // namespace
