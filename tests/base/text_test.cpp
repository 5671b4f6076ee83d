#include "base/text.hpp"

#include "base/checksum.hpp"
#include "base/numbers.hpp"
#include "base/sizes.hpp"
#include "refusal.hpp"

namespace cu2cl::test {
namespace {

using Words = std::vector<std::string>;

TEST(Text, OnlyListsAreTrimmed) {
    EXPECT_EQ(split(",a, b,,", ','), (Words{"a", " b"}));
    EXPECT_EQ(split_list(" a ,\t,b c\r\n"), (Words{"a", "b c"}));
    EXPECT_EQ(split_list("(480x640)", "x()"), (Words{"480", "640"}));
    EXPECT_EQ(join({"", "a", ""}, "+"), "+a+");
    EXPECT_EQ(replace_all("aXa", "a", "aa"), "aaXaa");
    EXPECT_EQ(words_in("f(x_1)+2"), (Words{"f", "x_1", "2"}));
}

TEST(Text, LiteralsAndMessagesHoldNoControlCharacter) {
    EXPECT_EQ(string_literal("a\"\\\n\x01\xff"), R"("a\"\\\n\001\377")");
    EXPECT_EQ(string_literal(std::string(2, '?') + "/"), "\"?\\?/\"");
    EXPECT_EQ(printable("a\x1b[2J\n"), "a?[2J\n");
}

TEST(Text, NumbersInNamesSortByValue) {
    Words names{"frame10", "frame2", "frame02", "frame"};
    std::sort(names.begin(), names.end(), natural_less);
    EXPECT_EQ(names, (Words{"frame", "frame02", "frame2", "frame10"}));
}

TEST(Numbers, MustBeTheWholeText) {
    EXPECT_EQ(parse_count("ff", 16), 255);
    EXPECT_EQ(parse_real("+1.5e1"), 15);
    for (const char* text : {"", "1 ", "-1", "18446744073709551616"}) EXPECT_FALSE(parse_count(text)) << text;
    EXPECT_EQ(counted(1, "frame"), "1 frame");
    EXPECT_EQ(counted(1234567, "launch", "launches"), "1,234,567 launches");
}

TEST(Numbers, BytesGoThroughHexadecimal) {
    const std::vector bytes{std::byte{0}, std::byte{0x0a}, std::byte{0xf1}};
    EXPECT_EQ(to_hex(bytes), "000af1");
    EXPECT_EQ(from_hex("000AF1"), bytes);
    for (const char* text : {"0", "0g", "-1", "0x"}) EXPECT_FALSE(from_hex(text)) << text;
}

// The values are those that the authors of FNV and of xxHash publish.
TEST(Hashes, AreTheStandardOnes) {
    EXPECT_EQ(checksum(""), "cbf29ce484222325");
    EXPECT_EQ(checksum("foobar"), "85944171f73967e8");
    EXPECT_EQ(digest(""), "99aa06d3014798d86001c324468d497f");
}

TEST(Hashes, PiecesGiveTheDigestOfTheWhole) {
    const std::string first(1000, 'a');
    const std::string second(777, 'b');
    Digester digester;
    for (const std::string& piece : {first, second}) digester.add(std::as_bytes(std::span(piece)));
    EXPECT_EQ(digester.digest(), digest(first + second));
}

TEST(Sizes, TakeFractionsAndUnitsInAnyCase) {
    const std::vector<std::pair<const char*, std::uint64_t>> sizes{{"0", 0},
                                                                   {"010", 10},
                                                                   {"65536", 65536},
                                                                   {"7 B", 7},
                                                                   {"1k", 1024},
                                                                   {"1KB", 1024},
                                                                   {".5KiB", 512},
                                                                   {"0.001k", 1},
                                                                   {"2.M", 2097152},
                                                                   {"1.5g", 1610612736},
                                                                   {" 2 gib\r", 2147483648},
                                                                   {"1T", 1099511627776},
                                                                   {"8388607t", 9223370937343148032}};
    for (const auto& [text, bytes] : sizes) EXPECT_EQ(parse_size(text, "LIMIT"), bytes) << text;
}

TEST(Sizes, AnythingElseIsRefusedByName) {
    for (const std::string text :
         {"", " ", "G", ".", "-1", "+1", "1,5G", "1.2.3", "1e3", "0x10", "inf", "nan", "1ib", "1P", "1 000", "1GG"}) {
        EXPECT_THAT([&] { parse_size(text, "LIMIT"); },
                    refuses("LIMIT is '" + text + "', which is no size; write 65536, 500M or 1.5G"));
    }
    for (const std::string text : {"8388608t", "18446744073709551616"})
        EXPECT_THAT([&] { parse_size(text, "LIMIT"); }, refuses("LIMIT is '" + text + "', which is too large"));
}

}  // namespace
}  // namespace cu2cl::test
