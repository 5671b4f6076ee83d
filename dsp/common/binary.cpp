#include "common/binary.hpp"

#include <array>
#include <cstring>
#include <stdexcept>
#include <type_traits>

#include "base/checksum.hpp"
#include "base/system/environment.hpp"

namespace cu2cl::dsp {
namespace {

using Seal = std::array<char, digest_size>;

struct Footer {
    uint64_t executable_bytes;
    Seal seal;
};

Seal seal_of(std::string_view bytes) {
    Seal seal{};
    digest(digest(bytes).append(binary_version())).copy(seal.data(), seal.size());
    return seal;
}

// One description of the format serves both directions.
template <class Archive>
void transfer(Archive& archive, std::vector<KernelInfo>& kernels) {
    archive.length(kernels);
    for (KernelInfo& kernel : kernels) {
        archive.fields(kernel.name, kernel.argument_bytes, kernel.static_local_bytes, kernel.stack_bytes,
                       kernel.has_barrier, kernel.required_group_size);
        archive.length(kernel.arguments);
        for (ArgumentInfo& argument : kernel.arguments) {
            archive.fields(argument.name, argument.type_name, argument.qualifiers, argument.kind, argument.offset,
                           argument.size, argument.local_alignment);
        }
    }
}

struct Writer {
    std::string out;

    void length(const auto& container) { field(static_cast<uint32_t>(container.size())); }
    void fields(const auto&... values) { (field(values), ...); }
    void field(const auto& value) { out.append(reinterpret_cast<const char*>(&value), sizeof value); }
    void field(const std::string& text) {
        length(text);
        out += text;
    }
};

struct Reader {
    std::string_view in;

    void length(auto& container) {
        uint32_t count = 0;
        field(count);
        require(count);
        container.resize(count);
    }
    void fields(auto&... values) { (field(values), ...); }
    void field(auto& value) { take(&value, sizeof value); }
    void field(std::string& text) {
        length(text);
        take(text.data(), text.size());
    }
    void take(void* to, size_t bytes) {
        require(bytes);
        std::memcpy(to, in.data(), bytes);
        in.remove_prefix(bytes);
    }
    void require(size_t bytes) const {
        if (bytes > in.size()) throw std::out_of_range("truncated binary");
    }
};

}  // namespace

bool has_hvx() {
    static const bool is_wanted = system::environment("CU2CL_DSP_HVX") != "0";
    return is_wanted;
}

std::string_view binary_version() { return has_hvx() ? CU2CL_DSP_VERSION : CU2CL_DSP_VERSION "-scalar"; }

std::string serialize(const Binary& binary) {
    Writer writer{binary.executable};
    std::vector<KernelInfo> kernels = binary.kernels;
    transfer(writer, kernels);
    writer.field(Footer{binary.executable.size(), seal_of(writer.out)});
    return writer.out;
}

std::optional<Binary> parse_binary(std::string_view bytes) {
    Footer footer{};
    if (bytes.size() < sizeof footer) return std::nullopt;
    const std::string_view body = bytes.substr(0, bytes.size() - sizeof footer);
    Reader{bytes.substr(body.size())}.field(footer);
    if (footer.seal != seal_of(body)) return std::nullopt;
    try {
        Reader reader{body.substr(footer.executable_bytes)};
        Binary binary{std::string(body.substr(0, footer.executable_bytes)), {}};
        transfer(reader, binary.kernels);
        if (!reader.in.empty()) return std::nullopt;
        return binary;
    } catch (const std::out_of_range&) {
        return std::nullopt;
    }
}

}  // namespace cu2cl::dsp
