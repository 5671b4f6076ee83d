// What passes between cu2cl-nvcc and the translator. cu2cl-nvcc describes its commands as a compile database.
//
// For an object, the translator writes the port and two more files: a header, which the host compiler includes first,
// and a summary. The header embeds the kernels. Under -dc it also leaves a record in the object: the command, so that
// the device link can translate the file again beside the others. Kernels that call into other files are embedded only
// then, in the source that the translator writes for that step.
#pragma once

#include <nlohmann/json.hpp>

#include <string_view>

#include "base/errors.hpp"

namespace cu2cl::object_protocol {

inline constexpr const char* header_name = "cu2cl-module.h";
/// JSON: {"host": PLACE, "standard": "17", "inputs": [PATH...]}
inline constexpr const char* summary_name = "cu2cl-summary.json";
inline constexpr const char* link_source_name = "cu2cl-link.cpp";

/// A record is this, JSON and a zero byte, anywhere in an object or archive. Its keys:
///   directory, file, arguments   under -dc, the entry of the compile database
///   inputs                       with those, the checksum of each file that was read
///   module, needs_link           its name, and whether its kernels are still to be embedded
///   linked                       in a device link's object, the modules that it embeds
///   only, kernels                in a hybrid build, the names that matched a kernel, and all kernels
inline constexpr std::string_view record_mark =
    "\x01"
    "cu2cl object record 1\x01";

/// Throws UsageError for a name or a flag that JSON cannot hold.
inline std::string json_text(const nlohmann::json& value) {
    try {
        return value.dump();
    } catch (const nlohmann::json::type_error&) {
        throw UsageError("the name of a file or a folder, or a flag, is not in UTF-8");
    }
}

}  // namespace cu2cl::object_protocol
