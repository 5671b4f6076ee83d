// Passes believe what a snippet of support code declares, so that has to be what its code does.
#include <gtest/gtest.h>

#include <regex>

#include "ir/builtins/support.hpp"

namespace cu2cl {
namespace {

TEST(SupportCode, DeclaresWhatItDoes) {
    const std::regex comment("//.*"), loop(R"(\b(for|while) \()"), thread(R"(get_(local|global)_id)"),
        doubles(R"(\bdouble)");
    const std::vector<ir::Snippet> snippets = builtins::all_support_code();
    ASSERT_GT(snippets.size(), 100U);
    for (const ir::Snippet& snippet : snippets) {
        const std::string code = std::regex_replace(snippet.text, comment, "");
        EXPECT_EQ(snippet.traits.has_loop, std::regex_search(code, loop)) << snippet.name;
        EXPECT_EQ(snippet.traits.names_thread, std::regex_search(code, thread)) << snippet.name;
        EXPECT_EQ(snippet.traits.uses_doubles, std::regex_search(code, doubles)) << snippet.name;
    }
}

}  // namespace
}  // namespace cu2cl
