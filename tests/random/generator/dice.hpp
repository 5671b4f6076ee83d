#pragma once
#include <random>
#include <string>
#include <vector>

namespace random_kernels {

using Words = std::vector<std::string>;

/// Choices that depend on the seed alone, with any C++ library.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    unsigned below(std::size_t limit) { return engine_() % limit; }
    bool one_in(unsigned count) { return below(count) == 0; }
    std::string pick(const Words& words) { return words[below(words.size())]; }
    unsigned pick_number(const std::vector<unsigned>& numbers) { return numbers[below(numbers.size())]; }

    /// The form, with `part(c)` in place of each `mark` and the character c after it.
    template <class Part>
    static std::string fill(const std::string& form, char mark, Part part) {
        std::string out;
        for (std::size_t at = 0; at < form.size(); ++at) {
            if (form[at] == mark)
                out += part(form[++at]);
            else
                out += form[at];
        }
        return out;
    }

private:
    std::mt19937 engine_;
};

}  // namespace random_kernels
