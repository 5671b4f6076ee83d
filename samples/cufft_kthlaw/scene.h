// A generated scene: a patterned target moves along a known path, among decoys, under noise.
// It is the same on every machine.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "image.h"

class Scene {
public:
    static constexpr Size smallest = {32, 32};

    // `noise` is the most that a pixel is off, in 255ths of white.
    Scene(Size size, int noise) : noise_(noise) {
        side_ = std::max(16, std::min(size.width, size.height) / 10);
        target_ = pattern();
        backdrop_.resize(size);
        for (int y = 0; y < size.height; y++) {
            for (int x = 0; x < size.width; x++)
                backdrop_.at(x, y) = level(90 + 40 * x / size.width + 30 * y / size.height);
        }
        for (int decoy = 0; decoy < 6; decoy++) {
            const Point corner = {random(size.width - side_), random(size.height - side_)};
            draw(pattern(), corner, backdrop_);
        }
    }

    const Image& target() const { return target_; }

    // Where the target's top left corner is.
    Point corner(int frame) const {
        const auto swing = [&](int room, double speed, double phase) {
            return static_cast<int>(std::lround(room * (0.5 + 0.45 * std::sin(speed * frame + phase))));
        };
        return {swing(backdrop_.size.width - side_, 0.11, -1.2), swing(backdrop_.size.height - side_, 0.19, 0.4)};
    }

    void render(int frame, Image& image) {
        image = backdrop_;
        draw(target_, corner(frame), image);
        for (float& pixel : image.pixels)
            pixel = std::clamp(pixel + level(random(2 * noise_ + 1) - noise_), 0.0f, 1.0f);
    }

private:
    static float level(int steps) { return static_cast<float>(steps) / 255; }

    int random(int limit) {
        seed_ = seed_ * 6364136223846793005u + 1442695040888963407u;
        return static_cast<int>((seed_ >> 32) * limit >> 32);
    }

    Image pattern() {
        Image image;
        image.resize({side_, side_});
        for (int y = 0; y < side_; y++) {
            for (int x = 0; x < side_; x++) {
                const bool newCell = x % 2 == 0 && y % 2 == 0;
                image.at(x, y) = newCell ? level(40 + random(176)) : image.at(x - x % 2, y - y % 2);
            }
        }
        return image;
    }

    static void draw(const Image& picture, Point corner, Image& canvas) {
        for (int y = 0; y < picture.size.height; y++) {
            for (int x = 0; x < picture.size.width; x++) canvas.at(corner.x + x, corner.y + y) = picture.at(x, y);
        }
    }

    int noise_;
    int side_ = 0;
    std::uint64_t seed_ = 1;
    Image target_;
    Image backdrop_;
};
