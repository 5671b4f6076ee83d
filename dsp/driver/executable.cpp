#include "driver/executable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <list>
#include <mutex>
#include <stdexcept>

#include "base/system/channel.hpp"
#include "base/system/descriptor.hpp"
#include "base/system/process.hpp"
#include "driver/api.hpp"
#include "driver/arena.hpp"
#include "driver/print.hpp"
#include "driver/statistics.hpp"

namespace cu2cl::dsp {
namespace {

constexpr size_t max_processes = 16;
constexpr uint32_t max_message_bytes = 1 << 20;
/// As NVIDIA's driver reports it, since OpenCL has no code for it.
constexpr cl_int illegal_address = -9999;

std::string describe(const Fault& fault) {
    const std::string place =
        fmt::format("work-item ({}, {}, {}){}", fault.global_id[0], fault.global_id[1], fault.global_id[2],
                    fault.line != 0 ? fmt::format(" at line {}", fault.line) : "");
    switch (fault.kind) {
    case FaultKind::bad_address: return fmt::format("{} used the invalid address {:#x}", place, fault.address);
    case FaultKind::misaligned:
        return fmt::format("{} used a misaligned address, {} past a multiple of {}", place, fault.address,
                           fault.alignment);
    case FaultKind::divergent_barrier: return place + " and the first of its group did not reach the same barrier";
    case FaultKind::stack_overflow: return place + " wrote beyond the end of a stack";
    case FaultKind::bad_instruction: return place + " ran an invalid instruction";
    case FaultKind::trap: return place + " reached a trap, or code whose behaviour is undefined";
    case FaultKind::no_memory: return fmt::format("QEMU could not map the memory at {:#x}", fault.address);
    }
    return place + " overwrote the scheduler";
}

template <class Body>
Body decode(const std::string& bytes) {
    Body body{};
    std::memcpy(&body, bytes.data(), std::min(bytes.size(), sizeof body));
    return body;
}

/// One running qemu-hexagon. After any of its functions has thrown, it is of no more use.
class Emulator {
public:
    explicit Emulator(const Executable& owner) : Emulator(owner, system::Channel::make_pair()) {}

    const Executable& owner() const { return owner_; }

    Counts run(Launch launch, std::string_view arguments) {
        launch.arena_bytes_in_use = arena_bytes_in_use();
        // Until it is ready, it could outlive this process inside an endless kernel.
        if (!is_ready_) receive(MessageKind::ready);
        is_ready_ = true;
        const std::string request =
            std::string(reinterpret_cast<const char*>(&launch), sizeof launch).append(arguments);
        if (!channel_.send(request)) report_end();
        return decode<Counts>(receive(MessageKind::done));
    }

private:
    Emulator(const Executable& owner, std::pair<system::Channel, system::Channel> channel)
        : owner_(owner),
          channel_(std::move(channel.first)),
          process_({{CU2CL_DSP_QEMU, system::descriptor_path(executable_descriptor)},
                    {{system::standard_input, output_.number()},
                     {system::standard_output, output_.number()},
                     {system::standard_error, output_.number()},
                     {channel_descriptor, channel.second.number()},
                     {arena_descriptor, arena_file().number()},
                     {executable_descriptor, system::MemoryFile(owner.binary().executable).number()}},
                    system::Inheritance::nothing}) {}

    /// Handles messages up to one of the kind `last`, and returns its body.
    std::string receive(MessageKind last) {
        for (;;) {
            MessageHeader header{};
            if (!channel_.receive(&header, sizeof header)) report_end();
            if (header.bytes > max_message_bytes) throw std::runtime_error("it overwrote the scheduler");
            std::string body(header.bytes, '\0');
            if (!channel_.receive(body.data(), body.size())) report_end();
            if (header.kind == last) return body;
            if (header.kind != MessageKind::print) {
                const auto fault = decode<Fault>(body);
                throw Error(fault.kind == FaultKind::bad_address ? illegal_address : CL_OUT_OF_RESOURCES,
                            describe(fault));
            }
            const std::string text = format_print(body, owner_.binary().executable);
            std::fwrite(text.data(), 1, text.size(), stdout);
            std::fflush(stdout);
        }
    }

    [[noreturn]] void report_end() {
        const int status = process_.wait().value_or(system::Outcome()).exit_status;
        const std::string output = output_.contents();
        throw std::runtime_error(
            fmt::format("QEMU ended with status {}{}{}", status, output.empty() ? "" : ": ", output));
    }

    const Executable& owner_;
    system::MemoryFile output_;
    system::Channel channel_;
    system::Process process_;
    bool is_ready_ = false;
};

/// The emulator that is running a kernel is always the first, and its owner is kept alive by the launch.
class EmulatorPool {
public:
    // Never destroyed: applications release programs from their own static destructors.
    static EmulatorPool& instance() {
        static auto* const pool = new EmulatorPool;
        return *pool;
    }

    Emulator& start(const Executable& owner) {
        const std::lock_guard lock(mutex_);
        const auto found =
            std::ranges::find_if(by_last_use_, [&](auto& emulator) { return &emulator.owner() == &owner; });
        if (found != by_last_use_.end()) {
            by_last_use_.splice(by_last_use_.begin(), by_last_use_, found);
        } else {
            if (by_last_use_.size() == max_processes) by_last_use_.pop_back();
            by_last_use_.emplace_front(owner);
        }
        return by_last_use_.front();
    }

    void stop(const Executable& owner) {
        const std::lock_guard lock(mutex_);
        by_last_use_.remove_if([&](auto& emulator) { return &emulator.owner() == &owner; });
    }

private:
    std::mutex mutex_;
    std::list<Emulator> by_last_use_;
};

}  // namespace

Executable::~Executable() { EmulatorPool::instance().stop(*this); }

Counts Executable::run(const Launch& launch, std::string_view arguments) const {
    const std::string& name = binary_.kernels[launch.kernel].name;
    try {
        const Counts counts = EmulatorPool::instance().start(*this).run(launch, arguments);
        record_launch(name, counts);
        return counts;
    } catch (const std::exception& error) {
        EmulatorPool::instance().stop(*this);
        const auto* fault = dynamic_cast<const Error*>(&error);
        throw Error(fault != nullptr ? fault->code : CL_OUT_OF_RESOURCES,
                    fmt::format("kernel '{}' failed: {}", name, error.what()));
    }
}

}  // namespace cu2cl::dsp
