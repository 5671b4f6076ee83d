#include "support/limits.hpp"

#include <charconv>

#include "base/formatted.hpp"
#include "base/system/environment.hpp"
#include "base/system/watchdog.hpp"

namespace cu2cl::limits {

unsigned seconds_allowed() {
    unsigned seconds = 120;
    const std::string asked = system::environment("CU2CL_TIME_LIMIT");
    std::from_chars(asked.data(), asked.data() + asked.size(), seconds);
    return seconds;
}

system::Watchdog watch(const std::string& file, const std::string& step) {
    const unsigned seconds = seconds_allowed();
    const auto message = [&](const std::string& event, const char* way_out) {
        return formatted("{}: error: {} while {}\n      = {}\n", file, event, step, way_out);
    };
    return system::Watchdog(
        {.seconds = seconds,
         .memory_gib = memory_gib,
         .crashed = message("the translator crashed", "this is a fault in cu2cl or in Clang; nothing was written"),
         .too_slow =
             message(formatted("the limit of {} s was reached", seconds),
                     "look for a template or a macro that runs away, split the file, or raise CU2CL_TIME_LIMIT"),
         .too_large = message(formatted("the limit of {} GiB of memory was reached", memory_gib),
                              "look for a macro that runs away, or a huge array with an initial value")});
}

}  // namespace cu2cl::limits
