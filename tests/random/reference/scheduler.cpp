// Runs a kernel with a fiber for each thread, in three orders. It calls the kernel undefined if their results differ,
// which shows races and reads of absent lanes, or if threads wait in a way that CUDA does not promise to end.
#include <ucontext.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "../case.hpp"
#include "cuda.hpp"

namespace reference {
namespace {

enum class Order : std::uint8_t { forward, backward, shuffled };

struct Run {
    const Case& test;
    Order order;
    const unsigned* in;
    unsigned* written;
    std::atomic<const char*> fault = nullptr;
};

class Block {
public:
    static inline thread_local Block* current = nullptr;

    Block(Run& run, unsigned number)
        : run_(run),
          threads_(run.test.threads()),
          requests_(threads_.size()),
          stacks_(std::make_unique_for_overwrite<char[]>(threads_.size() * stack_size)),
          random_(number + 100 * static_cast<unsigned>(run.order)) {
        current = this;
        gridDim = {run.test.grid[0], run.test.grid[1], run.test.grid[2]};
        blockDim = {run.test.block[0], run.test.block[1], run.test.block[2]};
        blockIdx = index(number, gridDim);
        char* stack = stacks_.get();
        for (Thread& thread : threads_) {
            getcontext(&thread.fiber);
            thread.fiber.uc_stack = {stack, 0, stack_size};
            makecontext(&thread.fiber, [] { current->run_thread(); }, 0);
            stack += stack_size;
        }
    }

    void run() {
        std::vector<unsigned> order(threads_.size());
        std::iota(order.begin(), order.end(), 0);
        if (run_.order == Order::backward) std::ranges::reverse(order);
        for (unsigned round = 0; run_.fault == nullptr; ++round) {
            if (run_.order == Order::shuffled) std::ranges::shuffle(order, random_);
            for (const unsigned next : order) {
                if (threads_[next].state != State::ready) continue;
                running_ = next;
                threadIdx = index(next, blockDim);
                swapcontext(&scheduler_, &threads_[next].fiber);
            }
            for (unsigned thread = 0; thread < threads_.size(); ++thread) complete_warp_operation(thread);
            if (count(State::ended) == threads_.size()) return;
            if (count(State::ready) == 0) complete_barrier();
            if (round > most_rounds) run_.fault = "a loop never ends";
            if (run_.test.needs_all_blocks_resident && round > most_rounds / 20)
                std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
    }

    std::uint64_t meet_warp(const Request& request) {
        if ((request.mask >> lane() & 1) == 0) run_.fault = "a lane is not in its own mask";
        requests_[running_] = request;
        return pause(State::at_warp_operation);
    }

    int meet_block(bool vote, int line) {
        threads_[running_].vote = vote;
        threads_[running_].line = line;
        return static_cast<int>(pause(State::at_barrier));
    }

    void wait() { pause(State::ready); }

    /// In one order, others run while a lock is held.
    void fence() {
        std::atomic_thread_fence(std::memory_order_seq_cst);
        if (run_.order == Order::shuffled && random_() % 4 == 0) wait();
    }

    unsigned lane() const { return running_ % 32; }

private:
    static constexpr std::size_t stack_size = 16384;
    static constexpr unsigned most_rounds = 40000;

    enum class State : std::uint8_t { ready, at_warp_operation, at_barrier, ended };

    struct Thread {
        ucontext_t fiber{};
        State state = State::ready;
        bool vote = false;
        int line = 0;
        std::uint64_t result = 0;
    };

    static Index index(unsigned number, Index size) {
        return {number % size.x, number / size.x % size.y, number / size.x / size.y};
    }

    std::size_t count(State state) const { return std::ranges::count(threads_, state, &Thread::state); }

    void run_thread() {
        run_.test.kernel(run_.in, run_.written, run_.written + run_.test.size(), argument);
        pause(State::ended);
    }

    std::uint64_t pause(State state) {
        Thread& thread = threads_[running_];
        thread.state = state;
        swapcontext(&thread.fiber, &scheduler_);
        return thread.result;
    }

    /// Does so if every lane of the thread's mask has ended, or waits with a request of the same kind.
    void complete_warp_operation(unsigned thread) {
        if (threads_[thread].state != State::at_warp_operation) return;
        const Request& own = requests_[thread];
        const unsigned first = thread / 32 * 32;
        unsigned lanes = 0;
        for (unsigned lane = 0; lane < 32 && first + lane < threads_.size(); ++lane) {
            const State state = threads_[first + lane].state;
            const Request& other = requests_[first + lane];
            if ((own.mask >> lane & 1) == 0 || state == State::ended) continue;
            if (state != State::at_warp_operation || other.operation != own.operation || other.mask != own.mask ||
                other.size != own.size)
                return;
            lanes |= 1U << lane;
        }
        for (unsigned lane = 0; lane < 32; ++lane) {
            if ((lanes >> lane & 1) == 0) continue;
            threads_[first + lane].result = result_of(&requests_[first], lanes, lane, random_());
            threads_[first + lane].state = State::ready;
        }
    }

    void complete_barrier() {
        if (count(State::at_warp_operation) > 0) run_.fault = "a warp operation never completes";
        const auto votes = std::ranges::count_if(
            threads_, [](const Thread& thread) { return thread.state == State::at_barrier && thread.vote; });
        int line = 0;
        for (Thread& thread : threads_) {
            if (thread.state != State::at_barrier) continue;
            if (line != 0 && thread.line != line) run_.fault = "threads wait at different barriers";
            line = thread.line;
            thread.result = votes;
            thread.state = State::ready;
        }
    }

    Run& run_;
    std::vector<Thread> threads_;
    std::vector<Request> requests_;
    std::unique_ptr<char[]> stacks_;
    std::mt19937_64 random_;
    ucontext_t scheduler_{};
    unsigned running_ = 0;
};

void run_grid(Run& run) {
    const unsigned blocks = run.test.blocks();
    std::vector<std::jthread> resident;
    for (unsigned i = 0; i < blocks; ++i) {
        const unsigned number = run.order == Order::backward ? blocks - 1 - i : i;
        if (!run.test.needs_all_blocks_resident) resident.clear();
        resident.emplace_back([&run, number] { Block(run, number).run(); });
    }
}

}  // namespace

std::uint64_t meet_warp(const Request& request) { return Block::current->meet_warp(request); }
int meet_block(bool vote, int line) { return Block::current->meet_block(vote, line); }
void wait() { Block::current->wait(); }
void fence() { Block::current->fence(); }
unsigned lane() { return Block::current->lane(); }

}  // namespace reference

void run_case(const Case& test) {
    using reference::Order;
    std::vector<unsigned> in(test.size());
    test.fill_input(in.data());
    std::vector<unsigned> first;
    for (const Order order : {Order::forward, Order::backward, Order::shuffled}) {
        std::vector<unsigned> written(2 * in.size());
        reference::Run run{test, order, in.data(), written.data()};
        reference::run_grid(run);
        if (order == Order::forward) first = written;
        if (run.fault == nullptr && written != first) run.fault = "its result differs from run to run";
        if (run.fault != nullptr) {
            std::printf("k%u undefined: %s\n", test.seed, run.fault.load());
            return;
        }
    }
    test.print(first.data());
}
