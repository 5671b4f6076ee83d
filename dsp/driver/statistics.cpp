#include "driver/statistics.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <string_view>

namespace cu2cl::dsp {
namespace {

struct Statistics {
    struct Row {
        uint64_t launches = 0;
        Counts counts{};
    };
    std::mutex mutex;
    std::map<std::string, Row> kernels;
};

Statistics& statistics() {
    static auto* const instance = new Statistics;  // never destroyed: a kernel may end during exit
    return *instance;
}

void print_table() {
    const std::lock_guard lock(statistics().mutex);
    const auto print_row = [](const auto& launches, const auto& packets, const auto& instructions, const auto& name) {
        std::fputs(fmt::format("cu2cl dsp: {:>9} {:>15} {:>15}  {}\n", launches, packets, instructions, name).c_str(),
                   stderr);
    };
    print_row("launches", "packets", "instructions", "kernel");
    for (const auto& [name, row] : statistics().kernels) {
        print_row(row.launches, row.counts.packets, row.counts.instructions, name);
    }
}

bool start_if_wanted() {
    const char* setting = std::getenv("CU2CL_DSP_STATS");
    return setting != nullptr && *setting != '\0' && std::string_view(setting) != "0" && std::atexit(print_table) == 0;
}

}  // namespace

void record_launch(const std::string& kernel, const Counts& counts) {
    static const bool is_wanted = start_if_wanted();
    if (!is_wanted) return;
    const std::lock_guard lock(statistics().mutex);
    Statistics::Row& row = statistics().kernels[kernel];
    ++row.launches;
    row.counts.packets += counts.packets;
    row.counts.instructions += counts.instructions;
}

}  // namespace cu2cl::dsp
