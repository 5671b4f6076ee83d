// From the records of runs to an image.
#pragma once

#include "board/specialise.hpp"
#include "format/image.hpp"

namespace cu2cl::board {

/// With `-D NAME` and `-I DIR` as one word each.
std::vector<std::string> options_of(const format::ImageProgram& program);

/// Adds another run.
void add_record(format::Image& image, const format::Image& record);

/// The commonest number of launches of a kernel.
std::uint64_t likely_frames(const format::Image& image);

/// Gives each kernel its fit and its entry, and the image its checksum. Returns the text of image.cl.
std::string make_image(format::Image& image, Wishes wishes);

/// What the image's programs were built with, but for their definitions, which are in its text.
std::string build_options(const format::Image& image);

}  // namespace cu2cl::board
