// What a fuzz target defines.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

/// Bad input must end in a std::runtime_error, which the commands print. Anything else that is thrown is a fault.
void read_input(const std::string& input);

// Each target is one file, so this is defined once in each program.
// NOLINTNEXTLINE(misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        read_input({reinterpret_cast<const char*>(data), size});
    } catch (const std::runtime_error&) {
        return 0;
    }
    return 0;
}
