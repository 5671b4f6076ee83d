#include <cu2cl/internal/error.hpp>
#include <cu2cl/internal/sizes.hpp>

#include <cstdlib>

#include "support.hpp"

namespace cu2cl::test {
namespace {

std::string refusal_of(const std::string& text) {
    try {
        return "accepted as " + std::to_string(runtime::parse_size(text, "LIMIT"));
    } catch (const runtime::SetupError& error) {
        return error.what();
    }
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
    for (const auto& [text, bytes] : sizes) EXPECT_EQ(runtime::parse_size(text, "LIMIT"), bytes) << text;
}

TEST(Sizes, AnythingElseIsRefusedByName) {
    for (const std::string text :
         {"", " ", "G", ".", "-1", "+1", "1,5G", "1.2.3", "1e3", "0x10", "inf", "nan", "1ib", "1P", "1 000", "1GG"}) {
        EXPECT_EQ(refusal_of(text), "LIMIT is '" + text + "', which is no size; write 65536, 500M or 1.5G");
    }
    for (const std::string text : {"8388608t", "18446744073709551616"}) {
        EXPECT_EQ(refusal_of(text), "LIMIT is '" + text + "', which is too large");
    }
}

TEST(Sizes, TheStagingBudgetIsOne) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    setenv("CU2CL_STAGING_BUDGET", "1.5g", 1);
    EXPECT_EXIT(std::exit(interop::set_staging_budget(0) == 1610612736 ? 7 : 0), testing::ExitedWithCode(7), "");
    unsetenv("CU2CL_STAGING_BUDGET");
}

}  // namespace
}  // namespace cu2cl::test
