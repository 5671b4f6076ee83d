// The frame loop: it feeds a correlator from files or from the generated scene, and prints the track.
#pragma once

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <optional>

#include "image_files.h"
#include "options.h"
#include "scene.h"

inline constexpr Size standardSize = {640, 480};

template <class Correlator>
class Tracker {
public:
    Tracker(const Options& options, Size size, const Image& target)
        : outputFolder_(options.outputFolder), size_(size), targetSize_(target.size), correlator_(size, target) {
        if (!outputFolder_.empty()) std::filesystem::create_directories(outputFolder_);
    }

    Size size() const { return size_; }

    // The correlation is circular, so a corner that lies left of or above the frame comes back round.
    Point centre(Point corner) const {
        return {(corner.x + targetSize_.width / 2) % size_.width, (corner.y + targetSize_.height / 2) % size_.height};
    }

    Point find(int number, const Image& frame) {
        const Point corner = correlator_.locate(frame, outputFolder_.empty() ? nullptr : &plane_);
        if (!outputFolder_.empty()) {
            char name[32];
            std::snprintf(name, sizeof name, "correlation_%04d.pfm", number);
            writePfm(outputFolder_ / name, plane_);
        }
        return centre(corner);
    }

private:
    std::filesystem::path outputFolder_;
    Size size_;
    Size targetSize_;
    Correlator correlator_;
    Image plane_;
};

template <class Correlator>
bool trackScene(const Options& options) {
    const Size size = options.size.value_or(standardSize);
    if (!size.holds(Scene::smallest)) throw InputError("the generated scene needs at least " + Scene::smallest.text());
    Scene scene(size, options.noise);
    Tracker<Correlator> tracker(options, size, scene.target());
    const int frames = options.frames.value_or(10);
    int hits = 0;
    Image frame;
    for (int number = 0; number < frames; number++) {
        scene.render(number, frame);
        const Point found = tracker.find(number, frame), truth = tracker.centre(scene.corner(number));
        hits += found.x == truth.x && found.y == truth.y;
        std::printf("frame %3d: found (%3d, %3d), true (%3d, %3d)\n", number, found.x, found.y, truth.x, truth.y);
        std::fflush(stdout);
    }
    std::printf("%d of %d frames on the true path\n", hits, frames);
    return hits == frames;
}

inline void requireFit(const std::string& name, Size size, Size transform) {
    if (!transform.holds(size)) {
        throw InputError(name + " is " + size.text() + ", larger than the " + transform.text() +
                         " transform; see --size");
    }
}

inline std::vector<std::filesystem::path> frameFiles(const Options& options) {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& input : options.inputs) {
        if (!std::filesystem::is_directory(input)) {
            files.push_back(input);
            continue;
        }
        for (const std::filesystem::path& file : pgmFilesIn(input)) {
            if (!std::filesystem::equivalent(file, options.target)) files.push_back(file);
        }
    }
    if (files.empty()) throw InputError("there are no frames besides the target");
    return files;
}

template <class Correlator>
void trackFiles(const Options& options) {
    Image target, frame;
    PgmReader(options.target).next(target);
    std::optional<Tracker<Correlator>> tracker;
    int number = 0;
    for (const std::filesystem::path& file : frameFiles(options)) {
        PgmReader reader(file);
        while (reader.next(frame)) {
            if (!tracker) {
                const Size size = options.size.value_or(Size{std::max(standardSize.width, frame.size.width),
                                                             std::max(standardSize.height, frame.size.height)});
                requireFit(options.target.string(), target.size, size);
                tracker.emplace(options, size, target);
            }
            requireFit(reader.name(), frame.size, tracker->size());
            const Point found = tracker->find(number, frame);
            std::printf("frame %3d: found (%3d, %3d)\n", number, found.x, found.y);
            std::fflush(stdout);
            if (++number == options.frames) return;
        }
    }
}

// Exit status: 0 fine; 1 the device failed, or the generated target was lost; 2 bad input.
template <class Correlator>
int track(int argc, char** argv) {
    const auto report = [](const std::exception& error, int status) {
        std::fprintf(stderr, "cufft_kthlaw: %s\n", error.what());
        return status;
    };
    try {
        const Options options = parseOptions(argc, argv);
        if (options.help) {
            std::fputs(usage, stdout);
        } else if (options.inputs.empty()) {
            return trackScene<Correlator>(options) ? 0 : 1;
        } else {
            trackFiles<Correlator>(options);
        }
        return 0;
    } catch (const InputError& error) {
        return report(error, 2);
    } catch (const std::filesystem::filesystem_error& error) {
        return report(error, 2);
    } catch (const std::exception& error) {
        return report(error, 1);
    }
}
