// Live verification, capture and replay of pipeline/, whose kernels reach memory in every way that a kernel can.
#include <csignal>

#include "capture/outside_reads.hpp"
#include "capture/store.hpp"
#include "support.hpp"

namespace cu2cl::verify::test {
namespace {

namespace fs = std::filesystem;

/// Made once and never again: every later cu2cl must open it.
const std::string version_1 = VERIFY_TESTS "/captures/version1";

class Pipeline : public InScratchFolder {
protected:
    void SetUp() override {
        for (const char* device : {"cpu", "fpga-emu"}) need_device(device);
    }

    static Outcome pipeline(Words environment, Words options = {}) {
        environment.insert(environment.begin(), "CU2CL_DEVICE=cpu");
        options.insert(options.begin(), PIPELINE_PROGRAM);
        return run(options, environment);
    }

    static Outcome verify_on_emulator(const Words& options, const std::string& setting = "CU2CL_VERIFY=all") {
        return pipeline({"CU2CL_DEVICE=fpga-emu", "CU2CL_VERIFY_AGAINST=cpu", "CU2CL_VERIFY=all", setting}, options);
    }

    static void write_kernels(const std::string& path, const std::string& from, const std::string& to) {
        write_file(path, replaced(read_file(VERIFY_TESTS "/pipeline/pipeline.cl"), from, to));
    }
};

using Live = Pipeline;
using Capture = Pipeline;
using Replay = Pipeline;

TEST_F(Live, PassesARightPortAndWritesItsReport) {
    expect(verify_on_emulator({}, "CU2CL_VERIFY_REPORT=report"), 0,
           {"verified fpga-emu", "against cpu", "SAME: 12 launches"});
    EXPECT_THAT(read_file("report/index.html"), HasSubstr("scale_rows"));
}

TEST_F(Live, NamesTheFirstDifferenceAndGoesOnWithTheReference) {
    // (82, 83) turned by 0.1 + 0.2 + 0.3 + 0.4; the fault would have left 1000.
    const Outcome outcome = pipeline({"CU2CL_ROUTE=turn=fpga-emu", "CU2CL_VERIFY=turn"}, {"fault=1", "frames=4"});
    expect(outcome, 1,
           {"turn differs in frame 2 (launch 8)", "points[37].y: reference 114.80", "port 1000",
            "2 of 4 launches differ", "point 37 is at height 113.8"});
    EXPECT_THAT(outcome.err, Not(HasSubstr("smooth")));
    EXPECT_THAT(outcome.err, Not(HasSubstr("atomics")));
}

TEST_F(Live, FindsAWriteBeforeAnInteriorPointer) {
    expect(verify_on_emulator({"fault=2"}), 1, {"points[-1].x: reference 6, port nan", "3 of 12 launches differ"});
}

TEST_F(Live, NamesTheWrittenOfTwoAliasedArguments) {
    expect(verify_on_emulator({"fault=3"}), 1, {"out[5]: reference 6.75, port -1", "3 of 12 launches differ"});
}

TEST_F(Live, NamesTheFieldOfAStructAndHoldsIntegersExact) {
    expect(verify_on_emulator({"fault=4"}, "CU2CL_VERIFY_TOLERANCE=rel=1e-3,peak=1e-5"), 1,
           {"particles[3].id: reference 100003, port 100004", "1 of 8 elements differs"});
}

TEST_F(Live, ComparesDeviceVariablesAndMentionsAtomics) {
    expect(verify_on_emulator({"fault=5"}), 1, {"moves[0]: reference 8, port 16", "uses atomics"});
    expect(verify_on_emulator({"fault=5"}, "CU2CL_VERIFY_TOLERANCE=abs=8"), 0, {"Tolerance: 8 absolute"});
}

TEST_F(Live, FollowsStoredPointers) {
    expect(verify_on_emulator({"fault=6"}), 1, {"rows[2][7]: reference 117.7", "1 of 16 elements differs"});
}

TEST_F(Live, SaysThatAnEditRunsOnBothSidesOfAFullPort) {
    expect(verify_on_emulator({"edited=1", "frames=1"}), 0, {"may run on both sides", "cu2cl replay --source"});
}

TEST_F(Live, SaysSoWhenItsLibraryIsMissing) {
    fs::copy(RUNTIME_LIBRARY, ".");
    expect(pipeline({"LD_LIBRARY_PATH=.", "CU2CL_VERIFY=all"}), 2, {"need libcu2cl_verify.so"});
}

TEST_F(Live, CountsLaunchesFromManyThreads) { expect(verify_on_emulator({"threads=3"}), 0, {"SAME: 36 launches"}); }

TEST_F(Live, NeverPassesWithoutHavingChecked) {
    expect(pipeline({"CU2CL_VERIFY=trun"}), 2, {"'trun'", "advance, scale_rows, smooth, turn"});
    expect(pipeline({"CU2CL_VERIFY=all", "CU2CL_VERIFY_TOLERANCE=1e-3"}), 2, {"CU2CL_VERIFY_TOLERANCE has '1e-3'"});
    expect(pipeline({"CU2CL_VERIFY=all", "CU2CL_VERIFY_AGAINST=cpu"}), 1,
           {"no launch was verified", "runs on the reference"});
    expect(verify_on_emulator({}, "CU2CL_VERIFY_FRAMES=7-"), 1, {"no launch was verified"});
}

TEST_F(Capture, RecordsTypedLaunchesThatReplayAnywhere) {
    expect(pipeline({"CU2CL_CAPTURE=capture"}), 0, {"captured 12 launches on cpu"});
    const std::string launch = read_file("capture/launches/000004.json");
    EXPECT_EQ(string_at(launch, "/kernel"), "turn");
    EXPECT_EQ(json_at(launch, "/frame"), "1");
    EXPECT_EQ(string_at(launch, "/device/kind"), "cpu");
    EXPECT_EQ(json_at(launch, "/grid"), "[2,1,1]");
    EXPECT_EQ(json_at(launch, "/arguments/2"), R"({"bytes":"cdcc4c3e","name":"angle","type":"f32","value":"0.2"})");
    // What one frame leaves, the next starts from: it is stored once.
    const std::string before = string_at(launch, "/buffers/0/before");
    EXPECT_EQ(string_at(read_file("capture/launches/000000.json"), "/buffers/0/after"), before);
    EXPECT_EQ(open_frame("capture/buffers/" + before)->format().shape, (Shape{1024, 2}));
    for (const char* device : {"cpu", "fpga-emu"})
        expect(cu2cl({"replay", "capture", "--device", device}), 0, {"SAME: 12 launches"});
}

TEST_F(Capture, SelectsKernelsAndFrames) {
    expect(pipeline({"CU2CL_CAPTURE=some", "CU2CL_CAPTURE_KERNELS=shapes::turn,smooth", "CU2CL_CAPTURE_FRAMES=0,2-"},
                    {"frames=4"}),
           0, {"captured 6 launches"});
    EXPECT_EQ(json_at(read_file("some/launches/000002.json"), "/frame"), "2");
    // Frame 1 then starts at the second launch of `advance`.
    expect(pipeline({"CU2CL_CAPTURE=marked", "CU2CL_FRAME_KERNEL=advance", "CU2CL_CAPTURE_FRAMES=1"}), 0,
           {"captured 4 launches"});
    EXPECT_EQ(json_at(read_file("marked/launches/000000.json"), "/launch"), "6");
    expect(pipeline({"CU2CL_CAPTURE=bad", "CU2CL_CAPTURE_FRAMES=3-1"}), 2, {"CU2CL_CAPTURE_FRAMES has '3-1'"});
    expect(pipeline({"CU2CL_CAPTURE=some"}), 2, {"some is not empty"});
}

TEST_F(Capture, StopsAtItsSizeLimit) {
    expect(pipeline({"CU2CL_CAPTURE=capture", "CU2CL_CAPTURE_LIMIT=64K"}, {"frames=9"}), 0, {"size limit", "point 37"});
    std::uintmax_t bytes = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator("capture")) {
        if (entry.is_regular_file() && entry.path().filename() != "capture.json") bytes += entry.file_size();
    }
    EXPECT_GT(bytes, 48 << 10);
    EXPECT_LE(bytes, 64 << 10);
    expect(cu2cl({"replay", "capture"}), 0, {"ends early: it reached its size limit"});
}

TEST_F(Capture, AKillOrAFullDiskLeavesFinishedLaunchesWhole) {
    EXPECT_EQ(pipeline({"CU2CL_CAPTURE=killed"}, {"kill=2"}).status, 128 + SIGKILL);
    write_file("killed/launches/.000008.json.1.part", "{\"ker");
    expect(cu2cl({"replay", "killed"}), 0, {"SAME: 8 launches", "was killed"});

    expect(pipeline({"CU2CL_CAPTURE=full"}, {"file_limit=4096"}), 1, {"the capture stops: cannot write", "point 37"});
    expect(cu2cl({"replay", "full"}), 0, {"SAME: 4 launches", "could not be written"});
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator("full"))
        EXPECT_NE(entry.path().extension(), ".part");
}

TEST_F(Capture, TwoAreComparedLaunchByLaunch) {
    pipeline({"CU2CL_CAPTURE=a"});
    pipeline({"CU2CL_CAPTURE=moved", "CU2CL_DEVICE=fpga-emu"}, {"shift=100000"});
    expect(cu2cl({"compare", "a", "moved"}), 0, {"SAME: 12 launches"});
    pipeline({"CU2CL_CAPTURE=faulty", "CU2CL_DEVICE=fpga-emu"}, {"fault=6", "frames=2"});
    expect(cu2cl({"compare", "a", "faulty"}), 1,
           {"scale_rows differs in frame 0", "rows[2][7]", "missing from faulty", "6 of 12"});
}

TEST_F(Replay, OpensVersion1) {
    expect(cu2cl({"replay", version_1, "--device", "cpu"}), 0, {"SAME: 8 launches"});
    expect(cu2cl({"replay", version_1, "--kernels", "turn", "--frames", "1"}), 0, {"SAME: 1 launch"});
    expect(cu2cl({"replay", version_1, "--kernels", "trun"}), 2, {"'trun'", "turn"});
    expect(cu2cl({"replay", version_1, "--frames", "9"}), 2, {"no launch in frames 9"});
    expect(cu2cl({"replay", version_1, "--device", "no such device"}), 2, {"no such device"});
}

TEST_F(Replay, TakesAnEditedSource) {
    write_kernels("tuned.cl", "taps[0] * in[i] + taps[1] * in[(i + 1) % n]", "mix(in[i], in[(i + 1) % n], taps[1])");
    expect(cu2cl({"replay", version_1, "--kernels", "smooth", "--source", "tuned.cl"}), 0, {"From tuned.cl: smooth."});

    write_kernels("wrong.cl", "#define FAULT 0", "#define FAULT 3");
    const Outcome wrong = cu2cl({"replay", version_1, "--source", "wrong.cl", "--device", "fpga-emu", "--json"});
    EXPECT_EQ(wrong.status, 1);
    EXPECT_EQ(string_at(wrong.out, "/first/kernel"), "smooth");
    EXPECT_EQ(string_at(wrong.out, "/first/argument"), "out");
    EXPECT_EQ(json_at(wrong.out, "/first/coordinates"), "[5]");

    write_kernels("broken.cl", "float2 p = points[i];", "float2 p = pionts[i];");
    expect(cu2cl({"replay", version_1, "--source", "broken.cl", "--frames", "0", "--kernels", "turn"}), 1,
           {"could not run", "pionts"});
    write_file("other.cl", "__kernel void other() {}");
    expect(cu2cl({"replay", version_1, "--source", "other.cl"}), 2, {"defines none of the kernels"});
}

TEST_F(Replay, NamesTheLaunchThatFaultsOrCrashes) {
    write_kernels("wild.cl", "float2 p = points[i];", "float2 p = points[i + ((long)n << 50)];");
    expect(cu2cl({"replay", version_1, "--source", "wild.cl", "--device", "cpu"}), 1,
           {"turn differs in frame 0", "It stopped: kernel turn", "invalid address", "2 of 8"});
    write_kernels("fatal.cl", "float2 p = points[i];", "float2 p = points[i]; __builtin_trap();");
    expect(cu2cl({"replay", version_1, "--source", "fatal.cl", "--device", "cpu"}), 1, {"turn crashed in frame 0"});
}

TEST_F(Replay, OclgrindShowsFaultsThatLeaveTheValuesRight) {
    need_device("oclgrind");
    if (IsSkipped()) return;
    expect(cu2cl({"replay", version_1, "--device", "oclgrind"}), 0, {"SAME: 8 launches"});
    write_kernels("race.cl", "atomic_add(moves, FAULT == 5 ? 2 : 1)", "*moves += 1");
    expect(cu2cl({"replay", version_1, "--device", "oclgrind", "--source", "race.cl"}), 1,
           {"advance differs", "data race", "2 of 8"});
    write_kernels("beyond.cl", "if (FAULT == 3 && i == 5) out[i] = -1;", "if (i == 0) out[n] = 0;");
    expect(cu2cl({"replay", version_1, "--device", "oclgrind", "--source", "beyond.cl"}), 1,
           {"smooth differs", "Invalid write", "2 of 8"});
}

class Damage : public InScratchFolder {
protected:
    Damage() {
        restore();
        buffer = string_at(read_file(launch), "/buffers/0/before");
        source = string_at(read_file(launch), "/forms/0/source");
    }

    static void restore() {
        fs::remove_all("capture");
        fs::copy(version_1, "capture", fs::copy_options::recursive);
    }

    static void edit(const std::string& path, const std::string& from, const std::string& to) {
        write_file(path, replaced(read_file(path), from, to));
    }

    /// As a forger would, with the right hash.
    static void replace_stored(const std::string& name, const std::string& text) {
        const std::string forged = content_hash(Storage(text));
        write_file("capture/kernels/" + forged, text);
        edit(launch, name, forged);
    }

    static void expect_refusal(const std::string& cause) {
        for (const Words& command : {Words{"replay", "capture"}, Words{"compare", version_1, "capture"}}) {
            const Outcome outcome = cu2cl(command);
            EXPECT_EQ(outcome.status, 2) << cause;
            EXPECT_THAT(outcome.err, HasSubstr(cause));
        }
        restore();
    }

    static constexpr const char* launch = "capture/launches/000000.json";
    std::string buffer;
    std::string source;
};

TEST_F(Damage, ANewerVersionIsNamed) {
    edit("capture/capture.json", "\"version\": 1", "\"version\": 2");
    expect_refusal("format version 2, but this cu2cl reads up to version 1");
}

TEST_F(Damage, MissingOrChangedFilesAreNamed) {
    for (const std::string& file :
         Words{"capture.json", "launches/000003.json", "launches/000007.json", "buffers/" + buffer}) {
        fs::remove("capture/" + file);
        expect_refusal(file);
    }
    for (const std::string& file :
         Words{"capture.json", "launches/000003.json", "buffers/" + buffer, "kernels/" + source}) {
        fs::resize_file("capture/" + file, fs::file_size("capture/" + file) - 9);
        expect_refusal(file);
    }
    std::string bytes = read_file("capture/buffers/" + buffer);
    bytes[500] ^= 1;
    write_file("capture/buffers/" + buffer, bytes);
    expect_refusal(buffer + " has changed");
}

TEST_F(Damage, ImpossibleValuesAreNamed) {
    edit(launch, "\"size\": 8192", "\"size\": 8200");
    expect_refusal("do not have its size");
    edit(launch, "\"bytes\": \"3c000000\"", "\"bytes\": \"3c00\"");
    expect_refusal("the argument n is not 4 bytes");
    edit(launch, "\"kernel\": \"turn\"", "\"kernel\": \"spin\"");
    expect_refusal("no kernel 'spin'");
    edit(launch, "\"grid\": [", "\"grid\": [-1, ");
    expect_refusal("'grid'");
    write_file(launch, std::string(200'000, '[') + std::string(200'000, ']'));
    expect_refusal("not a JSON object");
}

TEST_F(Damage, NothingOutsideTheFolderIsRead) {
    fs::copy("capture/buffers", "outside");
    for (const std::string& path : {"../../outside/" + buffer, fs::absolute("outside/" + buffer).string()}) {
        edit(launch, buffer, path);
        expect_refusal("not a plain file name");
    }
    fs::remove("capture/buffers/" + buffer);
    fs::create_symlink("../../outside/" + buffer, "capture/buffers/" + buffer);
    expect_refusal("symbolic link");
    fs::remove_all("capture/buffers");
    fs::create_directory_symlink("../outside", "capture/buffers");
    expect_refusal("capture/buffers");
}

TEST_F(Damage, AKernelCannotIncludeAFile) {
    write_file("secret", "hunter2");
    replace_stored(source, "#include \"" + fs::absolute("secret").string() + "\"\n");
    const Outcome outcome = cu2cl({"replay", "capture"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("could make the compiler read another file"));

    for (const char* hidden : {"a;\r # import <x>", "#inc\\ \r\nlude <x>", "%:include<x>", "?\?=embed <x>",
                               "/* \"\n */ #include <x>", "#/*\n*/include <x>", "\xEF\xBB\xBF#include <x>",
                               "#inc?\?/\nlude <x>", "#if __has_include(<x>)", "asm(\".incbin x\");"}) {
        EXPECT_TRUE(line_that_reads_a_file(hidden)) << hidden;
    }
    EXPECT_FALSE(line_that_reads_a_file("// #include <x>\n#define embed 1\nprintf(\"#include\"); /* */ embed[0] = 1;"));
}

TEST_F(Damage, AManifestCannotChooseWhereFilesAreExported) {
    const std::string manifest = string_at(read_file(launch), "/forms/0/manifest");
    replace_stored(manifest, replaced(read_file("capture/kernels/" + manifest), "portable", "x/../../outside"));
    expect_refusal("is not a plain name");
}

}  // namespace
}  // namespace cu2cl::verify::test
