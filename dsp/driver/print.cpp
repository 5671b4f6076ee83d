#include "driver/print.hpp"

#include <elf.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <optional>
#include <vector>

#include "common/protocol.hpp"

namespace cu2cl::dsp {
namespace {

/// Bytes beyond the end read as zeros.
template <class Type>
Type read_at(std::string_view bytes, size_t offset, size_t size = sizeof(Type)) {
    Type value{};
    bytes.substr(std::min(offset, bytes.size())).copy(reinterpret_cast<char*>(&value), std::min(size, sizeof value));
    return value;
}

std::optional<std::string> string_at(std::string_view executable, uint64_t address) {
    const auto header = read_at<Elf32_Ehdr>(executable, 0);
    for (size_t index = 0; index < header.e_phnum; ++index) {
        const auto segment = read_at<Elf32_Phdr>(executable, header.e_phoff + index * header.e_phentsize);
        if (segment.p_type != PT_LOAD || address - segment.p_vaddr >= segment.p_filesz) continue;
        const std::string_view rest = executable.substr(segment.p_offset + (address - segment.p_vaddr));
        return std::string(rest.substr(0, rest.find('\0')));
    }
    return std::nullopt;
}

struct Argument {
    PrintKind kind;
    size_t lane_bytes;
    std::vector<uint64_t> lanes;
};

std::optional<Argument> take_argument(std::string_view& message) {
    const auto item = read_at<PrintItem>(message, 0);
    if (item.lanes == 0 || item.lane_bytes == 0 || item.lane_bytes > sizeof(uint64_t)) return std::nullopt;
    Argument argument{item.kind, item.lane_bytes, {}};
    size_t offset = sizeof item;
    for (; argument.lanes.size() < item.lanes; offset += item.lane_bytes) {
        argument.lanes.push_back(read_at<uint64_t>(message, offset, item.lane_bytes));
    }
    message.remove_prefix(std::min(offset, message.size()));
    return argument;
}

/// %[flags][width][.precision][vN][length]letter
struct Conversion {
    std::string_view spelling;
    std::string layout;  // "%" to the precision, as C has it
    size_t max_bytes = sizeof(uint64_t);
    char letter = '\0';
};

Conversion take_conversion(std::string_view& format) {
    size_t at = 1;
    const auto take = [&](const char* characters) {
        const size_t start = at;
        at = std::min(format.find_first_not_of(characters, at), format.size());
        return format.substr(start, at - start);
    };
    const char* const digits = "0123456789";
    take("-+ #0");
    take(digits);
    if (format.substr(at).starts_with('.')) {
        ++at;
        take(digits);
    }
    Conversion conversion;
    conversion.layout = format.substr(0, at);
    if (!take("v").empty()) take(digits);
    const std::string_view length = take("hlz");
    if (length == "hh") conversion.max_bytes = 1;
    if (length == "h") conversion.max_bytes = 2;
    if (at < format.size()) conversion.letter = format[at++];
    conversion.spelling = format.substr(0, at);
    format.remove_prefix(at);
    return conversion;
}

std::string c_format(const std::string& format, auto value) {
    std::string text(std::max(std::snprintf(nullptr, 0, format.c_str(), value), 0), '\0');
    std::snprintf(text.data(), text.size() + 1, format.c_str(), value);
    return text;
}

std::optional<std::string> format_lane(const Conversion& conversion, const Argument& argument, uint64_t bits,
                                       std::string_view executable) {
    const char letter = conversion.letter;
    const auto is_one_of = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    if (argument.kind == PrintKind::floating) {
        if (!is_one_of("aAeEfFgG")) return std::nullopt;
        return c_format(conversion.layout + letter, argument.lane_bytes == sizeof(float)
                                                        ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                                        : std::bit_cast<double>(bits));
    }
    const size_t unused_bits = 64 - 8 * std::min(argument.lane_bytes, conversion.max_bytes);
    const unsigned long long top_aligned = bits << unused_bits;
    if (is_one_of("di")) return c_format(conversion.layout + "lld", static_cast<long long>(top_aligned) >> unused_bits);
    if (is_one_of("ouxX")) return c_format(conversion.layout + "ll" + letter, top_aligned >> unused_bits);
    if (letter == 'c') return c_format(conversion.layout + letter, static_cast<int>(bits));
    if (letter == 'p') return c_format(conversion.layout + letter, reinterpret_cast<void*>(bits));
    const auto text = letter == 's' ? string_at(executable, bits) : std::nullopt;
    if (text) return c_format(conversion.layout + letter, text->c_str());
    return std::nullopt;
}

std::string format_argument(const Conversion& conversion, std::string_view& message, std::string_view executable) {
    if (conversion.letter == '%') return "%";
    const auto argument = take_argument(message);
    if (!argument) return std::string(conversion.spelling);
    std::string text;
    for (const uint64_t bits : argument->lanes) {
        const auto lane = format_lane(conversion, *argument, bits, executable);
        if (!lane) return std::string(conversion.spelling);
        text += *lane + ',';
    }
    text.pop_back();
    return text;
}

}  // namespace

std::string format_print(std::string_view message, std::string_view executable) {
    const auto first = take_argument(message);
    const auto whole_format = first ? string_at(executable, first->lanes[0]) : std::nullopt;
    if (!whole_format) return "(the format of a printf is not a string literal)\n";
    std::string text;
    std::string_view format = *whole_format;
    for (size_t percent = format.find('%'); percent != std::string_view::npos; percent = format.find('%')) {
        text += format.substr(0, percent);
        format.remove_prefix(percent);
        text += format_argument(take_conversion(format), message, executable);
    }
    return text.append(format);
}

}  // namespace cu2cl::dsp
