#include "core/support/threads.hpp"

#include <thread>

namespace cu2cl::runtime {
namespace {

thread_local ThreadRole current_role = ThreadRole::program;

}  // namespace

std::recursive_mutex& runtime_mutex() {
    static auto& mutex = *new std::recursive_mutex;
    return mutex;
}

Unlocked::Unlocked(bool wanted) : wanted_(wanted) {
    if (wanted_) runtime_mutex().unlock();
}

Unlocked::~Unlocked() {
    if (wanted_) runtime_mutex().lock();
}

ThreadRole thread_role() { return current_role; }

void set_thread_role(ThreadRole role) { current_role = role; }

bool single_threaded() {
    if (inside_backlog()) return false;
    static const std::thread::id first = std::this_thread::get_id();
    static bool single = true;
    single = single && first == std::this_thread::get_id();
    return single;
}

}  // namespace cu2cl::runtime
