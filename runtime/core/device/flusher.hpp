// A thread that makes the clFlush calls of a device on which they block. The work goes on while the program does
// something else, and no launch waits for those before it.
#pragma once

#include <cu2cl/native.h>

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

namespace cu2cl::runtime {

class Flusher {
public:
    /// `queue` must outlive this object. A flush that fails is made up for by whatever waits for the work.
    void request(cl_command_queue queue);

private:
    void serve(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any requested_;
    std::set<cl_command_queue> queues_;
    /// One is enough, since the driver advances all queues during any call.
    std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

}  // namespace cu2cl::runtime
