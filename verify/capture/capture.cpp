// The reader and the writer share this file, so that each key is spelt in one place.
#include "capture/capture.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "capture/views.hpp"
#include "frames/formats.hpp"
#include "support/text.hpp"

namespace cu2cl::verify {
namespace {

using nlohmann::json;

constexpr const char* heading_file = "capture.json";
constexpr const char* format_name = "cu2cl-capture";
constexpr const char* normal_end = "the program ended";

std::string launch_file(std::uint64_t index) { return formatted("{:06}.json", index); }

std::string dump(const json& value) { return value.dump(2, ' ', false, json::error_handler_t::replace) + "\n"; }

// Writing

void write_heading(const Folder& root, json heading) {
    heading.update({{"format", format_name},
                    {"version", capture_version},
                    {"writer", "cu2cl " CU2CL_VERSION},
                    {"program", program_name()}});
    root.write(heading_file, {bytes_of(dump(heading))});
}

Folder empty_folder(const std::string& path) {
    Folder folder = Folder::create(path);
    if (!folder.names().empty()) fail("{} is not empty; remove it, or capture to another folder", path);
    return folder;
}

/// The files that one launch adds to a capture.
class NewFiles {
public:
    explicit NewFiles(std::set<std::string>& stored) : stored_(stored) {}

    /// The name is `prefix`, the hash of `contents`, and `suffix`.
    std::string add(const Folder& folder, const std::string& prefix, const char* suffix, const std::string& header,
                    const Storage& contents) {
        const std::string name = prefix + content_hash(contents) + suffix;
        if (!stored_.contains(name)) files_.try_emplace(name, &folder, header, contents);
        return name;
    }

    std::uint64_t bytes() const {
        std::uint64_t total = 0;
        for (const auto& [name, file] : files_) total += std::get<1>(file).size() + std::get<2>(file).size();
        return total;
    }

    void write() {
        std::vector<std::byte> scratch;
        for (const auto& [name, file] : files_) {
            const auto& [folder, header, contents] = file;
            folder->write(name, {bytes_of(header), contents.view(0, contents.size(), scratch)});
            stored_.insert(name);
        }
    }

private:
    std::set<std::string>& stored_;
    std::map<std::string, std::tuple<const Folder*, std::string, Storage>> files_;
};

json forms_json(const runtime::Program& program, const Folder& folder, NewFiles& files) {
    json forms = json::array();
    for (const runtime::Form& form : program.forms()) {
        const std::string& source = form.manifest.source;
        const std::string file = source.substr(source.rfind('/') + 1);
        std::string prefix =
            (file.substr(0, std::min<std::size_t>(file.rfind('.'), 100)) + "." + form.manifest.target) + ".";
        std::replace_if(prefix.begin(), prefix.end(), [](char c) { return c <= ' ' || c == '/'; }, '_');
        if (prefix.starts_with('.')) prefix.insert(0, "module");
        forms.push_back({{"source", files.add(folder, prefix, ".cl", "", Storage(bytes_of(form.source)))},
                         {"manifest", files.add(folder, prefix, ".json", "", Storage(bytes_of(form.manifest_text)))}});
    }
    return forms;
}

json arguments_json(const LaunchRecord& launch) {
    json arguments = json::array();
    for (std::size_t i = 0; i < launch.parameters.size(); ++i) {
        const runtime::ParameterInfo& parameter = launch.kernel->parameters[i];
        const runtime::Bytes& bytes = launch.parameters[i];
        std::string hex;
        for (const std::byte byte : bytes) hex += formatted("{:02x}", static_cast<unsigned>(byte));
        const Layout layout = layout_of(*launch.manifest, parameter.type);
        json value;
        for (const Field& field : layout.fields) {
            for (std::size_t at = 0; layout.size == bytes.size() && at < field.values(); ++at) {
                const std::string name = field.value_name(at);
                const std::string text = text_of(field.type, &bytes[field.offset + at * info(field.type).size]);
                if (!value.is_string()) (name.empty() && value.is_null() ? value : value[name]) = text;
            }
        }
        arguments.push_back({{"name", parameter.name}, {"type", parameter.type}, {"bytes", hex}, {"value", value}});
    }
    return arguments;
}

json buffers_json(const LaunchRecord& launch, const Folder& folder, NewFiles& files) {
    const std::vector<View> views = views_of(launch);
    auto view = views.begin();
    json buffers = json::array();
    for (const Buffer& buffer : launch.buffers) {
        json entry{{"address", formatted("{:#x}", buffer.address)},
                   {"size", buffer.before.size()},
                   {"writable", buffer.writable}};
        if (!buffer.variable.empty()) entry["variable"] = buffer.variable;
        // Arguments of several types in one allocation leave it as bytes.
        std::optional<Layout> layout;
        for (; view != views.end() && view->buffer == buffers.size(); ++view) {
            if (!layout) entry["name"] = view->name;
            layout = !layout || *layout == view->layout ? view->layout : Layout::of(Scalar::u8);
        }
        const std::string header = npy_header(layout.value_or(Layout::of(Scalar::u8)), buffer.before.size());
        entry["before"] = files.add(folder, "", ".npy", header, buffer.before);
        entry["after"] = files.add(folder, "", ".npy", header, buffer.after);
        buffers.push_back(std::move(entry));
    }
    return buffers;
}

// Reading

json read_object(const Folder& folder, const std::string& name) {
    json value = json::parse(folder.file(name).whole_text(), nullptr, false);
    if (!value.is_object()) fail("{}/{} is not a JSON object", folder.path(), name);
    return value;
}

const json& member(const json& object, const char* key, json::value_t type) {
    const auto found = object.find(key);
    if (found == object.end() || found->type() != type) fail("'{}' is missing or of the wrong type", key);
    return *found;
}

const json& list_in(const json& object, const char* key) { return member(object, key, json::value_t::array); }
std::string text_in(const json& object, const char* key) { return member(object, key, json::value_t::string); }
std::uint64_t count_in(const json& object, const char* key) {
    return member(object, key, json::value_t::number_unsigned);
}

std::array<unsigned, 3> extents_in(const json& object, const char* key) {
    const json& list = list_in(object, key);
    std::array<unsigned, 3> extents{};
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
        const std::uint64_t extent =
            list.size() == 3 && list[axis].is_number_unsigned() ? list[axis].get<std::uint64_t>() : 0;
        if (extent == 0 || extent > INT32_MAX) fail("'{}' is not three extents", key);
        extents[axis] = static_cast<unsigned>(extent);
    }
    return extents;
}

std::vector<runtime::Bytes> read_parameters(const json& arguments, const runtime::KernelInfo& kernel) {
    if (arguments.size() != kernel.parameters.size())
        fail("{} takes {}", kernel.name, counted(kernel.parameters.size(), "argument"));
    std::vector<runtime::Bytes> parameters;
    for (const runtime::ParameterInfo& parameter : kernel.parameters) {
        const std::string hex = text_in(arguments[parameters.size()], "bytes");
        runtime::Bytes& bytes = parameters.emplace_back();
        for (std::size_t at = 0; at + 1 < hex.size(); at += 2) {
            const std::optional<std::uint64_t> byte = parse_count(std::string_view(hex).substr(at, 2), 16);
            if (byte) bytes.push_back(static_cast<std::byte>(*byte));
        }
        if (bytes.size() != parameter.size || hex.size() != 2 * bytes.size()) {
            fail("the argument {} is not {} in hexadecimal", parameter.name, counted(parameter.size, "byte"));
        }
    }
    return parameters;
}

std::vector<Buffer> read_buffers(const json& list, StoreReader& store) {
    std::vector<Buffer> buffers;
    std::uint64_t free_from = 1;
    for (const json& entry : list) {
        const std::string address = text_in(entry, "address");
        const std::uint64_t size = count_in(entry, "size");
        Buffer buffer{address.starts_with("0x") ? parse_count(address.substr(2), 16).value_or(0) : 0,
                      entry.contains("variable") ? text_in(entry, "variable") : "",
                      member(entry, "writable", json::value_t::boolean), store.array(text_in(entry, "before")),
                      store.array(text_in(entry, "after"))};
        if (buffer.before.size() != size || buffer.after.size() != size) {
            fail("the files of the buffer at {} do not have its size, {}", address, counted(size, "byte"));
        }
        if (buffer.address < free_from || buffer.address >> 62 != 0)
            fail("the address {} is malformed or overlaps", address);
        free_from = buffer.address + size;
        buffers.push_back(std::move(buffer));
    }
    return buffers;
}

template <class Action>
auto reading(const std::string& capture, const std::string& file, const Action& action) {
    try {
        return action();
    } catch (const std::runtime_error& error) {
        fail("the capture {} is damaged, in {}: {}", capture, file, printable(error.what()));
    }
}

}  // namespace

bool is_capture(const std::string& path) {
    if (!is_folder(path)) return false;
    const Folder folder = Folder::open(path);
    return folder.contains(heading_file) || (folder.contains("launches") && folder.contains("buffers"));
}

CaptureWriter::CaptureWriter(const std::string& path, std::uint64_t byte_limit)
    : root_(empty_folder(path)),
      launch_folder_(root_.create_child("launches")),
      buffer_folder_(root_.create_child("buffers")),
      kernel_folder_(root_.create_child("kernels")),
      byte_limit_(byte_limit) {
    write_heading(root_, json::object());
}

bool CaptureWriter::add(const LaunchRecord& launch) {
    NewFiles files(stored_);
    const std::string text = dump({{"kernel", launch.kernel->name},
                                   {"launch", launch.number},
                                   {"frame", launch.frame},
                                   {"device", {{"kind", launch.device.kind}, {"name", launch.device.name}}},
                                   {"forms", forms_json(*launch.program, kernel_folder_, files)},
                                   {"grid", launch.geometry.grid},
                                   {"block", launch.geometry.block},
                                   {"shared_bytes", launch.geometry.shared_bytes},
                                   {"arguments", arguments_json(launch)},
                                   {"buffers", buffers_json(launch, buffer_folder_, files)}});
    const std::uint64_t added = files.bytes() + text.size();
    if (added > byte_limit_ - bytes_) return false;
    // The launch's own file comes last, so that whatever it names exists.
    files.write();
    launch_folder_.write(launch_file(launches_), {bytes_of(text)});
    ++launches_;
    bytes_ += added;
    return true;
}

void CaptureWriter::finish(const std::string& reason) {
    write_heading(root_, {{"launches", launches_}, {"end", reason.empty() ? normal_end : reason}});
}

CaptureReader::CaptureReader(const std::string& path) : root_(Folder::open(path)) {
    if (!root_.contains(heading_file)) fail("{} is not a capture: it has no {}", path, heading_file);
    json heading;
    const std::uint64_t version = reading(path, heading_file, [&] {
        heading = read_object(root_, heading_file);
        if (text_in(heading, "format") != format_name) fail("'format' is not \"{}\"", format_name);
        if (count_in(heading, "version") == 0) fail("'version' is 0");
        return count_in(heading, "version");
    });
    if (version > capture_version) {
        fail("the capture {} has format version {}, but this cu2cl reads up to version {}; use a newer cu2cl", path,
             version, capture_version);
    }
    const std::uint64_t promised = reading(path, heading_file, [&]() -> std::uint64_t {
        const bool finished = heading.contains("end");
        const std::string end = finished ? text_in(heading, "end") : "its program was killed, or is still running";
        if (end != normal_end)
            early_end_ = formatted("The capture {} ends early: {}. Its launches are whole.", path, end);
        return finished ? count_in(heading, "launches") : 0;
    });
    reading(path, "its folders", [&] {
        const Folder launches = root_.child("launches");
        for (const std::string& name : launches.names()) {
            if (name.ends_with(".json") && parse_count(name.substr(0, name.size() - 5))) ++size_;
        }
        for (std::uint64_t index = 0; index < std::max<std::uint64_t>(size_, promised); ++index) {
            if (!launches.contains(launch_file(index))) fail("launches/{} is missing", launch_file(index));
        }
        buffers_.emplace(root_.child("buffers"));
        kernels_.emplace(root_.child("kernels"));
    });
}

CaptureReader::Heading CaptureReader::heading(std::size_t index) {
    return reading(path(), "launches/" + launch_file(index), [&] {
        const json entry = read_object(root_.child("launches"), launch_file(index));
        return Heading{text_in(entry, "kernel"), count_in(entry, "frame")};
    });
}

LaunchRecord CaptureReader::launch(std::size_t index) {
    return reading(path(), "launches/" + launch_file(index), [&] {
        const json entry = read_object(root_.child("launches"), launch_file(index));
        std::vector<std::string> files;
        for (const json& form : list_in(entry, "forms"))
            files.insert(files.end(), {text_in(form, "source"), text_in(form, "manifest")});
        LaunchRecord launch;
        launch.number = count_in(entry, "launch");
        launch.frame = count_in(entry, "frame");
        launch.program = program_of(files);
        const std::string kernel = text_in(entry, "kernel");
        for (const runtime::Form& form : launch.program->forms()) {
            if (launch.kernel != nullptr) break;
            launch.manifest = &form.manifest;
            launch.kernel = form.manifest.find_kernel(kernel);
        }
        if (launch.kernel == nullptr || kernel.empty()) fail("its module has no kernel '{}'", kernel);
        launch.geometry = {extents_in(entry, "grid"), extents_in(entry, "block"), count_in(entry, "shared_bytes")};
        launch.parameters = read_parameters(list_in(entry, "arguments"), *launch.kernel);
        launch.buffers = read_buffers(list_in(entry, "buffers"), *buffers_);
        const json& device = member(entry, "device", json::value_t::object);
        launch.device = {text_in(device, "kind"), text_in(device, "name")};
        return launch;
    });
}

std::shared_ptr<runtime::Program> CaptureReader::program_of(const std::vector<std::string>& files) {
    if (files.empty()) fail("'forms' is empty");
    std::shared_ptr<runtime::Program>& program = programs_[files];
    if (program) return program;
    std::vector<runtime::Form> forms;
    for (std::size_t i = 0; i < files.size(); i += 2) {
        const runtime::Manifest& manifest =
            forms.emplace_back(kernels_->text(files[i]), kernels_->text(files[i + 1])).manifest;
        // The runtime names the files of CU2CL_EXPORT and CU2CL_BINARIES after these.
        if (manifest.target.find('/') != std::string::npos ||
            (manifest.target + manifest.source).find('\0') != std::string::npos) {
            fail("the target or the source that {} names is not a plain name", files[i + 1]);
        }
    }
    return program = std::make_shared<runtime::Program>(std::move(forms));
}

}  // namespace cu2cl::verify
