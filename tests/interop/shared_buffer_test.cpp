#include <cu2cl/internal/opencl.hpp>
#include <cu2cl/internal/program.hpp>

#include <random>

#include "support.hpp"

namespace cu2cl::test {
namespace {

using interop::Access;
using interop::counters;
using interop::SharedBuffer;
using interop::Sharing;
using Copied = std::pair<std::size_t, std::size_t>;

constexpr std::size_t count = 2000;
constexpr std::size_t bytes = count * sizeof(int);

bool on_cudas_gpu() { return has_real_gpu() && runtime::device_kind(runtime::open_device("")) == "gpu"; }

/// An application's own context, queue and kernel, on the tests' device.
class OwnOpenCl {
public:
    OwnOpenCl() {
        cl_device_id device = interop::open_queue().device;
        const char* source =
            "__kernel void append(__global uint* x, uint digit) { x[get_global_id(0)] = x[get_global_id(0)] * 10 + "
            "digit; }";
        context_ = runtime::Handle(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr));
        queue_ = runtime::Handle(clCreateCommandQueue(context_.get(), device, 0, nullptr));
        const runtime::Handle program(clCreateProgramWithSource(context_.get(), 1, &source, nullptr, nullptr));
        EXPECT_EQ(clBuildProgram(program.get(), 1, &device, "", nullptr, nullptr), CL_SUCCESS);
        kernel_ = runtime::Handle(clCreateKernel(program.get(), "append", nullptr));
    }

    cl_command_queue queue() const { return queue_.get(); }

    void append(cl_mem buffer, unsigned digit) const {
        const std::size_t group = 100;
        clSetKernelArg(kernel_.get(), 0, sizeof(cl_mem), &buffer);
        clSetKernelArg(kernel_.get(), 1, sizeof digit, &digit);
        EXPECT_EQ(clEnqueueNDRangeKernel(queue(), kernel_.get(), 1, nullptr, &count, &group, 0, nullptr, nullptr), 0);
    }

private:
    runtime::Handle<cl_context> context_;
    runtime::Handle<cl_command_queue> queue_;
    runtime::Handle<cl_kernel> kernel_;
};

class Shared : public InteropTest, public testing::WithParamInterface<Sharing> {};

// Every order of views and accesses, against one plain number.
TEST_P(Shared, EveryViewSeesTheNewestBytes) {
    const OwnOpenCl own;
    const std::vector<cudaStream_t> streams{nullptr, make_stream(), make_stream()};
    std::minstd_rand random(static_cast<unsigned>(GetParam()) + 1);
    for (int life = 0; life < 12; ++life) {
        SharedBuffer buffer(bytes, own.queue(), GetParam());
        unsigned model = 0;
        for (int step = 0; step < 40; ++step) {
            const auto access = static_cast<Access>(random() % 3);
            const unsigned digit = random() % 10;
            const unsigned filled = digit * 0x01010101U;
            Ints seen(count, static_cast<int>(model));
            if (const auto view = random() % 3; view == 0) {
                auto* data = buffer.host<unsigned>(access);
                if (access != Access::overwrite) seen.assign(data, data + count);
                if (access != Access::read)
                    std::fill_n(data, count, access == Access::overwrite ? filled : model * 10 + digit);
            } else if (view == 1) {
                cudaStream_t stream = streams[random() % streams.size()];
                int* data = buffer.cuda<int>(access, stream);
                if (access == Access::read_write)
                    interop::launch(append_on_cuda, count / 100, 100, 0, stream)(data, static_cast<int>(digit));
                if (access == Access::overwrite) cudaMemsetAsync(data, static_cast<int>(digit), bytes, stream);
                if (access == Access::read && cudaStreamSynchronize(stream) == cudaSuccess)
                    seen = download(data, count);
            } else if (cl_mem data = buffer.opencl(access); access == Access::read) {
                clEnqueueReadBuffer(own.queue(), data, CL_TRUE, 0, bytes, seen.data(), 0, nullptr, nullptr);
            } else if (access == Access::read_write) {
                own.append(data, digit);
            } else {
                clEnqueueFillBuffer(own.queue(), data, &filled, sizeof filled, 0, bytes, 0, nullptr, nullptr);
            }
            ASSERT_EQ(seen, Ints(count, static_cast<int>(model))) << "life " << life << ", step " << step;
            if (access != Access::read) model = access == Access::overwrite ? filled : model * 10 + digit;
        }
    }
}

TEST_P(Shared, OnlyStaleBytesMove) {
    SharedBuffer buffer(bytes, GetParam());
    const bool external = GetParam() == Sharing::automatic && on_cudas_gpu();
    EXPECT_EQ(buffer.sharing(), external ? Sharing::external : Sharing::staged);
    const std::size_t one_way = external ? 0 : bytes;
    buffer.cuda();
    EXPECT_EQ(bytes_from_and_to_cuda(), Copied(0, 0));
    buffer.opencl(Access::read);
    buffer.cuda(Access::read);
    buffer.opencl();
    EXPECT_EQ(bytes_from_and_to_cuda(), Copied(one_way, 0));
    buffer.cuda();
    buffer.cuda();
    EXPECT_EQ(bytes_from_and_to_cuda(), Copied(0, one_way));
    buffer.host(Access::overwrite);
    buffer.cuda(Access::overwrite);
    EXPECT_EQ(bytes_from_and_to_cuda(), Copied(0, 0));
}

TEST_P(Shared, ItsCudaViewCanBeGivenToARoutedLaunch) {
    SharedBuffer buffer(bytes, GetParam());
    int* data = buffer.cuda<int>();
    interop::launch(append_on_cuda, 1, 2)(data, 1);
    interop::launch(append, 1, 1)(data + 1, 2);
    interop::launch(append_on_cuda, 1, 2)(data, 3);
    const auto [copied_in, copied_back] = bytes_from_and_to_cuda();
    const bool is_staged = buffer.sharing() != Sharing::external && way_of_running() != Way::in_place;
    EXPECT_EQ(copied_back, is_staged ? bytes : 0);
    // A rehearsal needs a copy in any case.
    if (is_staged || way_of_running() != Way::rehearsed) {
        EXPECT_EQ(copied_in, copied_back);
    }
    const int* host = buffer.host<int>(Access::read);
    EXPECT_EQ(Ints(host, host + 3), (Ints{13, 123, 0}));
}

TEST_P(Shared, EverythingIsGivenBack) {
    SharedBuffer(1, GetParam()).opencl();
    interop::release_idle_staging();
    const interop::Counters before = counters();
    {
        SharedBuffer first(bytes, GetParam());
        first.cuda();
        SharedBuffer second = std::move(first);
        second.host();
        second = SharedBuffer(2 * bytes, GetParam());
        second.opencl();
        EXPECT_EQ(counters().shared_buffers, 1U);
    }
    interop::release_idle_staging();
    EXPECT_EQ(counters().live_handles, before.live_handles);
    EXPECT_EQ(counters().bytes_held + counters().cuda_bytes_held + counters().shared_buffers, 0U);
}

INSTANTIATE_TEST_SUITE_P(Buffers, Shared, testing::Values(Sharing::staged, Sharing::automatic),
                         [](const auto& each) { return each.param == Sharing::staged ? "staged" : "automatic"; });

using Buffers = InteropTest;

TEST_F(Buffers, TheHostsViewIsPageAlignedAndPooled) {
    const void* first = SharedBuffer(bytes, Sharing::staged).host();
    const std::size_t allocations = counters().allocations;
    SharedBuffer again(bytes - 1, Sharing::staged);
    EXPECT_EQ(again.host(), first);
    EXPECT_EQ(counters().allocations, allocations);
    if (!simulated()) {
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(first) % 4096, 0U);
    }
}

TEST_F(Buffers, WhatCannotBeHadIsAnError) {
    EXPECT_THROW(SharedBuffer(0), interop::Error);
    EXPECT_THROW(SharedBuffer(~std::size_t{0}, Sharing::staged), interop::Error);
    EXPECT_THROW(SharedBuffer(1, nullptr), interop::Error);
    EXPECT_THROW(interop::open_queue("no such device"), interop::Error);
    EXPECT_THROW(SharedBuffer(1, interop::open_queue("cpu").queue, Sharing::external), interop::Error);
}

}  // namespace
}  // namespace cu2cl::test
