#include "format/capture.hpp"

#include <nlohmann/json.hpp>

#include "base/formatted.hpp"
#include "base/numbers.hpp"

namespace cu2cl::format {
namespace {

using Json = nlohmann::json;
using Argument = CapturedLaunch::Argument;
using Buffer = CapturedLaunch::Buffer;

constexpr const char* format_name = "cu2cl-capture";

Json parse_object(std::string_view text) {
    Json value = Json::parse(text, nullptr, false);
    if (!value.is_object()) fail("it is not a JSON object");
    return value;
}

std::string dump(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

const Json& member(const Json& object, const char* key, Json::value_t type) {
    const auto found = object.find(key);
    if (found == object.end() || found->type() != type) fail("'{}' is missing or of the wrong type", key);
    return *found;
}

const Json& list_in(const Json& object, const char* key) { return member(object, key, Json::value_t::array); }
std::string text_in(const Json& object, const char* key) { return member(object, key, Json::value_t::string); }
std::uint64_t count_in(const Json& object, const char* key) {
    return member(object, key, Json::value_t::number_unsigned);
}

/// What is only there for people cannot make a capture unreadable.
std::optional<std::string> remark_in(const Json& object, const std::string& key) {
    const auto found = object.find(key);
    if (found == object.end() || !found->is_string()) return std::nullopt;
    return found->get<std::string>();
}

std::array<unsigned, 3> extents_in(const Json& object, const char* key) {
    const Json& list = list_in(object, key);
    std::array<unsigned, 3> extents{};
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        const std::uint64_t extent =
            list.size() == 3 && list[axis].is_number_unsigned() ? list[axis].get<std::uint64_t>() : 0;
        if (extent == 0 || extent > INT32_MAX) fail("'{}' is not three extents", key);
        extents[axis] = static_cast<unsigned>(extent);
    }
    return extents;
}

Argument parse_argument(const Json& json) {
    const std::string name = remark_in(json, "name").value_or("");
    std::optional<std::vector<std::byte>> bytes = from_hex(text_in(json, "bytes"));
    if (!bytes) fail("the argument {} is not in hexadecimal", name);
    Argument argument{name, remark_in(json, "type").value_or(""), std::move(*bytes)};
    if (const auto value = json.find("value"); value != json.end()) {
        for (const auto& field : value->items()) {
            if (field.value().is_string()) argument.values[field.key()] = field.value();
        }
    }
    return argument;
}

Json json_of(const Argument& argument) {
    Json value;
    if (argument.values.contains("")) {
        value = argument.values.at("");
    } else if (!argument.values.empty()) {
        value = argument.values;
    }
    return {{"name", argument.name}, {"type", argument.type}, {"bytes", to_hex(argument.bytes)}, {"value", value}};
}

Buffer parse_buffer(const Json& json, std::uint64_t free_from) {
    const std::string address = text_in(json, "address");
    Buffer buffer{.address = address.starts_with("0x") ? parse_count(address.substr(2), 16).value_or(0) : 0,
                  .size = count_in(json, "size"),
                  .writable = member(json, "writable", Json::value_t::boolean),
                  .variable = json.contains("variable") ? text_in(json, "variable") : "",
                  .name = remark_in(json, "name"),
                  .before = text_in(json, "before"),
                  .after = text_in(json, "after")};
    if (buffer.address < free_from || buffer.address >> 62 != 0)
        fail("the address {} is malformed or overlaps", address);
    if (buffer.size >> 62 != 0) fail("the size of the buffer at {} is malformed", address);
    return buffer;
}

Json json_of(const Buffer& buffer) {
    Json out{{"address", formatted("{:#x}", buffer.address)},
             {"size", buffer.size},
             {"writable", buffer.writable},
             {"before", buffer.before},
             {"after", buffer.after}};
    if (!buffer.variable.empty()) out["variable"] = buffer.variable;
    if (buffer.name) out["name"] = *buffer.name;
    return out;
}

Json json_of(const CapturedLaunch::Form& form) { return {{"source", form.source}, {"manifest", form.manifest}}; }

Json list_of(const auto& items) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(json_of(item));
    return list;
}

}  // namespace

std::string launch_file(std::uint64_t index) { return formatted("{:06}.json", index); }

CaptureHeading parse_heading(std::string_view text) {
    const Json json = parse_object(text);
    if (text_in(json, "format") != format_name) fail("'format' is not \"{}\"", format_name);
    CaptureHeading heading{count_in(json, "version")};
    if (heading.version == 0) fail("'version' is 0");
    if (heading.version > capture_version) return heading;
    heading.writer = remark_in(json, "writer").value_or("");
    heading.program = remark_in(json, "program").value_or("");
    if (json.contains("end")) heading.end = {count_in(json, "launches"), text_in(json, "end")};
    return heading;
}

std::string heading_text(const CaptureHeading& heading) {
    Json out{{"format", format_name},
             {"version", heading.version},
             {"writer", heading.writer},
             {"program", heading.program}};
    if (heading.end) {
        out["launches"] = heading.end->launches;
        out["end"] = heading.end->reason;
    }
    return dump(out);
}

CapturedLaunch parse_launch(std::string_view text) {
    const Json json = parse_object(text);
    CapturedLaunch launch;
    launch.kernel = text_in(json, "kernel");
    launch.number = count_in(json, "launch");
    launch.frame = count_in(json, "frame");
    const Json& device = member(json, "device", Json::value_t::object);
    launch.device_kind = text_in(device, "kind");
    launch.device_name = text_in(device, "name");
    for (const Json& form : list_in(json, "forms"))
        launch.forms.push_back({text_in(form, "source"), text_in(form, "manifest")});
    if (launch.forms.empty()) fail("'forms' is empty");
    launch.grid = extents_in(json, "grid");
    launch.block = extents_in(json, "block");
    launch.shared_bytes = count_in(json, "shared_bytes");
    for (const Json& argument : list_in(json, "arguments")) launch.arguments.push_back(parse_argument(argument));
    std::uint64_t free_from = 1;
    for (const Json& entry : list_in(json, "buffers")) {
        const Buffer& buffer = launch.buffers.emplace_back(parse_buffer(entry, free_from));
        free_from = buffer.address + buffer.size;
    }
    return launch;
}

std::string launch_text(const CapturedLaunch& launch) {
    return dump({{"kernel", launch.kernel},
                 {"launch", launch.number},
                 {"frame", launch.frame},
                 {"device", {{"kind", launch.device_kind}, {"name", launch.device_name}}},
                 {"forms", list_of(launch.forms)},
                 {"grid", launch.grid},
                 {"block", launch.block},
                 {"shared_bytes", launch.shared_bytes},
                 {"arguments", list_of(launch.arguments)},
                 {"buffers", list_of(launch.buffers)}});
}

}  // namespace cu2cl::format
