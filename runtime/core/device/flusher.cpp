#include "core/device/flusher.hpp"

#include <utility>

namespace cu2cl::runtime {

void Flusher::request(cl_command_queue queue) {
    const std::scoped_lock lock(mutex_);
    queues_.insert(queue);
    requested_.notify_one();
}

void Flusher::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (requested_.wait(lock, stop, [&] { return !queues_.empty(); })) {
        const std::set<cl_command_queue> taken = std::exchange(queues_, {});
        lock.unlock();
        for (cl_command_queue queue : taken) clFlush(queue);
        lock.lock();
    }
}

}  // namespace cu2cl::runtime
