#include "format/manifest.hpp"

#include "base/checksum.hpp"
#include "base/system/files.hpp"
#include "base/text.hpp"
#include "tests/base/refusal.hpp"

namespace cu2cl::format {
namespace {

using test::refuses;
using Words = std::vector<std::string>;

std::string released(const std::string& name) { return system::read_file(RELEASE "/full/" + name).value(); }

/// It has every key, in the writer's order.
constexpr const char* complete = R"({
"format": 2, "target": "cpu", "runs_on": ["a", "b"], "opencl_c": "2.0", "architecture": 90, "source": "f.cu",
"checksum": "0123",
"types": {"S": {"size": 16, "fields": [{"name": "p", "offset": 0, "type": "ptr", "points_to": "i32", "count": 2}]}},
"variables": [{"name": "v", "size": 16, "type": "ptr", "points_to": "f32", "pointer_offsets": [0, 8], "managed": true,
               "initial": {"bytes": "00ff", "pointers": [{"offset": 8, "variable": "v", "addend": -4}]}}],
"kernels": [{
  "name": "k", "cuda_name": "n::k", "file": "f.cuh", "line": 7, "entry": "k_entry",
  "parameters": [{"name": "s", "size": 16, "type": "S"}],
  "arguments": [
    {"kind": "value", "parameter": 0}, {"kind": "value_buffer", "parameter": 0},
    {"kind": "buffer", "parameter": 0, "offset": 8, "name": "s.p", "element": "ptr", "points_to": "u8",
     "access": "write", "const": false},
    {"kind": "buffer_offset", "parameter": 0, "offset": 8},
    {"kind": "variable", "variable": "v", "access": "none", "const": true},
    {"kind": "dynamic_shared"}, {"kind": "local", "size": 64}, {"kind": "pointer_table", "access": "read"},
    {"kind": "log"}, {"kind": "block_size", "axis": 0}, {"kind": "grid_size", "axis": 1},
    {"kind": "global_size", "axis": 2}, {"kind": "residents", "block_bytes": 900, "thread_bytes": 20}],
  "static_shared_bytes": 64, "max_threads": 128,
  "needs": ["fp64", "int64_atomics", "pointer_differences", "nvidia_form", "irregular_loops", "general_barriers",
            "whole_warps"],
  "uses_atomics": true, "polls": true, "loop_axes": 2, "max_block": [8, 4, 1], "distinct_buffers": true, "loops_over_block": true,
  "number": 3}],
"fast_math": true, "left_out": [{"name": "j", "reason": "why"}]})";

std::string changed(const std::string& from, const std::string& to) {
    EXPECT_THAT(complete, testing::HasSubstr(from));
    return replace_all(complete, from, to);
}

std::string without_blanks(const std::string& text) { return join(split_list(text, " \n"), ""); }

TEST(Manifest, EveryKeyIsReadAndWritten) {
    EXPECT_EQ(without_blanks(manifest_text(parse_manifest(complete))), without_blanks(complete));
}

TEST(Manifest, NamesMeanTheirEnumerators) {
    const auto kernel_with = [](const std::string& needs) {
        return parse_manifest(R"({"format": 1, "kernels": [{"name": "k", "needs": [)" + needs + "]}]}").kernels.at(0);
    };
    EXPECT_EQ(kernel_with(R"("nvidia_form", "of_a_later_release")").needs, std::set{Need::nvidia_form});
    EXPECT_EQ(kernel_with(R"("general_barriers", "fp64")").needs, (std::set{Need::fp64, Need::general_barriers}));
    const KernelInfo kernel = parse_manifest(complete).kernels.at(0);
    EXPECT_EQ(kernel.find(ArgumentKind::buffer)->access, Access::write);
    EXPECT_EQ(kernel.find(ArgumentKind::global_size)->axis, 2);
}

TEST(Manifest, OnlyInitialValuesAndResidentsNeedFormatTwo) {
    Manifest manifest = parse_manifest(complete);
    manifest.variables.at(0).initial.reset();
    EXPECT_THAT(manifest_text(manifest), testing::HasSubstr(R"("format": 2,)"));
    manifest.kernels.at(0).arguments.pop_back();
    EXPECT_THAT(manifest_text(manifest), testing::HasSubstr(R"("format": 1,)"));
    EXPECT_THAT([] { parse_manifest(changed(R"("format": 2)", R"("format": 3)")); }, refuses("has format 3"));
}

TEST(Manifest, DamageIsNamed) {
    const std::vector<std::array<const char*, 3>> cases{{R"("line": 7)", R"("line": -7)", "not a natural number"},
                                                        {R"("parameter": 0)", R"("parameter": 1)", "outside its"},
                                                        {"[0, 8]", "[9]", "a pointer is outside variable v"},
                                                        {"00ff", "00f", "not hexadecimal"},
                                                        {R"("log")", R"("twig")", "'twig' is no kind"},
                                                        {R"(["a", "b"])", "1", "is damaged"},
                                                        {"}", "", "is damaged"}};
    for (const auto& one : cases) EXPECT_THAT([&] { parse_manifest(changed(one[0], one[1])); }, refuses(one[2]));
}

TEST(Manifest, ReleasedOnesGetTheKeysThatTheyLackAndLoseNothing) {
    const std::map<std::string, Words> devices{{"app.cl", {}},
                                               {"app.nvidia.cl", {"nvidia"}},
                                               {"app.cpu.cl", {"pocl-cpu"}},
                                               {"app.intel-fpga.cl", {"fpga"}},
                                               {"app.ti-c66x.cl", {"c66x", "dsp"}},
                                               {"app.hexagon.cl", {"dsp"}}};
    for (const auto& [file, runs_on] : devices) {
        SCOPED_TRACE(file);
        const std::string text = released(file + ".json");
        const Manifest manifest = parse_manifest(text);
        EXPECT_EQ(manifest.runs_on, runs_on);
        EXPECT_EQ(manifest.opencl_c, file == "app.ti-c66x.cl" ? "1.1" : "1.2");
        EXPECT_EQ(recorded_checksum(text), checksum(released(file)));
        EXPECT_TRUE(carries_over(text, manifest_text(manifest)));
        EXPECT_TRUE(same_interface(text, manifest_text(manifest)));
    }
}

TEST(Manifest, AnEditDoesNotCarryOver) {
    EXPECT_TRUE(carries_over(changed("0123", "4567"), complete));
    EXPECT_FALSE(carries_over(changed(R"("max_threads": 128)", R"("max_threads": 64)"), complete));
    EXPECT_FALSE(carries_over(changed(R"("source")", R"("my_note": "", "source")"), complete));
    EXPECT_FALSE(carries_over(changed(R"(["a", "b"])", "[]"), complete));
    EXPECT_FALSE(carries_over("{", "{"));
    EXPECT_FALSE(recorded_checksum("{"));
}

TEST(Manifest, TheInterfaceIsWhatAKernelFileMustFit) {
    EXPECT_TRUE(same_interface(complete, changed(R"("write")", R"("read")")));
    EXPECT_TRUE(same_interface(complete, changed("s.p", "s.q")));
    EXPECT_TRUE(same_interface(complete, changed(R"("line": 7)", R"("line": 8)")));
    // A kept file keeps its manifest, which says how to call it.
    EXPECT_TRUE(same_interface(complete, changed("k_entry", "other")));
    EXPECT_TRUE(same_interface(complete, changed(R"({"kind": "log"}, )", "")));
    EXPECT_FALSE(same_interface(complete, changed(R"("element": "ptr")", R"("element": "f32")")));
    EXPECT_FALSE(same_interface(complete, changed(R"("count": 2)", R"("count": 1)")));
    EXPECT_FALSE(same_interface(complete, changed(R"({"kind": "dynamic_shared"}, )", "")));
    EXPECT_FALSE(same_interface(complete, changed(R"("v")", R"("w")")));
    EXPECT_FALSE(same_interface(complete, ""));
}

}  // namespace
}  // namespace cu2cl::format
