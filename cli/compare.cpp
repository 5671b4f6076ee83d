#include "compare.hpp"

#include <cstdio>

#include "base/formatted.hpp"
#include "base/system/files.hpp"
#include "base/text.hpp"
#include "capture/reader.hpp"
#include "checks/files.hpp"
#include "commands.hpp"
#include "report/folder.hpp"
#include "report/report.hpp"

namespace cu2cl::cli {
namespace {

verify::Findings::Options findings_options(const VerdictOptions& options) {
    // A report that cannot be written should not be found out after a long run.
    if (!options.report.empty()) verify::report_folder(options.report);
    verify::Findings::Options result{options.tolerance, !options.report.empty()};
    if (!options.shape.empty()) result.shape = verify::parse_shape(options.shape);
    return result;
}

int present(const verify::Findings& findings, const VerdictOptions& options) {
    std::string text =
        options.json ? json_text(findings)
                     : printable(formatted("Reference: {}\nPort:      {}\n\n", findings.reference, findings.port)) +
                           summary_text(findings, true);
    if (!options.report.empty()) {
        const std::string page = write_page(findings, options.report);
        if (!options.json) text += formatted("Report: {}\n", page);
    }
    if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) fail("cannot write to standard output");
    return findings.same() ? exit_success : exit_failure;
}

const char* kind_of(const std::string& path) {
    if (!system::exists(path)) fail("{} does not exist", path);
    return verify::is_capture(path) ? "capture" : system::is_folder(path) ? "folder" : "file";
}

}  // namespace

int compare(const CompareOptions& options) {
    const std::string_view kind = kind_of(options.reference);
    if (kind != kind_of(options.port)) {
        fail("{} is a {}, but {} is a {}", options.reference, kind, options.port, kind_of(options.port));
    }
    const verify::Findings::Options settings = findings_options(options.verdict);
    if (kind == "capture")
        return present(verify::compare_captures(options.reference, options.port, settings), options.verdict);

    const verify::RawFormat raw{verify::numpy_type(options.dtype), settings.shape};
    if (!options.dtype.empty() && !raw.type) {
        fail(
            "'{}' is no type; give int8 to int64, uint8 to uint64, float16, float32, float64, complex64 or "
            "complex128, with '>' in front for big-endian",
            options.dtype);
    }
    const auto compare_frames = kind == "folder" ? verify::compare_frame_folders : verify::compare_frame_files;
    return present(compare_frames(options.reference, options.port, raw, settings), options.verdict);
}

int replay(const ReplayOptions& options) {
    return present(verify::replay(options.request, findings_options(options.verdict)), options.verdict);
}

}  // namespace cu2cl::cli
