// This file and per_thread_in_c.c are linked with others, in which the null stream is the legacy one.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "support.hpp"

extern "C" cu2clError_t fill_in_own_stream(void* data, int value, size_t size);

namespace cu2cl::test {
namespace {

using PerThreadStream = RuntimeTest;

TEST_F(PerThreadStream, IsTheNullStreamOfTheFilesThatAskForIt) {
    int* data = upload({1});
    cu2clGraph_t graph = nullptr;
    cu2clGraphExec_t exec = nullptr;
    EXPECT_OK(cu2clStreamBeginCapture(nullptr, cu2clStreamCaptureModeGlobal));
    EXPECT_OK(fill_in_own_stream(data, 0, sizeof(int)));
    launch(append, 1, 1)(data, 4);
    launch(append, 1, 1, 0, cu2clStreamPerThread)(data, 2);
    EXPECT_OK(cu2clStreamEndCapture(cu2clStreamPerThread, &graph));
    EXPECT_EQ(download(data, 1), Ints{1});
    EXPECT_OK(cu2clGraphInstantiate(&exec, graph));
    EXPECT_OK(cu2clGraphLaunch(exec, nullptr));
    EXPECT_EQ(download(data, 1), Ints{42});
}

}  // namespace
}  // namespace cu2cl::test
