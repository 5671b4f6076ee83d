#include <cu2cl/native.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <random>

#include "support.hpp"

namespace cu2cl::test {
namespace {

using Memory = RuntimeTest;
using Chars = std::vector<char>;

void shifted(int* /*one_based*/) {}
void biased(int* /*rows*/, long /*first*/) {}
void inspect(unsigned long* /*out*/, const char* /*p*/) {}
void through_struct(Tagged /*t*/) {}
void swap_rows(unsigned long* /*rows*/) {}
void use_variables(int* /*out*/) {}

std::array<int, 4> taps{1, 2, 3, 4};
int calls;
int* third_tap = &taps[2];

const TestModule memory_kernels(
    {{"shifted", address(shifted), {pointer("int", "one_based")}, "one_based[i + 1] += 100;"},
     {"biased", address(biased), {pointer("int", "rows"), value("long", "first")}, "rows[first + i] += 1;"},
     {"inspect",
      address(inspect),
      {pointer("ulong", "out"), pointer("char", "p", "read")},
      "out[0] = p == 0, out[1] = (size_t)p % 128;"},
     {"through_struct", address(through_struct), {tagged_pointer("t")}, "t_data[i] += t_tag;"},
     {"swap_rows",
      address(swap_rows),
      {pointer("ulong", "rows"), pointer_table("read_write")},
      "__global int *a = LOAD(rows[0]), *b = LOAD(rows[1]); *a += *b; rows[0] = STORE(b + 1), rows[1] = STORE(a);"},
     {"use_variables",
      address(use_variables),
      {pointer("int", "out"), variable("int", "taps", "read"), variable("int", "calls"),
       variable("ulong", "third_tap", "read"), pointer_table("read")},
      "out[0] = taps[0] + taps[3], out[1] = *LOAD(*third_tap), out[2] = ++*calls;"}},
    {{"taps", &taps, sizeof taps}, {"calls", &calls, sizeof calls}, {"third_tap", &third_tap, sizeof(int*), "[0]"}});

Chars random_bytes(std::size_t size) {
    std::minstd_rand random(static_cast<unsigned>(size));
    Chars bytes(size);
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
}

Chars read_bytes(const void* data, std::size_t size) {
    Chars bytes(size);
    EXPECT_OK(cu2clMemcpy(bytes.data(), data, size, cu2clMemcpyDefault));
    return bytes;
}

TEST_F(Memory, PointersHaveArithmetic) {
    int* data = upload(counting(8));
    launch(append, 1, 2)(data + 3, 7);
    launch(shifted, 1, 1)(data - 1);
    launch(through_struct, 1, 2)(Tagged{1000, data + 6});
    launch(increment, 1, 1)(data + 1, data + 5);
    EXPECT_EQ(download(data, 8), (Ints{100, 6, 2, 37, 47, 5, 1006, 1007}));
    EXPECT_EQ(download(data + 4, 2), (Ints{47, 5}));
}

TEST_F(Memory, ABiasedPointerFindsItsSlabAmongThousands) {
    constexpr std::size_t slab = std::size_t{2} << 20U;
    constexpr long first = 1L << 30U;
    for (int neighbour = 0; neighbour < 3000; ++neighbour) {
        void* small = nullptr;
        EXPECT_OK(neighbour % 10 == 0 ? cu2clMallocManaged(&small, 8) : cu2clMalloc(&small, 8));
    }
    std::array<int*, 6> slabs{};
    for (std::size_t i = 0; i < slabs.size(); ++i) {
        EXPECT_OK(i % 2 == 0 ? cu2clMalloc(&slabs[i], slab) : cu2clMallocManaged(&slabs[i], slab));
    }
    for (int* data : slabs) {
        launch(biased, 1, 1)(data - first, first);
        launch(biased, 1, 1)(data + first, 1 - first);
    }
    for (int* data : slabs) EXPECT_EQ(download(data, 3), (Ints{1, 1, 0}));
}

TEST_F(Memory, APointerMayCrossBetweenRangesThatAreRegisteredSideBySide) {
    if (device_kind() == "oclgrind") GTEST_SKIP() << "it reports every access outside a buffer";
    constexpr long count = 1024;
    alignas(4096) static std::array<int, 3 * count> host;
    host = {};
    for (const long part : {0, 2, 1}) EXPECT_OK(cu2clHostRegister(&host[part * count], count * sizeof(int), 0));
    launch(biased, 1, 1)(&host[count], -1L);
    launch(biased, 1, 1)(&host[5], 2 * count);
    launch(biased, 1, 1)(host.data() - 100, 100L);
    EXPECT_OK(cu2clHostUnregister(&host[2 * count]));
    launch(biased, 1, 2)(&host[count], -1L);
    EXPECT_OK(cu2clDeviceSynchronize());
    EXPECT_EQ((Ints{host[0], host[count - 1], host[count], host[2 * count + 5]}), (Ints{1, 2, 1, 1}));
}

TEST_F(Memory, APointerBeyondAllReachFailsAndWritesNothing) {
    if (device_kind() != "cpu" && device_kind() != "fpga-emu") GTEST_SKIP() << "there the driver sees the access";
    constexpr long first = 1L << 50U;
    int* data = upload({0});
    launch(biased, 1000, 1)(data - first, first);
    EXPECT_EQ(cu2clDeviceSynchronize(), cu2clErrorIllegalAddress);
    EXPECT_OK(cu2clDeviceReset());
    EXPECT_TRUE(failed_with(cu2clErrorIllegalAddress));
    data = upload({0});
    launch(biased, 1, 1)(data, 0L);
    EXPECT_EQ(download(data, 1), Ints{1});
}

TEST_F(ProcessTest, AFaultOfTheHostStillReachesItsHandler) {
    const auto fault_after_a_launch = [] {
        std::signal(SIGSEGV, [](int) { std::_Exit(42); });
        int* data = upload({0});
        launch(biased, 1, 1)(data, 0L);
        *static_cast<volatile int*>(data) = 1;
    };
    EXPECT_EXIT(fault_after_a_launch(), testing::ExitedWithCode(42), "");
}

TEST_F(Memory, KernelsSeeNullAndTheHostsAlignment) {
    unsigned long* out = nullptr;
    char* device = nullptr;
    char* pinned = nullptr;
    alignas(128) static std::array<char, 512> registered;
    EXPECT_OK(cu2clMallocManaged(&out, 16));
    EXPECT_OK(cu2clMalloc(&device, 300));
    EXPECT_OK(cu2clMallocHost(&pinned, 300));
    EXPECT_OK(cu2clHostRegister(&registered[20], 300, cu2clHostRegisterMapped));
    for (const char* p : std::initializer_list<char*>{nullptr, device, device + 133, pinned + 7, &registered[25]}) {
        launch(inspect, 1, 1)(out, p);
        EXPECT_OK(cu2clDeviceSynchronize());
        EXPECT_EQ(out[0], p == nullptr);
        EXPECT_EQ(out[1], reinterpret_cast<std::uintptr_t>(p) % 128);
    }
}

TEST_F(Memory, FreshMemoryIsZeroAroundAPartialWrite) {
    int* data = nullptr;
    EXPECT_OK(cu2clMalloc(&data, 4 * sizeof(int)));
    EXPECT_OK(cu2clMemset(reinterpret_cast<char*>(data) + 5, 1, 2));
    EXPECT_EQ(download(data, 4), (Ints{0, 0x010100, 0, 0}));
}

TEST_F(Memory, KernelsFollowAndStorePointers) {
    int* first = upload({5, 6});
    int* second = nullptr;
    int** rows = nullptr;
    EXPECT_OK(cu2clMallocManaged(&rows, 2 * sizeof(int*)));
    // A new allocation in each round, so that the table has to change.
    for (int round = 1; round <= 10; ++round) {
        second = upload({round, 0});
        rows[0] = first + 1;
        rows[1] = second;
        launch(swap_rows, 1, 1)(reinterpret_cast<unsigned long*>(rows));
        EXPECT_OK(cu2clDeviceSynchronize());
        EXPECT_EQ(rows[0], second + 1);
        EXPECT_EQ(rows[1], first + 1);
    }
    EXPECT_EQ(download(first, 2), (Ints{5, 61}));
}

TEST_F(Memory, VariablesStartFromTheirHostObjectsAndAfterAReset) {
    taps[0] = 99;  // The device's copy does not follow the host's.
    for (int pass = 0; pass < 2; ++pass) {
        int* out = upload({0, 0, 0});
        launch(use_variables, 1, 1)(out);
        EXPECT_EQ(download(out, 3), (Ints{5, 3, 1}));
        const Ints later{30, 40};
        EXPECT_OK(cu2clMemcpyToSymbolAsync(taps, later.data(), 8, 8));
        launch(use_variables, 1, 1)(out);
        EXPECT_EQ(download(out, 3), (Ints{41, 30, 2}));

        int count = 0;
        void* device = nullptr;
        std::size_t size = 0;
        EXPECT_OK(cu2clMemcpyFromSymbol(&count, calls, sizeof count));
        EXPECT_OK(cu2clGetSymbolAddress(&device, taps));
        EXPECT_OK(cu2clGetSymbolSize(&size, taps));
        EXPECT_EQ(count, 2);
        EXPECT_EQ(download(static_cast<int*>(device), size / sizeof(int)), (Ints{1, 2, 30, 40}));
        EXPECT_OK(cu2clDeviceReset());
    }
}

TEST_F(Memory, HostAndDeviceTakeTurnsInEachHostVisibleKind) {
    Ints plain(70);
    int* managed = nullptr;
    int* pinned = nullptr;
    EXPECT_OK(cu2clMallocManaged(&managed, 64 * sizeof(int)));
    EXPECT_OK(cu2clHostAlloc(&pinned, 64 * sizeof(int), cu2clHostAllocMapped));
    EXPECT_OK(cu2clHostRegister(&plain[3], 64 * sizeof(int), cu2clHostRegisterDefault));
    for (int* data : {managed, pinned, &plain[3]}) {
        EXPECT_OK(cu2clMemset(data, 0, 64 * sizeof(int)));
        data[0] = 1;
        launch(append, 1, 32)(data, 2);
        // Without a wait: the host fills the half that the next launch takes.
        data[63] = 3;
        launch(append, 1, 32)(data + 32, 4);
        EXPECT_OK(cu2clStreamSynchronize(nullptr));
        data[0] += 1;
        launch(append, 1, 64)(data, 5);
        EXPECT_OK(cu2clDeviceSynchronize());
        EXPECT_EQ((Ints{data[0], data[31], data[32], data[63]}), (Ints{135, 25, 45, 345}));
    }
    EXPECT_EQ(plain[2] + plain[67], 0);
    EXPECT_OK(cu2clHostUnregister(&plain[3]));
    EXPECT_OK(cu2clFreeHost(pinned));
    EXPECT_OK(cu2clFree(managed));
}

TEST_F(Memory, CopiesWithinOneAllocationMayOverlap) {
    int* data = upload(counting(6));
    EXPECT_OK(cu2clMemcpy(data, data + 1, 4 * sizeof(int), cu2clMemcpyDeviceToDevice));
    EXPECT_OK(cu2clMemcpy(data + 5, data, sizeof(int), cu2clMemcpyDeviceToDevice));
    EXPECT_EQ(download(data, 6), (Ints{1, 2, 3, 4, 4, 1}));
}

TEST_F(Memory, AnAsynchronousCopyHasReadPageableMemoryWhenItReturns) {
    cu2clStream_t stream = make_stream();
    for (const std::size_t count : {std::size_t{4}, std::size_t{100000}}) {
        Ints source = counting(count);
        int* data = upload(Ints(count));
        launch(churn, 1, 1, 0, stream)(reinterpret_cast<unsigned*>(data), simulated() ? 100 : 5000000);
        EXPECT_OK(cu2clMemcpyAsync(data, source.data(), count * sizeof(int), cu2clMemcpyHostToDevice, stream));
        source.assign(count, -1);
        EXPECT_OK(cu2clMemcpyAsync(source.data(), data, count * sizeof(int), cu2clMemcpyDeviceToHost, stream));
        EXPECT_EQ(source, counting(count));
    }
}

/// Memory of some kind, beside what it should hold.
struct Block {
    char* data = nullptr;
    Chars model;
};

// Random boxes between every two kinds of memory, and within each, against the same moves on plain arrays.
TEST_F(Memory, BoxesAreCopiedAndFilledExactly) {
    constexpr std::size_t size = 6000;
    Chars pageable(size);
    std::array<Block, 5> blocks;
    EXPECT_OK(cu2clMalloc(&blocks[0].data, size));
    EXPECT_OK(cu2clMalloc(&blocks[1].data, size));
    EXPECT_OK(cu2clMallocManaged(&blocks[2].data, size));
    EXPECT_OK(cu2clMallocHost(&blocks[3].data, size));
    blocks[4].data = pageable.data();
    std::size_t length = size;
    for (Block& block : blocks) {
        block.model = random_bytes(++length);
        block.model.resize(size);
        EXPECT_OK(cu2clMemcpy(block.data, block.model.data(), size, cu2clMemcpyDefault));
    }

    std::minstd_rand random(seed());
    const auto below = [&](std::size_t limit) { return random() % limit; };
    for (int round = 0; round < 400; ++round) {
        const cu2clExtent extent{1 + below(20), 1 + below(5), 1 + below(3)};
        // Each side is in a half of its own, and may end at the last byte of it.
        const auto place = [&](Block& block, std::size_t half) {
            const std::size_t pitch = extent.width + below(2) * below(30);
            const std::size_t rows = extent.height + below(2) * below(4);
            const std::size_t span = ((extent.depth - 1) * rows + extent.height - 1) * pitch + extent.width;
            char* start = block.data + (half + 1) * size / 2 - span - below(2) * below(1000);
            return make_cu2clPitchedPtr(start, pitch, extent.width, rows);
        };
        const auto model_row = [](Block& block, const cu2clPitchedPtr& box, std::size_t y, std::size_t z) {
            return block.model.data() + (static_cast<char*>(box.ptr) - block.data) + (z * box.ysize + y) * box.pitch;
        };
        Block& to = blocks[below(blocks.size())];
        Block& from = blocks[below(blocks.size())];
        const std::size_t half = below(2);
        const cu2clMemcpy3DParms copy{
            nullptr, {}, place(from, half), nullptr, {}, place(to, 1 - half), extent, cu2clMemcpyDefault};
        const bool filling = below(4) == 0 && to.data != pageable.data();
        EXPECT_OK(filling ? cu2clMemset3D(copy.dstPtr, round, extent) : cu2clMemcpy3DAsync(&copy));
        for (std::size_t row = 0; row < extent.height * extent.depth; ++row) {
            char* target = model_row(to, copy.dstPtr, row % extent.height, row / extent.height);
            std::memcpy(target, model_row(from, copy.srcPtr, row % extent.height, row / extent.height), extent.width);
            if (filling) std::memset(target, round, extent.width);
        }
        ASSERT_EQ(read_bytes(to.data, size), to.model) << "round " << round;
    }
}

// Allocations of every kind come and go, beside a model of what is live and what it holds.
TEST_F(Memory, RandomAllocationsStayApartAndKeepTheirBytes) {
    struct Live {
        Ints model;
        cu2clMemoryType type;
    };
    std::map<int*, Live> live;
    std::size_t free_at_first = 0;
    std::size_t device_bytes = 0;
    EXPECT_OK(cu2clMemGetInfo(&free_at_first, nullptr));
    const std::size_t buffers = cu2clGetHandleCounts().buffers;
    const auto type_at = [](const void* pointer) {
        cu2clPointerAttributes attributes{};
        EXPECT_OK(cu2clPointerGetAttributes(&attributes, pointer));
        return attributes.type;
    };
    std::minstd_rand random(seed());
    for (int step = 0; step < (simulated() ? 200 : 2000) || !live.empty(); ++step) {
        SCOPED_TRACE(step);
        const unsigned action = step < (simulated() ? 200 : 2000) ? random() % 8 : 7;
        if (action < 3 || live.empty()) {
            const std::size_t count = 1 + random() % (std::size_t{1} << random() % 13);
            const std::size_t bytes = count * sizeof(int);
            const unsigned kind = random() % 4;
            int* data = nullptr;
            EXPECT_OK(kind == 0   ? cu2clMallocHost(&data, bytes)
                      : kind == 1 ? cu2clMallocManaged(&data, bytes)
                      : kind == 2 ? cu2clMallocAsync(&data, bytes, nullptr)
                                  : cu2clMalloc(&data, bytes));
            const auto type = kind == 0   ? cu2clMemoryTypeHost
                              : kind == 1 ? cu2clMemoryTypeManaged
                                          : cu2clMemoryTypeDevice;
            const auto after = live.lower_bound(data);
            ASSERT_EQ(reinterpret_cast<std::uintptr_t>(data) % 256, 0U);
            ASSERT_TRUE(after == live.end() || data + count <= after->first);
            ASSERT_TRUE(after == live.begin() ||
                        std::prev(after)->first + std::prev(after)->second.model.size() <= data);
            live[data] = {Ints(count), type};
            if (type == cu2clMemoryTypeDevice) device_bytes += bytes;
            continue;
        }
        const auto chosen = std::next(live.begin(), static_cast<std::ptrdiff_t>(random() % live.size()));
        auto& [data, known] = *chosen;
        const std::size_t count = known.model.size();
        if (action < 6) {
            const std::size_t at = random() % count;
            launch(action == 3 ? append_routed : append, 1, 1)(data + at, step % 10);
            known.model[at] = static_cast<int>(static_cast<unsigned>(known.model[at]) * 10 + step % 10);
            continue;
        }
        ASSERT_EQ(download(data, count), known.model);
        ASSERT_EQ(type_at(data + count - 1), known.type);
        ASSERT_EQ(type_at(data + count), cu2clMemoryTypeUnregistered);
        // It is freed while a kernel may still be using it.
        launch(append, 1, 1)(data, 1);
        EXPECT_OK(known.type == cu2clMemoryTypeHost ? cu2clFreeHost(data)
                  : action == 6                     ? cu2clFreeAsync(data, nullptr)
                                                    : cu2clFree(data));
        ASSERT_EQ(type_at(data), cu2clMemoryTypeUnregistered);
        if (known.type == cu2clMemoryTypeDevice) device_bytes -= count * sizeof(int);
        live.erase(chosen);
        std::size_t free_now = 0;
        EXPECT_OK(cu2clMemGetInfo(&free_now, nullptr));
        ASSERT_EQ(free_at_first - free_now, device_bytes);
    }
    EXPECT_OK(cu2clDeviceSynchronize());
    EXPECT_EQ(cu2clGetHandleCounts().buffers, buffers);
}

TEST_F(Memory, AFreedPointerFailsOnlyAKernelThatFollowsIt) {
    if (device_kind() != "cpu" && device_kind() != "fpga-emu") GTEST_SKIP() << "there the driver sees the access";
    for (const bool writes : {false, true}) {
        int* kept = upload({1, 2, 3, 4});
        int* freed = upload({3});
        EXPECT_OK(cu2clFree(freed));
        launch(inspect, 1, 1)(reinterpret_cast<unsigned long*>(kept), reinterpret_cast<char*>(freed) + 5);
        EXPECT_EQ(download(kept, 4), (Ints{0, 0, 5, 0}));
        launch(inspect, 1, 1)(reinterpret_cast<unsigned long*>(kept), reinterpret_cast<char*>(9));
        EXPECT_EQ(download(kept, 4), (Ints{0, 0, 9, 0}));
        writes ? launch(increment, 1, 1)(freed, kept) : launch(increment, 1, 1)(kept, freed - 1000);
        EXPECT_EQ(cu2clDeviceSynchronize(), cu2clErrorIllegalAddress);
        EXPECT_EQ(cu2clFree(kept), cu2clErrorIllegalAddress);
        EXPECT_OK(cu2clDeviceReset());
        EXPECT_TRUE(failed_with(cu2clErrorIllegalAddress, "device memory that is freed"));
    }
}

TEST_F(Memory, AResetForgetsAnInvalidAccessThatNobodyWaitedFor) {
    if (device_kind() != "cpu" && device_kind() != "fpga-emu") GTEST_SKIP() << "there the driver sees the access";
    int* kept = upload({1});
    int* freed = upload({3});
    EXPECT_OK(cu2clFree(freed));
    launch(increment, 1, 1)(freed, kept);
    EXPECT_OK(cu2clDeviceReset());
    EXPECT_EQ(download(upload({7}), 1), Ints{7});
}

TEST_F(Memory, WrongPointersAreErrorsAndLoseNothing) {
    int* kept = upload({1, 2});
    int* freed = upload({3});
    int host = 0;
    EXPECT_OK(cu2clFree(freed));
    cu2clFree(freed);
    EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, "not the start of a live allocation"));
    for (int* wild : {kept + 1, &host, reinterpret_cast<int*>(0xdeadbeef)}) {
        cu2clFree(wild);
        EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, "not the start of a live allocation"));
        cu2clMemcpy(wild, kept, 2 * sizeof(int), cu2clMemcpyDeviceToDevice);
        EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, wild == kept + 1 ? "passes the end" : "ordinary host memory"));
    }
    cu2clMemcpy(&host, freed, sizeof host, cu2clMemcpyDefault);
    EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, "outside every live allocation"));
    cu2clMemset(kept + 1, 0, 5);
    EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, "5 bytes at offset 4 passes the end of an allocation of 8"));
    cu2clMemcpy2D(kept, ~std::size_t{0} / 2, &host, 1, 1, 4, cu2clMemcpyHostToDevice);
    EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, "overflows"));
    std::size_t pitch = 0;
    cu2clMallocPitch(&freed, &pitch, std::size_t{1} << 40U, std::size_t{1} << 40U);
    EXPECT_TRUE(failed_with(cu2clErrorMemoryAllocation, "cannot allocate"));
    EXPECT_EQ(download(kept, 2), (Ints{1, 2}));
}

}  // namespace
}  // namespace cu2cl::test
