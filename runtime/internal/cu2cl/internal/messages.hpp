// What the libraries write to standard error. Every line starts with "cu2cl: ".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cu2cl::runtime {

/// The words of CU2CL_LOG.
enum class Topic : std::uint8_t { devices, builds, launches, counters, leaks };

bool logging(Topic topic);
void print_message(std::string_view text);
/// For what may happen in every frame: prints each text only the first time.
void print_message_once(const std::string& text);

}  // namespace cu2cl::runtime
