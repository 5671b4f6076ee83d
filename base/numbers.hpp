// Numbers as text, whatever the locale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cu2cl {

/// The whole text must be the number.
std::optional<std::uint64_t> parse_count(std::string_view text, int base = 10);
std::optional<double> parse_real(std::string_view text);

/// "307,200"
std::string grouped(std::uint64_t count);
/// "1 frame", "2 frames"; `plural` is needed where an "s" does not make it.
std::string counted(std::uint64_t count, std::string_view singular, std::string_view plural = {});

/// Two digits for each byte.
std::string to_hex(std::span<const std::byte> bytes);
std::optional<std::vector<std::byte>> from_hex(std::string_view text);

}  // namespace cu2cl
