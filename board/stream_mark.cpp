#include "board/stream_mark.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace cu2cl::board {

std::optional<StreamMark> StreamMark::of(const format::KernelInfo& kernel, const format::ArgumentInfo& argument) {
    const std::vector<std::string> words = split(argument.stream);
    if (words.empty() || (words[0] != "fills" && words[0] != "visits")) return std::nullopt;
    StreamMark mark{words[0] == "fills", {}};
    for (std::size_t axis = 1; axis < words.size(); ++axis) {
        Bound& bound = mark.bounds.emplace_back();
        for (const std::string& factor : split(words[axis], '*')) {
            const bool is_parameter = factor.starts_with('#');
            const std::optional<std::uint64_t> number = parse_count(factor.substr(is_parameter ? 1 : 0));
            if (!number || (is_parameter && *number >= kernel.parameters.size())) return std::nullopt;
            if (is_parameter) {
                bound.parameters.push_back(*number);
            } else {
                bound.constant *= *number;
            }
        }
    }
    const bool fits_loops = mark.bounds.empty() ? kernel.loop_axes == 1 : mark.bounds.size() == kernel.loop_axes;
    if (!fits_loops || kernel.loop_axes > 2) return std::nullopt;
    return mark;
}

}  // namespace cu2cl::board
