// Grey images, with 0 for black and 1 for white.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

// A fault in what the user gave, as opposed to one of the device.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Point {
    int x, y;
};

struct Size {
    static constexpr int largestSide = 16384;
    int width, height;

    int area() const { return width * height; }
    bool holds(Size other) const { return other.width <= width && other.height <= height; }
    std::string text() const { return std::to_string(width) + "x" + std::to_string(height); }
};

struct Image {
    Size size = {0, 0};
    std::vector<float> pixels;

    void resize(Size newSize) {
        size = newSize;
        pixels.resize(size.area());
    }
    float& at(int x, int y) { return pixels[y * size.width + x]; }
    float at(int x, int y) const { return pixels[y * size.width + x]; }
};

// The mean of the outermost pixels. With it taken away, padding with zeros adds the faintest possible edge.
inline float borderLevel(const Image& image) {
    const int width = image.size.width, height = image.size.height;
    double sum = 0;
    for (int x = 0; x < width; x++) sum += image.at(x, 0) + image.at(x, height - 1);
    for (int y = 0; y < height; y++) sum += image.at(0, y) + image.at(width - 1, y);
    return static_cast<float>(sum / (2 * (width + height)));
}
