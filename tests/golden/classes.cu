// A particle step, written with templates, classes and a lambda.
#include <cuda_runtime.h>

constexpr int BLOCK = 128;

template <class T>
struct Vec2 {
    T x, y;

    __device__ Vec2(T x, T y) : x(x), y(y) {}
    __device__ Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
    __device__ Vec2 operator*(T scale) const { return {x * scale, y * scale}; }
    __device__ T dot(const Vec2& other) const { return x * other.x + y * other.y; }
};

template <class T>
class Particle {
public:
    // Semi-implicit Euler: the velocity goes first.
    __device__ void advance(Vec2<T> force, T dt) {
        velocity = velocity + force * dt;
        position = position + velocity * dt;
    }
    __device__ T energy() const { return T(0.5) * velocity.dot(velocity); }

private:
    Vec2<T> position, velocity;
};

// Adds to a total when it goes out of scope.
template <class T>
class Tally {
public:
    __device__ explicit Tally(T* total) : total(total) {}
    __device__ ~Tally() { atomicAdd(total, sum); }
    __device__ void add(T value) { sum += value; }

private:
    T* total;
    T sum = 0;
};

template <class T, int Steps>
__global__ void step(Particle<T>* particles, int n, Vec2<T> gravity, T dt, T* energy) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= n) return;

    Tally<T> tally(energy);
    Particle<T>& particle = particles[i];
    auto damped = [=](T factor) { return gravity * factor; };
    for (int s = 0; s < Steps; s++) {
        particle.advance(damped(T(0.9)), dt / Steps);
        if constexpr (Steps > 1) tally.add(particle.energy() / Steps);
    }
}

template __global__ void step<float, 4>(Particle<float>*, int, Vec2<float>, float, float*);
