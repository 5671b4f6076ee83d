// What the verify tests share: a scratch folder, and running programs as a user would.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "frames/formats.hpp"

namespace cu2cl::verify::test {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

struct Outcome {
    /// 128 plus the signal, if one ended it.
    int status = 0;
    std::string out;
    std::string err;
    long peak_resident_kib = 0;
};

std::string read_file(const std::string& path);
void write_file(const std::string& path, const std::string& contents);
/// `from` must occur in `text`.
std::string replaced(std::string text, const std::string& from, const std::string& to);
/// The value at a JSON pointer such as "/worst/field", written as JSON.
std::string json_at(const std::string& json, const std::string& pointer);

std::string string_at(const std::string& json, const std::string& pointer);

/// Checks the exit status, and that each of `parts` is somewhere in the output.
void expect(const Outcome& outcome, int status, const Words& parts);

template <class T>
std::string raw_bytes(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <class Action>
std::string error_of(const Action& action) {
    try {
        action();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "no error";
}

/// Runs each test in a fresh folder.
class InScratchFolder : public testing::Test {
protected:
    InScratchFolder();
    ~InScratchFolder() override;

    /// `environment` has NAME=VALUE words. Standard error goes to `error_path`, if one is given.
    static Outcome run(const Words& command, const Words& environment = {}, const std::string& error_path = {});
    static Outcome cu2cl(Words arguments);
    /// Skips the test where the device is absent, but fails it in CI. Check IsSkipped() afterwards.
    static void need_device(const std::string& device);

private:
    std::filesystem::path previous_;
    std::string folder_;
};

}  // namespace cu2cl::verify::test
