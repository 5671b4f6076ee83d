// Collects lines of C, with indentation, comments, and breaks in lines that are too long.
#pragma once

#include <string>

#include "ir/types.hpp"

namespace cu2cl::writers {

class CodeWriter {
public:
    void line(const std::string& code, const std::string& trailing_comment = {});
    /// A line that is never broken, such as a directive.
    void unbroken_line(const std::string& code, const std::string& trailing_comment = {});
    /// Never two in a row, nor one after an opening brace.
    void blank_line();
    void leading(const ir::Trivia& trivia);
    void indent(int levels) { depth_ += levels; }

    const std::string& text() const { return text_; }

private:
    std::string text_;
    int depth_ = 0;
};

}  // namespace cu2cl::writers
