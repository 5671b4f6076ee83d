#include <cu2cl/internal/launch_hook.hpp>

#include <cstring>

#include "support.hpp"

namespace cu2cl::test {
namespace {

using Launches = RuntimeTest;

void coordinates(int* /*out*/) {}
void mirrored(int* /*data*/) {}
void both(Tagged /*t*/, int /*last*/) {}
void deep(int* /*data*/) {}
void say(const unsigned* /*record*/, int /*status*/) {}
void subject(int* /*to*/, const int* /*from*/, int /*n*/) {}

const TestModule launch_kernels({
    {"coordinates",
     address(coordinates),
     {pointer("int", "out")},
     "atomic_add(out, i + 100 * get_global_id(1) + 10000 * get_global_id(2));",
     R"("max_threads": 64,)"},
    {"mirrored",
     address(mirrored),
     {pointer("int", "data"), dynamic_shared()},
     "shared[i] = data[i]; barrier(CLK_LOCAL_MEM_FENCE); data[i] = shared[get_local_size(0) - 1 - i];"},
    {"say", address(say), {pointer("uint", "record", "read"), value("int", "status"), log_buffer()}, R"(
        uint at = atomic_add(log, record[0]);
        if (at + record[0] <= log[1]) for (uint k = 0; k < record[0]; ++k) log[4 + at + k] = record[k];
        else if (at < log[1]) log[4 + at] = 0;
        if (status) log[2] = status;)"},
});

Kernel subject_kernel(const std::string& body = "to[i] = from[i] + n;", const std::string& manifest = "") {
    return {"subject",
            address(subject),
            {pointer("int", "to", "write"), pointer("int", "from", "read"), value("int", "n")},
            body,
            manifest};
}

FormText edited(FormText form, const std::string& old_text, const std::string& new_text) {
    form.source.replace(form.source.find(old_text), old_text.size(), new_text);
    return form;
}

/// What `subject` makes of 1 and 10.
int run_subject(const std::vector<FormText>& forms) {
    const TestModule module(forms, subject_kernel());
    int* data = upload({0, 1});
    launch(subject, 1, 1)(data, data + 1, 10);
    int result = 0;
    cu2clMemcpy(&result, data, sizeof result, cu2clMemcpyDeviceToHost);
    return result;
}

/// A log record, with the items that a kernel's printf would write.
class Record {
public:
    template <class... Items>
    explicit Record(const char* format, Items... items) {
        add(format);
        (add(items), ...);
        words_[0] = static_cast<int>(words_.size());
    }
    const unsigned* on_device() const { return reinterpret_cast<unsigned*>(upload(words_)); }

private:
    void add(int tag, const void* bytes, std::size_t size) {
        words_.push_back(tag);
        const std::size_t start = words_.size();
        words_.resize(start + (size + 3) / 4);
        std::memcpy(&words_[start], bytes, size);
    }
    void add(int item) { add(1, &item, sizeof item); }
    void add(long long item) { add(2, &item, sizeof item); }
    void add(float item) { add(3, &item, sizeof item); }
    void add(double item) { add(4, &item, sizeof item); }
    void add(const char* item) { add(5, item, std::strlen(item) + 1); }

    Ints words_{0, 1};
};

std::string printed_by(const Record& record, unsigned threads = 1) {
    launch(say, 1, threads)(record.on_device(), 0);
    testing::internal::CaptureStdout();
    EXPECT_OK(cu2clDeviceSynchronize());
    return testing::internal::GetCapturedStdout();
}

TEST_F(Launches, GridsHaveThreeDimensions) {
    int* out = upload({0});
    launch(coordinates, dim3(2, 1, 3), dim3(2, 5, 1))(out);
    // 4 x 5 x 3 threads, whose coordinates average 1.5, 2 and 1.
    EXPECT_EQ(download(out, 1), Ints{90 + 60 * 200 + 60 * 10000});
}

TEST_F(Launches, VectorisedDivisionAndMathsAreRight) {
    const Kernel kernel = subject_kernel("to[i] = i / n + 1000 * (int)round(pow((float)from[i], n * 0.5f));");
    const TestModule module({make_form({kernel})}, kernel);
    int* data = upload(counting(64));
    launch(subject, 1, 64)(data, data, 6);
    Ints expected;
    for (const int i : counting(64)) expected.push_back(i / 6 + 1000 * i * i * i);
    EXPECT_EQ(download(data, 64), expected);
}

TEST_F(Launches, ABlockMayHave1024ThreadsAnd48KiB) {
    int* data = upload(counting(1024));
    launch(mirrored, 1, 1024, std::size_t{48} << 10U)(data);
    Ints expected = counting(1024);
    std::reverse(expected.begin(), expected.end());
    EXPECT_EQ(download(data, 1024), expected);
}

TEST_F(Launches, StaticSharedMemoryMayFill48KiB) {
    const std::string body = "__local volatile int all[12288]; all[12277 + n] = from[0]; to[0] = all[12287] + n;";
    EXPECT_EQ(run_subject({make_form({subject_kernel(body, R"("static_shared_bytes": 49152,)")})}), 11);
}

TEST_F(Launches, StaticAndDynamicSharedMemoryTogetherMayPass48KiB) {
    const TestModule module({{"both",
                              address(both),
                              {tagged_pointer("t"), dynamic_shared(), value("int", "last")},
                              R"(
        __local int fixed[64];
        fixed[i] = i, shared[last - i] = t_tag;
        barrier(CLK_LOCAL_MEM_FENCE);
        t_data[i] = fixed[63 - i] + shared[last - 63 + i];)",
                              R"("static_shared_bytes": 256,)"}});
    EXPECT_OK(cu2clFuncSetAttribute(both, cu2clFuncAttributeMaxDynamicSharedMemorySize, 60000));
    int* data = upload(Ints(64));
    for (const int bytes : {60000, 1000, 50004}) {
        launch(both, 1, 64, static_cast<std::size_t>(bytes))(Tagged{bytes, data}, bytes / 4 - 1);
        EXPECT_EQ(download(data, 2), (Ints{bytes + 63, bytes + 62}));
    }
}

TEST_F(Launches, AKernelThatWantsManyRegistersStillTakes1024Threads) {
    const TestModule module({{"deep", address(deep), {pointer("int", "data")}, R"(
        uint x[100], sum = 0;
        _Pragma("unroll") for (int k = 0; k < 100; ++k) x[k] = data[i] + k;
        for (int round = data[i]; round > 0; --round) {
            _Pragma("unroll") for (int k = 0; k < 100; ++k) x[k] += x[(k + 1) % 100] & x[(k + 2) % 100] & 0x10000;
        }
        _Pragma("unroll") for (int k = 0; k < 100; ++k) sum += x[k];
        data[i] = sum;)"}});
    int* data = upload(Ints(1024, 1));
    launch(deep, 1, 1024)(data);
    EXPECT_EQ(download(data, 1024), Ints(1024, 5050));
}

TEST_F(Launches, EachThreadMayHaveALargeArray) {
    if (simulated()) GTEST_SKIP() << "it is a test of the host's stacks";
    const TestModule module({{"deep", address(deep), {pointer("int", "data"), dynamic_shared()}, R"(
        int big[16384];
        for (int k = 0; k < 16384; ++k) big[k] = k + i;
        barrier(CLK_GLOBAL_MEM_FENCE);
        big[data[i]] = 0;
        data[i] = big[data[i] + 1];)"}});
    int* data = upload(Ints(1024, 9));
    launch(deep, 1, 1024)(data);
    EXPECT_EQ(download(data, 1024), counting(1024, 10));
}

TEST_F(Launches, WhatCudaRefusesRunsNothing) {
    int* out = upload({0});
    launch(coordinates, dim3(1, 65536), 1)(out);
    EXPECT_TRUE(
        failed_with(cu2clErrorInvalidValue, "coordinates (test.cu:7) was not launched: its grid is 1 x 65536 x 1"));
    launch(coordinates, 1, dim3(32, 33))(out);
    EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, "its block is 32 x 33 x 1"));
    launch(coordinates, 1, 65)(out);
    EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, "65 threads, and its __launch_bounds__ allow 64"));
    launch(coordinates, 1, 2, 49153)(out);
    EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, "49153 bytes of dynamic shared memory"));
    launch(deep, 1, 1)(out);
    EXPECT_TRUE(failed_with(cu2clErrorInvalidDeviceFunction));
    EXPECT_EQ(download(out, 1), Ints{0});
}

TEST_F(Launches, LocalMemoryGoesUpToTheDevicesLimit) {
    int limit = 0;
    EXPECT_OK(cu2clDeviceGetAttribute(&limit, cu2clDevAttrMaxSharedMemoryPerBlockOptin, 0));
    cu2clFuncSetAttribute(mirrored, cu2clFuncAttributeMaxDynamicSharedMemorySize, limit + 1);
    EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, "needs " + std::to_string(limit + 1) + " bytes of local memory"));
    EXPECT_OK(cu2clFuncSetAttribute(mirrored, cu2clFuncAttributeMaxDynamicSharedMemorySize, limit));
    int* data = upload({1, 2});
    launch(mirrored, 1, 2, static_cast<std::size_t>(limit))(data);
    EXPECT_EQ(download(data, 2), (Ints{2, 1}));

    EXPECT_EQ(run_subject({make_form({subject_kernel("", R"("static_shared_bytes": 50000000,)")})}), 0);
    EXPECT_TRUE(failed_with(cu2clErrorLaunchOutOfResources, "has " + std::to_string(limit)));
}

TEST_F(Launches, AKernelThatWillNotBuildShowsTheDriversLog) {
    EXPECT_EQ(run_subject({make_form({subject_kernel("to[i] = misspelt;")})}), 0);
    EXPECT_NE(std::string(cu2clGetLastErrorMessage()).find("undeclared identifier 'misspelt'"), std::string::npos);
    EXPECT_TRUE(
        failed_with(cu2clErrorInvalidKernelImage, "part of kernel subject (test.cu:7), is:\n    to[i] = misspelt;"));
}

TEST_F(Launches, AnErrorInAHelperIsTracedToTheKernelsThatCallIt) {
    Kernel bystander = subject_kernel();
    bystander.name = "bystander";
    Kernel culprit = subject_kernel("to[i] = outer(1);");
    culprit.name = "culprit";
    FormText form = make_form({bystander, subject_kernel(), culprit});
    form.source.insert(
        0, "int inner(int x) {\n    return x + misspelt;  // }\n}\nint outer(int x) { return inner(x); }\n");
    run_subject({form});
    EXPECT_TRUE(
        failed_with(cu2clErrorInvalidKernelImage, "Line 2 of the .cl file, part of kernel culprit (test.cu:7), is"));
}

TEST_F(Launches, ADamagedManifestIsAnError) {
    const FormText form = make_form({subject_kernel()});
    const auto with = [&](const std::string& old_text, const std::string& new_text) {
        return FormText{form.source, edited({form.manifest, ""}, old_text, new_text).source};
    };
    run_subject({with(R"("format": 1)", R"("format": 99)")});
    EXPECT_TRUE(failed_with(cu2clErrorInvalidKernelImage, "format 99"));
    run_subject({with(R"("offset": 0)", R"("offset": 4)")});
    EXPECT_TRUE(failed_with(cu2clErrorInvalidKernelImage, "outside its parameters"));
    run_subject({with("]}]}", "")});
    EXPECT_TRUE(failed_with(cu2clErrorInvalidKernelImage, "damaged"));
}

TEST_F(Launches, ADeviceTakesItsOwnFormUnlessOneIsEdited) {
    const std::vector<std::string> targets{"portable", "ti-c66x", "hexagon", "intel-fpga", "nvidia"};
    std::vector<FormText> forms;
    forms.reserve(targets.size());
    for (const std::string& target : targets) {
        forms.push_back(make_form({subject_kernel("to[i] = " + std::to_string(forms.size() + 1) + ";")}, {}, target));
    }
    const bool nvidia = runtime::device_name(runtime::open_device("")).starts_with("NVIDIA");
    const std::map<std::string, int> own{{"dsp", 3}, {"fpga-emu", 4}, {"gpu", nvidia ? 5 : 1}};
    EXPECT_EQ(run_subject(forms), own.contains(device_kind()) ? own.at(device_kind()) : 1);
    forms[0] = edited(forms[0], "to[i] = 1;", "to[i] = from[i] - n;");
    EXPECT_EQ(run_subject(forms), -9);
}

TEST_F(Launches, AnEditMayNotChangeTheSignature) {
    const FormText form = make_form({subject_kernel()});
    run_subject({edited(form, "int n)", "int n, int m)")});
    EXPECT_TRUE(failed_with(cu2clErrorInvalidDeviceFunction, "takes 6 arguments, and the host passes 5"));
    run_subject({edited(form, "void subject", "void renamed")});
    EXPECT_TRUE(failed_with(cu2clErrorInvalidDeviceFunction, "there is no kernel subject"));
    if (device_kind() == "dsp") return;  // Its driver does not describe arguments.
    run_subject({edited(form, "int n)", "float n)")});
    EXPECT_TRUE(
        failed_with(cu2clErrorInvalidDeviceFunction, "argument 5 of subject is of float, and the host passes int"));
    run_subject({edited(form, "const int* from_base", "int* from_base")});
    EXPECT_TRUE(failed_with(cu2clErrorInvalidDeviceFunction, "must stay const"));
}

TEST_F(Launches, AnEditWidensEveryAccessThatIsNotConst) {
    const FormText text = edited(make_form({subject_kernel()}), "+ n", "- n");
    const std::vector<runtime::ArgumentInfo> arguments =
        runtime::Form(text.source, text.manifest).manifest.kernels[0].arguments;
    EXPECT_EQ(arguments[0].access, runtime::Access::read_write);
    EXPECT_EQ(arguments[2].access, runtime::Access::read);
}

TEST_F(Launches, PrintfIsFormattedAsInC) {
    EXPECT_EQ(printed_by(Record("%*d|%-*d|%.*f|%.*f", 4, -7, 3, 5, 1, 0.25F, -1, 0.5)), "  -7|5  |0.2|0.500000");
    EXPECT_EQ(printed_by(Record("%lld %zu %#lx %u %hhd", -(1LL << 40), 1LL << 33, 255LL, -1, 257)),
              "-1099511627776 8589934592 0xff 4294967295 1");
    EXPECT_EQ(printed_by(Record("%s|%5.2s|%c|100%%|%.17g", "four", "abc", int{'x'}, 0.1)),
              "four|   ab|x|100%|0.10000000000000001");
    EXPECT_EQ(printed_by(Record("%n %q %s %d %", 1)), "%n %q (null) %d %");
}

TEST_F(Launches, AFullLogKeepsWholeRecordsAndRecovers) {
    EXPECT_OK(cu2clDeviceSetLimit(cu2clLimitPrintfFifoSize, 4096));
    // Each record has 5 words, so 204 fit.
    EXPECT_EQ(printed_by(Record("abcd"), 256).size(), 204U * 4);
    EXPECT_EQ(printed_by(Record("next")), "next");
}

TEST_F(Launches, AFailedAssertSticksUntilAReset) {
    const unsigned* record = Record("").on_device();
    launch(say, 1, 1)(record, 1);
    EXPECT_OK(cu2clPeekAtLastError());
    EXPECT_EQ(cu2clStreamSynchronize(nullptr), cu2clErrorAssert);
    EXPECT_EQ(cu2clGetLastError(), cu2clErrorAssert);
    void* memory = nullptr;
    EXPECT_EQ(cu2clMalloc(&memory, 4), cu2clErrorAssert);
    EXPECT_OK(cu2clDeviceReset());
    cu2clGetLastError();
    EXPECT_EQ(printed_by(Record("again")), "again");
}

/// Runs each launch of `increment` on copies first, as the verify library does.
struct Rehearsal : runtime::LaunchHook {
    bool wants(const runtime::KernelInfo& kernel) override { return kernel.answers_to("increment"); }
    void intercept(runtime::Launch& launch) override {
        rehearsed = launch.read_memory();
        launch.program->run(*launch.device, launch.kernel->name, launch.geometry, launch.parameters, rehearsed);
        launch.run();
        real = launch.read_memory();
    }

    std::vector<runtime::MemoryImage> rehearsed;
    std::vector<runtime::MemoryImage> real;
};

TEST_F(Launches, AHookSeesTheMemoryAndCanRehearseTheLaunch) {
    int* to = upload({0, 0, 0});
    int* from = upload({4, 5});
    Rehearsal hook;
    runtime::set_launch_hook(&hook);
    launch(append, 1, 2)(from, 1);
    launch(increment, 1, 2)(to + 1, from);
    runtime::set_launch_hook(nullptr);

    ASSERT_EQ(hook.rehearsed.size(), 2U);
    const runtime::MemoryImage* written = hook.rehearsed.data();
    ASSERT_EQ(written->address, reinterpret_cast<std::uintptr_t>(to));
    Ints values(3);
    std::memcpy(values.data(), written->bytes.data(), written->bytes.size());
    EXPECT_EQ(values, (Ints{0, 42, 52}));
    EXPECT_EQ(written->access, runtime::Access::write);
    EXPECT_EQ(hook.real[0].bytes, written->bytes);
    EXPECT_EQ(download(to, 3), values);
}

}  // namespace
}  // namespace cu2cl::test
