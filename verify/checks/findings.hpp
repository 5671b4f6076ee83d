// What a comparison, a replay or a verified run found.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compare/measure.hpp"
#include "compare/picture.hpp"

namespace cu2cl::verify {

struct Output {
    std::string name;
    Measurement result;
};

/// One frame file, or one launch.
struct Check {
    /// The kernel; empty for files.
    std::string kernel{};
    /// The file's name; empty for a launch.
    std::string file{};
    std::uint64_t frame = 0;
    /// Its place among all launches of the program, or of the capture.
    std::uint64_t launch = 0;
    /// The devices, for a launch.
    std::string reference{};
    std::string port{};
    /// A failure other than differing values: a missing frame, a kernel that does not build, a race.
    std::string problem{};
    /// What may explain differing values; dropped if none differ.
    std::vector<std::string> hints{};
    /// The kernel's time on the port's device; 0 if it did not run.
    double seconds = 0;
    /// That the kernel executed there; 0 if the device does not count them.
    std::uint64_t packets = 0;
    std::vector<Output> outputs{};

    bool same() const;
    /// "frame 3 (launch 17)", or the file's name.
    std::string label() const;
    /// Null if it has no outputs.
    const Output* worst_output() const;
};

/// A check that is worth a closer look.
struct Exhibit {
    Check check;
    std::optional<Picture> picture;
};

/// The checks of one kernel, or of all files.
struct Subject {
    std::string kernel;
    std::uint64_t checked = 0;
    std::uint64_t failed = 0;
    /// Of the fastest launch: in the first one, a driver may still be compiling.
    double seconds = 0;
    /// Of all launches together, and how many of those were counted.
    std::uint64_t packets = 0;
    std::uint64_t counted = 0;
    /// Of all outputs together. Its PSNR is the lowest of theirs, and it names no element.
    Measurement total;
    std::optional<Check> first_failure;
    /// The worst first.
    std::vector<Exhibit> exhibits;
    /// Empty unless Findings::Options::keep_checks.
    std::vector<Check> checks;

    /// The mean, rounded.
    std::uint64_t packets_a_launch() const { return counted == 0 ? 0 : (packets + counted / 2) / counted; }
};

class Findings {
public:
    struct Options {
        Tolerance tolerance;
        /// Also gather what only the web page shows.
        bool for_page = false;
        bool keep_checks = true;
        /// How the page should fold buffers of one dimension.
        std::optional<Shape> shape{};
    };

    /// `reference` and `port` name the two sides.
    Findings(std::string reference, std::string port, Options options);

    /// If the check becomes an exhibit, returns that to be given its picture. It is valid until the next call.
    Exhibit* add(const Check& check);
    /// A sentence for the end of the summary; repeats are dropped.
    void note(const std::string& sentence);

    bool same() const { return !first_failure_; }
    bool of_kernels() const { return !subjects_.empty() && !subjects_.front().kernel.empty(); }
    const std::optional<Check>& first_failure() const { return first_failure_; }
    const std::vector<Subject>& subjects() const { return subjects_; }
    const std::vector<std::string>& notes() const { return notes_; }
    const Options& options() const { return options_; }
    const Tolerance& tolerance() const { return options_.tolerance; }
    /// Such as "2 of 12 launches differ".
    std::string headline() const;
    /// All subjects as one, with the worst exhibit of all.
    Subject overall() const;

    std::string reference;
    std::string port;

private:
    Subject& subject_for(const std::string& kernel);

    Options options_;
    std::vector<Subject> subjects_;
    std::optional<Check> first_failure_;
    std::vector<std::string> notes_;
};

}  // namespace cu2cl::verify
