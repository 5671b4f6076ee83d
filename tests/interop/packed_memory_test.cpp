// Pointers that lie outside their own allocation, among CUDA's packed addresses.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "support.hpp"
#include "test_module.hpp"

namespace cu2cl::test {
namespace {

using interop::launch;
using Biased = InteropTest;

struct Slab {
    int* rows;
    long first;
};

void from_first(int* /*data*/, int /*first*/) {}
void read_row(int* /*out*/, const int* /*data*/, int /*row*/, int /*width*/) {}
void from_share(int* /*data*/, int /*total*/) {}
void add_share(int* /*data*/, const int* /*term*/, int /*total*/) {}
void stored_share(int** /*data*/, int /*total*/) {}
void read_share(int* /*out*/, const int* /*data*/, int /*total*/) {}
void store_share(int* /*data*/, int /*total*/, int /*value*/) {}
void write_then_read(int* /*out*/, int* /*written*/, const int* /*data*/, int /*total*/) {}
void from_end(int* /*end*/, int /*count*/) {}
void from_index(int* /*data*/, const long* /*first*/) {}
void stored_slab(Slab* /*slab*/) {}
void stored_range(int** /*range*/) {}
void stored_index(int** /*data*/, const long* /*first*/) {}

const TestModule biased_kernels(
    {{"from_first",
      address(from_first),
      {pointer("int", "data"), value("int", "first")},
      "data[first + (int)i] += 100;"},
     {"from_share", address(from_share), {pointer("int", "data"), value("int", "total")}, "data[total / 7] += 100;"},
     {"add_share",
      address(add_share),
      {pointer("int", "data"), pointer("int", "term", "read"), value("int", "total")},
      "data[total / 7] += *term;"},
     {"stored_share",
      address(stored_share),
      {pointer("long", "data"), value("int", "total"), pointer_table("read_write")},
      "LOAD(*data)[total / 7] += 100;"},
     {"read_share",
      address(read_share),
      {pointer("int", "out"), pointer("int", "data", "read"), value("int", "total")},
      "*out = data[total / 7];"},
     {"store_share",
      address(store_share),
      {pointer("int", "data", "write"), value("int", "total"), value("int", "value")},
      "data[total / 7] = value;"},
     {"write_then_read",
      address(write_then_read),
      {pointer("int", "out"), pointer("int", "written"), pointer("int", "data", "read"), value("int", "total")},
      "*written += 100; *out = data[total / 7];"},
     {"read_row",
      address(read_row),
      {pointer("int", "out"), pointer("int", "data", "read"), value("int", "row"), value("int", "width")},
      "out[i] = data[row * width + i];"},
     {"from_end",
      address(from_end),
      {pointer("int", "end"), value("int", "count")},
      "if (i < count) end[-1 - (int)i] += 100;"},
     {"from_index",
      address(from_index),
      {pointer("int", "data"), pointer("long", "first", "read")},
      "data[*first + (int)i] += 100;"},
     {"stored_slab",
      address(stored_slab),
      {pointer("long", "slab"), pointer_table("read_write")},
      "LOAD(slab[0])[slab[1] + (int)i] += 100;"},
     {"stored_range",
      address(stored_range),
      {pointer("long", "range"), pointer_table("read_write")},
      "LOAD(range[1])[-1] = LOAD(range[1]) - LOAD(range[0]);"},
     {"stored_index",
      address(stored_index),
      {pointer("long", "data"), pointer("long", "first", "read"), pointer_table("read_write")},
      "LOAD(*data)[*first + (int)i] += 100;"}});

/// Allocations of `count` ints, `pitch` apart or else with no gap between them. The k-th holds k.
std::vector<int*> slabs(std::size_t number, std::size_t count, std::size_t pitch = 0) {
    std::vector<int*> all;
    while (all.size() < number) {
        int* next = upload(Ints(count, static_cast<int>(all.size())));
        if (!all.empty() && all.back() + std::max(count, pitch) != next) {
            all.clear();
            EXPECT_OK(cudaMemsetAsync(next, 0, count * sizeof(int)));
        }
        all.push_back(next);
    }
    return all;
}

Ints firsts_of(const std::vector<int*>& all) {
    Ints values;
    for (int* slab : all) values.push_back(download(slab, 1)[0]);
    return values;
}

template <class T>
T* upload_one(const T& value) {
    T* copy = nullptr;
    EXPECT_OK(cudaMalloc(&copy, sizeof value));
    EXPECT_OK(cudaMemcpy(copy, &value, sizeof value, cudaMemcpyHostToDevice));
    return copy;
}

// Every slab's pointer is then the start of the first.
TEST_F(Biased, EqualSlabsAreIndexedByGlobalPosition) {
    for (const int count : {128, 1024, 1 << 19}) {
        const std::vector<int*> all = slabs(4, count);
        for (int k = 3; k > 0; --k) launch(from_first, 1, 2)(all[k] - long{k} * count, k * count);
        EXPECT_EQ(firsts_of(all), (Ints{0, 101, 102, 103})) << count;
        EXPECT_EQ(download(all[3], 3), (Ints{103, 103, 3})) << count;
    }
}

TEST_F(Biased, APointerMayBeDeepInsideANeighbourOrInNone) {
    const std::vector<int*> all = slabs(4, 2048);
    int* out = upload({-1});
    launch(from_first, 1, 1)(all[3] - 5000, 5000);
    launch(from_first, 1, 1)(all[1] + 3000, -3000);
    launch(from_first, 1, 1)(all[0] - 300000, 300000);
    EXPECT_EQ(firsts_of(all), (Ints{100, 101, 2, 103}));
    // With a halo row before the first.
    launch(read_row, 1, 1)(out, all[2] - (31 - 1) * 100L, 31, 100);
    EXPECT_EQ(download(out, 1), Ints{2});
}

TEST_F(Biased, AnEndPointerReachesBack) {
    for (const int count : {128, 4096}) {
        const std::vector<int*> all = slabs(2, count);
        launch(from_end, 1, 2)(all[0] + count, count);
        EXPECT_EQ(download(all[0] + count - 3, 3), (Ints{0, 100, 100}));
        EXPECT_EQ(download(all[1], 1), Ints{1});
    }
}

TEST_F(Biased, AnEndPointerNeedsNoCount) {
    const std::vector<int*> all = slabs(2, 1280);
    launch(from_share, 1, 1)(all[1], -7);
    launch(from_share, 1, 1)(all[1], -7 * 1280);
    EXPECT_EQ(download(all[0] + 1278, 2), (Ints{0, 100}));
    EXPECT_EQ(firsts_of(all), (Ints{100, 1}));
}

TEST_F(Biased, StoredPointersMayBeOutsideToo) {
    const std::vector<int*> all = slabs(4, 2048);
    launch(stored_slab, 1, 1)(upload_one(Slab{all[3] - 4096, 4096}));
    launch(stored_slab, 1, 1)(upload_one(Slab{all[2] - 2500, 2500}));
    launch(stored_slab, 1, 1)(upload_one(Slab{all[0] - 300000, 300000}));
    EXPECT_EQ(firsts_of(all), (Ints{100, 1, 102, 103}));
    launch(stored_range, 1, 1)(upload_one(std::array{all[1], all[1] + 2048})->data());
    EXPECT_EQ(download(all[1] + 2046, 2), (Ints{1, 2048}));
}

TEST_F(Biased, TheDistanceMayBeData) {
    const std::vector<int*> all = slabs(4, 2048);
    launch(from_index, 1, 1)(all[3] - 5000, upload_one(5000L));
    launch(from_index, 1, 1)(all[0] - 300000, upload_one(300000L));
    launch(stored_index, 1, 1)(upload_one(all[2] - 2000), upload_one(2000L));
    launch(stored_index, 1, 1)(upload_one(all[1] - 400000), upload_one(400000L));
    EXPECT_EQ(firsts_of(all), (Ints{100, 101, 102, 103}));
}

TEST_F(Biased, TheDistanceMayBeComputed) {
    const std::vector<int*> all = slabs(4, 2048);
    for (int frame = 0; frame < 2; ++frame) {
        launch(from_share, 1, 1)(all[3] - 6144, 7 * 6144);
        launch(from_share, 1, 1)(all[2] - 3001, 7 * 3001);
        launch(from_share, 1, 1)(all[1] + 4500, -7 * 4500);
        launch(from_share, 1, 1)(all[0] - 300001, 7 * 300001);
    }
    EXPECT_EQ(firsts_of(all), (Ints{200, 201, 202, 203}));

    const std::vector<int*> within_a_page = slabs(3, 128);
    launch(from_share, 1, 1)(within_a_page[1] - 128, 7 * 128);
    launch(from_share, 1, 1)(within_a_page[2] - 201, 7 * 201);
    EXPECT_EQ(firsts_of(within_a_page), (Ints{0, 101, 102}));
}

// 300 ints leave padding after each allocation, and 2,816 bytes of a buffer's first page before it.
TEST_F(Biased, AComputedStepBackMayStayWithinAPage) {
    constexpr int pitch = 384;
    const std::vector<int*> all = slabs(5, 300, pitch);
    // From the padding, from the next allocation, and from each of those after it.
    int sum = 0;
    for (const int distance : {333, pitch + 7, 2 * pitch + 7, 3 * pitch + 7, 3 * pitch + 333, 4 * pitch + 7}) {
        launch(from_share, 1, 1)(all[0] + distance, -7 * distance);
        EXPECT_EQ(firsts_of(all), (Ints{sum += 100, 1, 2, 3, 4})) << distance;
    }
    // The allocation before is an argument too, and that is only read.
    launch(add_share, 1, 1)(all[3] + pitch + 7, all[3] + 1, -7 * (pitch + 7));
    launch(stored_share, 1, 1)(upload_one(all[1] + pitch + 9), -7 * (pitch + 9));
    // The pointer is an allocation's start.
    launch(from_share, 1, 1)(all[2] + pitch, -7 * pitch);
    EXPECT_EQ(firsts_of(all), (Ints{sum, 101, 102, 6, 4}));
}

TEST_F(Biased, AComputedStepBackReadsAndStoresAnyValue) {
    constexpr int pitch = 384;
    const std::vector<int*> all = slabs(4, 300, pitch);
    int* out = upload({-1});
    // From the padding, from the very start of the next allocation, and from inside that.
    for (const int distance : {310, pitch, pitch + 200}) {
        EXPECT_OK(cudaMemcpy(all[1], &distance, sizeof distance, cudaMemcpyHostToDevice));
        launch(read_share, 1, 1)(out, all[1] + distance, -7 * distance);
        EXPECT_EQ(download(out, 1), Ints{distance});
        launch(store_share, 1, 1)(all[1] + distance, -7 * distance, 0);
        EXPECT_EQ(firsts_of(all), (Ints{0, 0, 2, 3})) << distance;
    }
}

TEST_F(Biased, AComputedStepBackSeesWhatItsLaunchHasStored) {
    constexpr int pitch = 384;
    for (const int distance : {pitch, pitch + 9}) {
        for (const bool shares_a_buffer : {false, true}) {
            const std::vector<int*> all = slabs(3, 300, pitch);
            int* out = shares_a_buffer ? all[2] + 20 : upload({-1});
            launch(write_then_read, 1, 1)(out, all[1], all[1] + distance, -7 * distance);
            EXPECT_EQ(download(out, 1), Ints{101}) << distance << ' ' << shares_a_buffer;
        }
    }
}

TEST_F(Biased, AComputedStepBackSeesTheResultsOfItsScope) {
    constexpr int pitch = 384;
    for (const bool shares_a_buffer : {false, true}) {
        const std::vector<int*> all = slabs(3, 300, pitch);
        int* out = shares_a_buffer ? all[2] + 20 : upload({-1});
        {
            const interop::ResidentScope scope;
            launch(append, 1, 1)(all[1], 7);
            launch(read_share, 1, 1)(out, all[1] + pitch, -7 * pitch);
        }
        EXPECT_EQ(download(out, 1), Ints{17}) << shares_a_buffer;
    }
}

// Each launch has the same arguments.
TEST_F(Biased, OnlyDataTellsWhoseAPointerIs) {
    const std::vector<int*> all = slabs(3, 2048);
    long* index = upload_one(0L);
    for (long first = 0; first <= 4096; first += 2048) {
        EXPECT_OK(cudaMemcpy(index, &first, sizeof first, cudaMemcpyHostToDevice));
        launch(from_index, 1, 1)(all[first / 2048] - first, index);
    }
    EXPECT_EQ(firsts_of(all), (Ints{100, 101, 102}));
}

TEST_F(Biased, APointerMayWriteToANeighbourThatAnotherOnlyReads) {
    const std::vector<int*> all = slabs(2, 2048);
    launch(append, 1, 1)(all[0] + 2047, 5);
    // The second pointer is so near the seam that it gets both allocations.
    launch(add_share, 1, 1)(all[1] - 2001, all[1] - 1, 7 * 2001);
    EXPECT_EQ(firsts_of(all), (Ints{0, 6}));
}

TEST_F(Biased, AScopeKeepsSlabsOnTheDevice) {
    const std::vector<int*> all = slabs(3, 2048);
    {
        const interop::ResidentScope scope;
        for (int step = 0; step < 3; ++step) {
            for (int k = 0; k < 3; ++k) launch(from_first, 1, 1)(all[k] - k * 2048L, k * 2048);
        }
    }
    EXPECT_EQ(firsts_of(all), (Ints{300, 301, 302}));
}

TEST_F(Biased, NeighboursThatAreJoinedInTurnStayInTheirScope) {
    const std::vector<int*> all = slabs(3, 2048);
    {
        const interop::ResidentScope scope;
        for (int step = 0; step < 5; ++step) {
            if (step == 2) bytes_from_and_to_cuda();
            for (int k = 0; k < 3; ++k) launch(increment, 1, 1)(all[(k + 1) % 3], all[k]);
        }
        EXPECT_EQ(bytes_from_and_to_cuda(), std::pair(0UL, 0UL));
    }
    EXPECT_EQ(firsts_of(all), (Ints{15, 13, 14}));
}

TEST_F(Biased, AStrayAmongTheResultsOfAScopeIsRightOrAnError) {
    const std::vector<int*> all = slabs(4, 2048);
    testing::internal::CaptureStderr();
    {
        const interop::ResidentScope scope;
        launch(append, 1, 1)(all[1], 2);
        launch(from_share, 1, 1)(all[3] - 3001, 7 * 3001);
    }
    const std::string message = testing::internal::GetCapturedStderr();
    if (way_of_running() == Way::guarded) {
        EXPECT_NE(message.find("launch it outside the scope"), std::string::npos);
        EXPECT_NE(cudaGetLastError(), cudaSuccess);
    } else {
        EXPECT_EQ(firsts_of(all), (Ints{0, 12, 2, 103}));
    }
}

TEST_F(Biased, WithoutARehearsalTheIntegersOfALaunchTellTheDistance) {
    const std::vector<int*> all = slabs(3, 2048);
    setenv("CU2CL_REHEARSE", "0", 1);
    launch(append, 1, 1)(all[0], 7);
    EXPECT_LE(interop::counters().bytes_held, 8192U);
    launch(from_first, 1, 1)(all[2] - 4096, 4096);
    launch(from_index, 1, 1)(all[1] - 1000, upload_one(1000L));
    unsetenv("CU2CL_REHEARSE");
    EXPECT_EQ(firsts_of(all), (Ints{7, 101, 102}));
}

TEST_F(Biased, OrdinaryPointersTakeNoNeighbour) {
    SKIP_IF_IN_PLACE();
    const std::vector<int*> all = slabs(3, 2048);
    launch(append, 1, 1)(all[1], 7);
    launch(from_first, 1, 1)(all[1] + 500, 20);
    launch(increment, 1, 1)(all[1] + 1, all[1]);
    EXPECT_EQ(bytes_from_and_to_cuda(), std::pair(3 * 8192UL, 3 * 8192UL));
    EXPECT_EQ(download(all[1], 3), (Ints{17, 18, 1}));
}

TEST_F(Biased, ALaunchThatHasNoRoomForBothRunsOnCuda) {
    SKIP_IF_IN_PLACE();
    const std::vector<int*> all = slabs(3, 2048);
    const std::size_t previous = interop::set_staging_budget(blocks_for_each_buffer() * 8192);
    testing::internal::CaptureStderr();
    launch(count_at, 1, 1)(all[2] - 4096, 4096);
    EXPECT_NE(testing::internal::GetCapturedStderr().find("such launches run on CUDA"), std::string::npos);
    interop::set_staging_budget(previous);
    EXPECT_EQ(firsts_of(all), (Ints{0, 1, 3}));
}

TEST_F(Biased, ANullPointerThatIsFollowedFailsTheLaunch) {
    SKIP_IF_IN_PLACE();
    launch(from_first, 1, 1)(nullptr, 1);
    EXPECT_NE(cudaGetLastError(), cudaSuccess);
    int* data = upload({1});
    launch(from_first, 1, 1)(data, 0);
    EXPECT_EQ(download(data, 1), Ints{101});
}

}  // namespace
}  // namespace cu2cl::test
