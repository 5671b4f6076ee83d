#include "opencl_ptx.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/text.hpp"

namespace cu2cl::interop {
namespace {

/// OpenCL passes in these the offsets of group ids, those of global ids, and the counts of groups.
constexpr std::array<std::string_view, 9> environment_registers{"0", "0",         "0",         "0",        "0",
                                                                "0", "%nctaid.x", "%nctaid.y", "%nctaid.z"};

class Converter {
public:
    std::string convert(std::string line) {
        if (line.starts_with(".target")) return replace_all(std::move(line), ", texmode_independent", "");
        if (line.starts_with(".address_size")) return line + "\n.extern .shared .align 128 .b8 cu2cl_dynamic_shared[];";
        if (const std::size_t at = line.find(" .ptr "); at != std::string::npos) return pointer_parameter(line, at);
        if (trim(line).starts_with("ld.param.")) return parameter_load(line);
        if (const std::size_t at = line.find("%envreg"); at != std::string::npos) {
            const std::string word = words_in(line.substr(at)).front();
            const auto number = static_cast<std::size_t>(word.back() - '0');
            if (word.size() == sizeof "envreg" && number < environment_registers.size()) {
                line.replace(at, 1 + word.size(), environment_registers.at(number));
            }
        }
        // One load may serve both an argument and a table of the program's, so all constant memory becomes global.
        return replace_all(replace_all(std::move(line), ".const.", ".global."), ".const ", ".global ");
    }

private:
    /// `.param .u64 .ptr .shared .align 16 name,`
    std::string pointer_parameter(const std::string& line, std::size_t qualifiers) {
        if (line.find(" .shared ") != std::string::npos) local_parameters_.insert(words_in(line).back());
        return line.substr(0, qualifiers) + line.substr(line.find_last_of(' ', line.find_last_not_of(" ,")));
    }

    /// `ld.param.u64 %rd1, [name];`
    std::string parameter_load(const std::string& line) const {
        const std::vector<std::string> words = words_in(line);
        if (words.size() != 5 || !local_parameters_.contains(words[4])) return line;
        const std::string type = ".u" + words[2].substr(1) + " ";
        const std::string target = "%" + words[3];
        return line + " { .reg " + type + "%base; mov" + type + "%base, cu2cl_dynamic_shared; add" + type + target +
               ", " + target + ", %base; }";
    }

    std::set<std::string> local_parameters_;
};

}  // namespace

std::string ptx_for_cuda(std::string_view opencl_ptx) {
    Converter converter;
    std::string ptx;
    for (std::string& line : split(opencl_ptx.substr(0, opencl_ptx.find('\0')), '\n')) {
        ptx += converter.convert(std::move(line)) + '\n';
    }
    const bool is_whole = ptx.find(".address_size") != std::string::npos && ptx.find("%envreg") == std::string::npos;
    return is_whole ? ptx : "";
}

}  // namespace cu2cl::interop
