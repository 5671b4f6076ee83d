#include "core/support/slow_notice.hpp"

#include <cu2cl/internal/messages.hpp>

#include <condition_variable>
#include <mutex>
#include <system_error>

namespace cu2cl::runtime {

SlowNotice::SlowNotice(std::chrono::milliseconds patience, std::string text) {
    try {
        timer_ = std::jthread([patience, text = std::move(text)](const std::stop_token& ended) {
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any().wait_for(lock, ended, patience, [] { return false; });
            if (!ended.stop_requested()) print_message(text);
        });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the step can do without its notice
    }
}

}  // namespace cu2cl::runtime
