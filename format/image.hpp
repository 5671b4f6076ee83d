// What `cu2cl board` knows of one FPGA image: image.json. A recording run writes the same, without the fit.
// docs/board.md describes the folder.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "format/manifest.hpp"

namespace cu2cl::format {

inline constexpr const char* image_description = "image.json";
inline constexpr const char* image_source = "image.cl";

/// What `cu2cl board` sets for the run that it records: the folder in which each process leaves a file, the translator
/// that adds counters, and whether to keep kernels apart.
inline constexpr const char* record_folder_variable = "CU2CL_INTERNAL_RECORD";
inline constexpr const char* record_translator_variable = "CU2CL_INTERNAL_COUNTER";
inline constexpr const char* record_unfused_variable = "CU2CL_INTERNAL_UNFUSED";

/// An OpenCL program that the runtime has built for the FPGA.
struct ImageProgram {
    /// A checksum of its source and definitions, by which the runtime finds it again.
    std::string id;
    /// For messages.
    std::string label;
    std::string source;
    std::string options;
    /// Empty unless it is a form of a module.
    std::string manifest;
    /// Whether the host asks for its kernels by their own names, so that the image cannot give them others.
    bool keeps_names = false;
    /// Whether the application launches its kernels itself, unseen.
    bool is_foreign = false;
    /// Of fused kernels: which, in their order, each as the id of its program, a colon and its name.
    std::vector<std::string> stages;
};

/// A buffer that one of the fused kernels hands to the next.
struct LinkUse {
    /// What storing it has cost.
    std::uint64_t bytes = 0;
    /// Whether anything else has read it afterwards.
    bool is_needed = false;
};

/// What the launches of a kernel had. The keys are positions in KernelInfo::arguments.
struct SeenLaunches {
    std::set<std::array<unsigned, 3>> blocks;
    std::size_t shared_bytes = 0;
    /// The bytes of scalar arguments in hexadecimal; at most two of each.
    std::map<std::size_t, std::set<std::string>> values;
    std::map<std::size_t, LinkUse> links;
};

/// The launches that the image's copy of a kernel takes.
struct ImageFit {
    /// Zero along an axis that is free.
    std::array<unsigned, 3> block{};
    /// Zeros for no limit. The bytes are those of dynamic shared memory, with ArgumentInfo::size.
    std::size_t threads = 0;
    std::size_t shared_bytes = 0;
    /// The arguments that it no longer has, and their bytes in hexadecimal.
    std::map<std::size_t, std::string> constants;
    /// The links that it does not store; true if a later read is to be an error.
    std::map<std::size_t, bool> streams;
};

struct ImageKernel {
    /// ImageProgram::id.
    std::string program;
    /// Its __kernel there, and in the image. Equal kernels of two programs share the latter.
    std::string name;
    std::string entry;
    /// Zero for one that the runtime does not launch itself.
    std::uint64_t launches = 0;
    /// In global memory, by all launches together; unknown unless `is_counted`.
    bool is_counted = false;
    std::uint64_t bytes_read = 0;
    std::uint64_t bytes_written = 0;
    SeenLaunches seen;
    ImageFit fit;

    // Not stored: parse_image() takes them from the program.
    std::string origin;
    std::optional<KernelInfo> info;
};

struct Image {
    /// In the recorded runs. Unless the user has stated it, it is the commonest number of launches of a kernel.
    std::uint64_t frames = 1;
    bool has_stated_frames = false;
    /// The checksums of image.cl and of the emulator's binary.
    std::string checksum;
    std::string binary_checksum;
    std::vector<ImageProgram> programs;
    std::vector<ImageKernel> kernels;

    /// Both return null if there is none.
    const ImageProgram* find_program(std::string_view id) const;
    const ImageKernel* find_kernel(std::string_view program, std::string_view name) const;

    /// The names hold the checksum, so that a binary of an earlier image is never loaded.
    std::string board_binary() const { return "image-" + checksum + ".aocx"; }
    std::string emulator_binary() const { return "image-" + checksum + ".fpga-emu.bin"; }
};

/// Of a number, as a manifest names its type; 0 for any other type.
std::size_t scalar_size(std::string_view type);

/// Throws UsageError for a damaged file or a newer format.
Image parse_image(std::string_view json);
std::string image_text(const Image& image);

}  // namespace cu2cl::format
