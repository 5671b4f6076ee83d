// The linker on text as people write it. What it makes of real ports is built and run by `check`.
#include "board/link.hpp"

#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "board/channels.hpp"

namespace cu2cl::board {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

Unit unit(const std::string& text, Names kernels = {"k"}, bool keeps_names = false) {
    return {"a file", Source(text, "a file"), std::move(kernels), keeps_names};
}

std::vector<std::string> names_in(const std::string& text) {
    std::vector<std::string> names;
    for (const Item& item : Source(text, "a file").items)
        names.insert(names.end(), item.names.begin(), item.names.end());
    return names;
}

TEST(Source, FindsWhatEachKindOfDeclarationDeclares) {
    EXPECT_THAT(names_in("typedef struct __attribute__((packed)) Node { int x; } Alias;"),
                ElementsAre("Alias", "Node"));
    EXPECT_THAT(names_in("enum { A = f(1, 2), B, };"), ElementsAre("A", "B"));
    EXPECT_THAT(names_in("__constant float a[2] = {1, 2}, b = (3), *c;"), ElementsAre("a", "b", "c"));
    EXPECT_THAT(names_in("typedef float (*Row)[3]; float (*rows(int n))[3] { return 0; } int f(void);"),
                ElementsAre("Row", "rows", "f"));
    EXPECT_THAT(names_in("channel float c[4] __attribute__((depth(8)));"), ElementsAre("c"));
    EXPECT_THAT(names_in("#define OP(n) int op_##n(int a) { return a; }\nOP(add)\nint g() { return '}'; }"),
                ElementsAre("OP", "op_add", "g"));
    EXPECT_THAT(names_in("#define A(n) int n;\n#define B(T) A(x) A(y)\nB(int)\n"), ElementsAre("A", "B", "x", "y"));
    EXPECT_THAT(names_in("#ifdef X\n__attribute__((y))\n#endif\n__kernel void k() { /* } */ }"), ElementsAre("k"));
}

TEST(Source, NamesTheLineThatItCannotDivide) {
    EXPECT_THAT([] { Source("int a;\n\nvoid f() {\n", "x.cl"); },
                ThrowsMessage<UsageError>(AllOf(HasSubstr("x.cl"), HasSubstr("line 3"))));
    EXPECT_THAT([] { Source("#if A\nint a;\n", "x.cl"); }, ThrowsMessage<UsageError>(HasSubstr("no #endif")));
}

TEST(Link, KeepsOnlyWhatTheKernelsNeed) {
    const std::string text =
        link({unit("// Licence.\n\n#define USED 1\n#define IDLE 2\n#if USED\n// Why.\nint f() { return 1; }  // "
                   "How.\n#else\nint g() { return 2; }\n#endif\n"
                   "#ifdef Y\n__kernel void other() {}\n#endif\n__kernel void k() { int other = f(); }\n"
                   "__attribute__((autorun)) __kernel void always() {}\n")})
            .text;
    EXPECT_THAT(text, AllOf(HasSubstr("// Licence."), HasSubstr("#define USED"),
                            HasSubstr("// Why.\nint f() { return 1; }  // How.\n#else\n#endif"), HasSubstr("always")));
    EXPECT_THAT(text, AllOf(Not(HasSubstr("IDLE")), Not(HasSubstr("g()")), Not(HasSubstr("void other")),
                            Not(HasSubstr("#ifdef Y"))));
}

TEST(Link, TakesWindowsFilesAlike) {
    EXPECT_EQ(link({unit("\xef\xbb\xbf#define A \\\r\n 1\r\n__kernel void k() { A; }")}).text,
              link({unit("#define A \\\n 1\n__kernel void k() { A; }\n")}).text);
}

TEST(Link, RenamesWhatIsSpelledAlikeAndMeansSomethingElse) {
    const std::string rest =
        "\ntypedef struct { int f; } S;\nint f() { return N; }\n__kernel void k() { S s; s.f = f(); }\n";
    const Linked linked = link({unit("#define N 1" + rest), unit("#define N 2" + rest), unit("#define N 1" + rest)});
    EXPECT_THAT(linked.text, AllOf(HasSubstr("#undef N\n#define N 2"), HasSubstr("{ int f; } S_2;"),
                                   HasSubstr("k_2() { S_2 s; s.f = f_2(); }")));
    EXPECT_EQ(linked.kernels[1].at("k"), "k_2");
    EXPECT_EQ(linked.kernels[2].at("k"), "k");
}

TEST(Link, LetsNoSettingReachALaterFile) {
    const std::string text = link({unit("#pragma OPENCL FP_CONTRACT OFF\n#define n 1\n__kernel void k() { n; }"),
                                   unit("__kernel void k(int n) {}")})
                                 .text;
    EXPECT_THAT(text, HasSubstr("#undef n\n#pragma OPENCL FP_CONTRACT DEFAULT\n__kernel void k_2(int n)"));
}

TEST(Link, LeavesTheHostsKernelsTheirNames) {
    const Unit first = unit("__kernel void k() {}");
    const Unit native = unit("__kernel void k(int n) {}", {"k"}, true);
    EXPECT_EQ(link({first, native}).kernels[0].at("k"), "k_2");
    EXPECT_THAT([&] { link({native, unit("__kernel void k() {}", {"k"}, true)}); },
                ThrowsMessage<UsageError>(HasSubstr("different kernels named k")));
}

TEST(Channels, LeadThroughAutorunKernels) {
    format::KernelInfo kernel;
    kernel.entry = "k";
    const auto use = channel_use(
        "channel int a, b;\n__attribute__((autorun)) __kernel void relay() { write_channel_intel(b, "
        "read_channel_intel(a)); }\n"
        "void send() { write_channel_intel(a, 1); }\n__kernel void k() { send(); }",
        kernel);
    EXPECT_EQ(use.value_or(ChannelUse{}).open_end(), "the kernel that reads the channel b");
}

}  // namespace
}  // namespace cu2cl::board
