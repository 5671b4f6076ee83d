#include "emit/host_api.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "support/text.hpp"

namespace cu2cl::emit {

/// The runtime's public headers, which the build joins into one string.
extern const char* const runtime_headers;

namespace {

struct Prefix {
    std::string_view cuda;
    std::string_view ported;
};

constexpr std::array<Prefix, 4> prefixes{{
    {"cufft", "cu2clfft"},
    {"cuda", "cu2cl"},
    {"CUFFT_", "CU2CLFFT_"},
    {"make_cuda", "make_cu2cl"},
}};

const std::string& declarations() {
    static const std::string code = [] {
        std::string out;
        for (const std::string& line : split(runtime_headers, '\n')) out += line.substr(0, line.find("//")) + "\n";
        for (std::size_t at = out.find("/*"); at != std::string::npos; at = out.find("/*", at)) {
            out.erase(at, out.find("*/", at) + 2 - at);
        }
        return out;
    }();
    return code;
}

bool is_declared(const std::string& name) {
    static const std::set<std::string> names = [] {
        const std::vector<std::string> words = words_in(declarations());
        return std::set(words.begin(), words.end());
    }();
    return names.contains(name);
}

bool is_vector_name(std::string_view name) {
    if (name.ends_with("4_16a") || name.ends_with("4_32a")) name.remove_suffix(4);
    if (name.size() < 2 || name.back() < '1' || name.back() > '4') return false;
    name.remove_suffix(1);
    static const std::vector<std::string> scalars =
        split("char uchar short ushort int uint long ulong longlong ulonglong float double");
    return std::ranges::count(scalars, name) > 0;
}

}  // namespace

std::optional<std::string> ported_name(const std::string& cuda_name) {
    if (cuda_name == "__CUDACC__" || cuda_name == "__NVCC__") return "__CU2CL__";
    // What cudaStream_t and cudaEvent_t point to.
    if (cuda_name == "CUstream_st") return "cu2clStream_st";
    if (cuda_name == "CUevent_st") return "cu2clEvent_st";
    for (const Prefix& prefix : prefixes) {
        if (!cuda_name.starts_with(prefix.cuda) || cuda_name.size() == prefix.cuda.size()) continue;
        std::string name = std::string(prefix.ported) + cuda_name.substr(prefix.cuda.size());
        if (is_declared(name)) return name;
    }
    return {};
}

bool is_covered(const std::string& cuda_name) {
    if (ported_name(cuda_name) || is_declared(cuda_name) || is_vector_name(cuda_name)) return true;
    // The headers make these with macros, as they do the vector types.
    if (cuda_name.starts_with("make_")) return is_covered(cuda_name.substr(5));
    return cuda_name.ends_with('f') && is_declared(cuda_name.substr(0, cuda_name.size() - 1));
}

std::string with_ported_names(const std::string& code) {
    std::string out;
    for (std::size_t at = 0; at < code.size();) {
        std::size_t end = at;
        while (end < code.size() && is_word_character(code[end])) ++end;
        const std::string word = code.substr(at, std::max(end, at + 1) - at);
        out += ported_name(word).value_or(word);
        at += word.size();
    }
    return out;
}

std::string ported_header(const std::string& cuda_header) {
    if (cuda_header.starts_with("cufft")) return "<cu2cl/fft.h>";
    return cuda_header == "cuComplex.h" ? "<cu2cl/complex.h>" : "<cu2cl/port.hpp>";
}

std::string host_coverage_section() {
    std::set<std::string> runtime;
    std::set<std::string> fft;
    for (const std::string& word : words_in(declarations())) {
        if (!word.starts_with("cu2cl") || declarations().find(" " + word + "(") == std::string::npos) continue;
        const bool is_fft = word.starts_with("cu2clfft");
        if (is_fft || std::isupper(word[5]) != 0)
            (is_fft ? fft : runtime).insert((is_fft ? "`cu" : "`cuda") + word.substr(5) + "`");
    }
    return "\n### CUDA runtime\n\n" + join({runtime.begin(), runtime.end()}, " ") + "\n\n### cuFFT\n\n" +
           join({fft.begin(), fft.end()}, " ") + "\n";
}

}  // namespace cu2cl::emit
