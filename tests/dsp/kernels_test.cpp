// Programs, arguments, ranges, local memory, barriers, atomics and printf.
#include <cu2cl/dsp_ext.h>

#include "fixture.hpp"

namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr size_t kibibyte = 1024;

auto is_refused(const std::string& reason) { return ThrowsMessage<std::runtime_error>(HasSubstr(reason)); }

TEST_F(Dsp, SaysWhyAProgramIsRefused) {
    EXPECT_THAT([&] { build("kernel void k() {\n  oops; }"); },
                is_refused(":2:3: error: use of undeclared identifier"));
    EXPECT_THAT([&] { build("void f(); kernel void k() { f(); }"); }, is_refused("'f' is called, but neither"));
    EXPECT_THAT([&] { build("int f(int n) { return n ? f(n - 1) : 0; } kernel void k() { f(3); }"); },
                is_refused("'f' is recursive"));
    EXPECT_THAT([&] { build("kernel void k(read_only image2d_t i) {}"); }, is_refused("image"));
    EXPECT_THAT([&] { build("kernel void k() { __asm__(\"exit;\"); }"); }, is_refused("inline assembly"));
    EXPECT_THAT([&] { build("kernel void k() {}", "-cl-std=CL2.0"); }, is_refused("option '-cl-std=CL2.0'"));
}

TEST_F(Dsp, PassesBuildOptions) {
    const cl::Buffer out = zeros<int>(3);
    const cl::Program program = build("kernel void k(global int* p) { p[0] = A; p[1] = B; p[2] = sizeof(S); }",
                                      R"(-DA=3 -D "B=4 + 5" -DS=\"abc\" -cl-opt-disable -cl-std=CL1.1)");
    launch({program, "k"}, 1, 1, out);
    EXPECT_THAT(read<int>(out), ElementsAre(3, 9, 4));
}

TEST_F(Dsp, BinariesAreHexagonExecutablesThatLoadAgain) {
    const auto binaries = build("kernel void k(global int* p) { *p = 12; }").getInfo<CL_PROGRAM_BINARIES>();
    const int elf_machine_offset = 18, hexagon = 164;
    EXPECT_EQ(binaries[0].at(elf_machine_offset), hexagon);
    const cl::Program loaded(context, {device}, binaries);
    loaded.build();
    const cl::Buffer out = zeros<int>(1);
    launch({loaded, "k"}, 1, 1, out);
    EXPECT_THAT(read<int>(out), ElementsAre(12));

    auto truncated = binaries, damaged = binaries;
    truncated[0].resize(truncated[0].size() / 2);
    damaged[0][damaged[0].size() / 2] ^= 1;
    EXPECT_EQ(error_of([&] { cl::Program(context, {device}, truncated); }), CL_INVALID_BINARY);
    EXPECT_EQ(error_of([&] { cl::Program(context, {device}, damaged); }), CL_INVALID_BINARY);
}

TEST_F(Dsp, DescribesAndChecksArguments) {
    cl::Kernel k = kernel("kernel void k(global const float2* restrict in, local int* scratch, short n) {}");
    EXPECT_EQ(k.getArgInfo<CL_KERNEL_ARG_NAME>(0), "in");
    EXPECT_EQ(k.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(0), "float2*");
    EXPECT_EQ(k.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(0), CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    EXPECT_EQ(k.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(1), CL_KERNEL_ARG_ADDRESS_LOCAL);
    EXPECT_EQ(error_of([&] { k.setArg(2, 1); }), CL_INVALID_ARG_SIZE);
    EXPECT_EQ(error_of([&] { k.setArg(1, 1); }), CL_INVALID_ARG_VALUE);
    EXPECT_EQ(error_of([&] { k.setArg(3, 1); }), CL_INVALID_ARG_INDEX);
    EXPECT_EQ(error_of([&] { launch(k, 1, 1); }), CL_INVALID_KERNEL_ARGS);
}

TEST_F(Dsp, PassesEveryKindOfArgument) {
    struct Record {
        cl_char tag;
        cl_double weight;
        cl_float4 color;
        cl_short table[3];
    };
    const cl::Buffer out = zeros<double>(22);
    launch(kernel(R"(
        typedef struct { char tag; double weight; float4 color; short table[3]; } Record;
        short bump(Record r, int i) { return r.table[i] += 100; }
        kernel void k(global double* out, char a, ushort b, long c, float d, double e, char3 f, double16 g, Record r,
                      constant int* h, global int* none) {
            out += 11 * get_global_id(0);
            r.table[h[1]] += 10;  // each work-item has its own copy, and so has each call
            double all[] = {a, b, c, d, e, f.z, g.sf, r.tag + r.weight + r.color.w, bump(r, 1), r.table[1], !none};
            for (int i = 0; i < 11; ++i) out[i] = all[i];
        })"),
           2, 2, out, cl_char{-3}, cl_ushort{65000}, cl_long{-5000000000}, 1.5F, 1e300, cl_char3{{1, 2, -7}},
           cl_double16{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}},
           Record{1, 0.25, {{0, 0, 0, 8}}, {4, 5, 6}}, buffer(counting(2)), cl::Buffer());
    const std::vector<double> values = read<double>(out);
    EXPECT_THAT(std::vector(values.begin(), values.begin() + 11),
                ElementsAre(-3, 65000, -5e9, 1.5, 1e300, -7, 15, 9.25, 115, 15, 1));
    EXPECT_TRUE(std::equal(values.begin(), values.begin() + 11, values.begin() + 11));
}

TEST_F(Dsp, AnAddressHoldsInLaterKernelsOfAnyProgram) {
    const cl::Buffer data = buffer(counting(4)), slot = zeros<cl_ulong>(2);
    launch(kernel("kernel void k(global int* p, global ulong* s) { s[0] = (ulong)p; s[1] = sizeof p; }"), 1, 1, data,
           slot);
    launch(kernel("kernel void k(global ulong* s) { ((global int*)s[0])[2] = s[1]; }"), 1, 1, slot);
    EXPECT_THAT(read<int>(data), ElementsAre(0, 1, 4, 3));
}

TEST_F(Dsp, RunsEachItemOfAnOffsetRangeOnce) {
    for (const std::string barrier : {"", "barrier(CLK_LOCAL_MEM_FENCE);"}) {
        cl::Kernel k = kernel("kernel void k(global int* out) {" + barrier + R"(
            size_t index = 0;
            int code = get_work_dim() * get_global_size(3) + get_local_id(3);
            for (int d = 2; d >= 0; --d) {
                index = index * get_global_size(d) + get_global_id(d) - get_global_offset(d);
                code = code * 100 + get_group_id(d) * 10 + get_local_id(d);
                if (get_num_groups(d) * get_local_size(d) != get_global_size(d)) code = -1;
            }
            out[index] += code;
        })");
        std::vector<int> expected;
        for (const int index : counting(size_t{6} * 4 * 10)) {
            const int x = index % 6, y = index / 6 % 4, z = index / 24;
            expected.push_back(3000000 + (z / 5 * 10 + z % 5) * 10000 + (y / 2 * 10 + y % 2) * 100 + x / 3 * 10 +
                               x % 3);
        }
        const cl::Buffer out = zeros<int>(expected.size());
        k.setArg(0, out);
        queue.enqueueNDRangeKernel(k, {7, 8, 9}, {6, 4, 10}, {3, 2, 5});
        EXPECT_EQ(read<int>(out), expected);
    }
}

TEST_F(Dsp, ChecksAndChoosesGroupSizes) {
    const cl::Program program = build(R"(
        kernel void any(global int* n) { atomic_inc(n); }
        kernel __attribute__((reqd_work_group_size(4, 1, 1))) void four() {})");
    const cl::Buffer count = zeros<int>(1);
    launch({program, "any"}, {1009, 3}, cl::NullRange, count);
    EXPECT_THAT(read<int>(count), ElementsAre(3027));
    EXPECT_EQ(error_of([&] { launch({program, "any"}, 10, 3, count); }), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_EQ(error_of([&] { launch({program, "any"}, {64, 32}, {64, 32}, count); }), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_EQ(error_of([&] { launch({program, "any"}, size_t{1} << 32, 1, count); }), CL_INVALID_GLOBAL_WORK_SIZE);
    EXPECT_EQ(error_of([&] { launch({program, "four"}, 8, 2); }), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_EQ(outcome(launch({program, "four"}, 8, 4)), CL_COMPLETE);
}

TEST_F(Dsp, ReducesWithBarriersInTheLargestGroup) {
    const cl::Buffer sums = zeros<int>(3);
    launch(kernel(R"(
        void fold(local int* restrict s, size_t i) {
            for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
                barrier(CLK_LOCAL_MEM_FENCE);
                if (i < step) s[i] += s[i + step];
            }
        }
        kernel void k(global const int* in, global int* sums, local int* s) {
            local int total;
            size_t i = get_local_id(0);
            s[i] = in[get_global_id(0)];
            fold(s, i);
            if (i == 0) total = s[0];
            barrier(CLK_LOCAL_MEM_FENCE);
            if (i == 1023) sums[get_group_id(0)] = total;
        })"),
           3072, 1024, buffer(counting(3072)), sums, cl::Local(1024 * sizeof(int)));
    EXPECT_THAT(read<int>(sums), ElementsAre(523776, 1572352, 2620928));
}

TEST_F(Dsp, KernelsCallKernelsWithoutSharingTheirLocalMemory) {
    const cl::Buffer out = zeros<int>(4);
    launch(kernel(R"(
        #define SWAP(slots, value) slots[get_local_id(0)] = value; barrier(CLK_LOCAL_MEM_FENCE)
        kernel void inner(global int* out) {
            local int slots[4];
            SWAP(slots, get_local_id(0));
            out[get_local_id(0)] = slots[3 - get_local_id(0)];
        }
        kernel void k(global int* out, local int* given) {
            local int slots[4];
            SWAP(slots, 10);
            SWAP(given, 100);
            inner(out);
            out[get_local_id(0)] += slots[3 - get_local_id(0)] + given[3 - get_local_id(0)];
        })"),
           4, 4, out, cl::Local(4 * sizeof(int)));
    EXPECT_THAT(read<int>(out), ElementsAre(113, 112, 111, 110));
}

// Each kernel fills its local memory with ones and counts them.
const std::string local_counters = R"(
    void count(local uchar* bytes, uint size, global uint* total) {
        for (uint i = get_local_id(0); i < size; i += 2) bytes[i] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint sum = 0;
        for (uint i = 1 - get_local_id(0); i < size; i += 2) sum += bytes[i];
        atomic_add(total, sum);
    }
    kernel void given(local uchar* bytes, uint size, global uint* total) { count(bytes, size, total); }
    #define OWN(name, size) kernel void name(global uint* total) { local uchar bytes[size]; count(bytes, size, total); }
)";

TEST_F(Dsp, GivesOutLocalMemoryForEachLaunch) {
    const cl::Program program = build(local_counters + "OWN(large, 767 * 1024) OWN(small, 2 * 1024)");
    const cl::Buffer total = zeros<cl_uint>(1);
    launch({program, "large"}, 2, 2, total);
    launch({program, "small"}, 2, 2, total);
    launch({program, "given"}, 2, 2, cl::Local(768 * kibibyte), cl_uint{768 * kibibyte}, total);
    EXPECT_THAT(read<cl_uint>(total), ElementsAre((767 + 2 + 768) * kibibyte));
}

TEST_F(Dsp, RunsTwentyKernelsOf48KiB) {
    std::string source = local_counters;
    for (const int index : counting(20)) source += "OWN(k" + std::to_string(index) + ", 48 * 1024)\n";
    const cl::Program program = build(source);
    const cl::Buffer total = zeros<cl_uint>(1);
    for (const int index : counting(20)) {
        const cl::Kernel k(program, ("k" + std::to_string(index)).c_str());
        EXPECT_EQ(k.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device), 48 * kibibyte);
        launch(k, 2, 2, total);
    }
    EXPECT_THAT(read<cl_uint>(total), ElementsAre(kibibyte * 48 * 20));
}

TEST_F(Dsp, Refuses769KiBAndRunsTheOtherKernels) {
    const cl::Program program = build(local_counters + "OWN(huge, 769 * 1024) OWN(small, 64)");
    const cl::Buffer total = zeros<cl_uint>(1);
    EXPECT_EQ(error_of([&] { launch({program, "huge"}, 2, 2, total); }), CL_OUT_OF_RESOURCES);
    EXPECT_EQ(reports, "kernel 'huge' needs 787456 bytes of local memory, and the DSP has 786432");
    EXPECT_EQ(error_of([&] { launch({program, "given"}, 2, 2, cl::Local(769 * kibibyte), 0, total); }),
              CL_OUT_OF_RESOURCES);
    launch({program, "small"}, 2, 2, total);
    EXPECT_THAT(read<cl_uint>(total), ElementsAre(64));
}

TEST_F(Dsp, HasAtomicsOfBothWidths) {
    const cl::Buffer narrow = zeros<int>(4), wide = zeros<cl_long>(4);
    launch(kernel(R"(
        #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
        #pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
        kernel void k(global int* narrow, global long* wide) {
            local long group;
            int i = get_global_id(0);
            if (get_local_id(0) == 0) group = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            atomic_add(narrow, i);
            atomic_min(narrow + 1, -i);
            atomic_max((global uint*)narrow + 2, (uint)-i);
            atomic_cmpxchg(narrow + 3, i, i + 1);
            atom_add(&group, 0x80000000L);
            atom_min(wide + 1, -((long)i << 32));
            atom_max((global ulong*)wide + 2, (ulong)i << 58);
            atom_cmpxchg(wide + 3, (long)i << 32, (long)(i + 1) << 32);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (get_local_id(0) == 0) atom_add(wide, group);
        })"),
           64, 16, narrow, wide);
    EXPECT_THAT(read<int>(narrow), ElementsAre(2016, -63, -1, 64));
    EXPECT_THAT(read<cl_long>(wide), ElementsAre(1L << 37, -(63L << 32), -(1L << 58), 64L << 32));
}

TEST_F(Dsp, CopiesForTheWholeGroup) {
    const cl::Buffer data = buffer(counting(10));
    launch(kernel(R"(kernel void k(global int* data) {
        local int evens[5];
        event_t copied = async_work_group_strided_copy(evens, data, 5, 2, 0);
        wait_group_events(1, &copied);
        copied = async_work_group_copy(data + 5, evens, 5, 0);
        wait_group_events(1, &copied);
    })"),
           {2, 2}, {2, 2}, data);
    EXPECT_THAT(read<int>(data), ElementsAre(0, 1, 2, 3, 4, 0, 2, 4, 6, 8));
}

TEST_F(Dsp, AProgramsOwnNamesCaptureNothing) {
    const cl::Buffer data = buffer(std::vector{2.5F, 0.0F});
    launch(kernel("inline float floorf(float x) { return 100; } void _start() {}"
                  "kernel void k(global float* p) { p[1] = floor(p[0]) + floorf(p[0]); } kernel void memcpy() {}"),
           1, 1, data);
    EXPECT_EQ(read<float>(data)[1], 102);
}

TEST_F(Dsp, Prints) {
    const cl::Kernel k = kernel(R"(kernel void k(double third) {
        int i = get_global_id(0);
        printf("%d|%5s|%-3c|%ld|%#lx|%hhu|%%\n", i - 1, i ? "odd" : "even", 'a' + i, -5000000000L, 1UL << 40, 257);
        if (i) printf("%.17f %+.1e %v2hlf %v3hhd %d\n", third, 1.5f, (float2)(1, 2), (char3)(-1, 0, 1));
    })");
    testing::internal::CaptureStdout();
    launch(k, 2, 1, 1.0 / 3).wait();
    EXPECT_EQ(testing::internal::GetCapturedStdout(),
              "-1| even|a  |-5000000000|0x10000000000|1|%\n"
              "0|  odd|b  |-5000000000|0x10000000000|1|%\n"
              "0.33333333333333331 +1.5e+00 1.000000,2.000000 -1,0,1 %d\n");
}

const char* const spin = "kernel void k(global volatile int* p, int n) { for (int i = 0; i < n; ++i) *p = i; }";

TEST_F(Dsp, CountsPacketsRepeatablyAndInProportion) {
    const cl::Kernel k = kernel(spin);
    const auto count = [&](int rounds, cl_profiling_info name = CL_PROFILING_COMMAND_PACKETS_CU2CL) {
        const cl::Event event = launch(k, 1, 1, zeros<int>(1), rounds);
        event.wait();
        cl_ulong value = 0;
        event.getProfilingInfo(name, &value);
        return value;
    };
    const cl_ulong packets = count(80000);
    EXPECT_EQ(count(80000), packets);
    EXPECT_EQ(count(240000) - count(160000), count(160000) - packets);
    // A packet holds at most two stores, and four instructions.
    EXPECT_GE(packets, 40000);
    EXPECT_THAT(count(80000, CL_PROFILING_COMMAND_INSTRUCTIONS_CU2CL),
                AllOf(testing::Gt(packets), testing::Le(4 * packets)));
}

TEST(DspStatistics, ListEachKernelAtExit) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto run_twice = [] {
        setenv("CU2CL_DSP_STATS", "1", 1);
        const Device dsp;
        const cl::Kernel k = dsp.kernel(spin);
        for (int round = 0; round < 2; ++round) dsp.launch(k, 1, 1, dsp.zeros<int>(1), 1000).wait();
        std::exit(0);
    };
    EXPECT_EXIT(run_twice(), testing::ExitedWithCode(0), "packets.*\ncu2cl dsp: +2 +[1-9][0-9]{3} +[1-9][0-9]+  k\n");
}

}  // namespace
