// Virtual functions of objects in private, shared and global memory, which one kernel makes and another uses.
#include <new>

#include "../core/support.h"

__device__ int endings;

struct Shape {
    int made_as;
    __device__ Shape() { made_as = sides(); }
    __device__ virtual ~Shape() { atomicAdd(&endings, 1000 * sides()); }
    __device__ virtual int area() const = 0;
    __device__ virtual int sides() const { return 1; }
    __device__ virtual Shape *itself() { return this; }
    __device__ virtual int operator()(int &calls) { return ++calls; }
};

struct Square : Shape {
    int side;
    __device__ Square(int length) : side(length) {}
    __device__ ~Square() override { atomicAdd(&endings, side); }
    __device__ int area() const override { return side * side; }
    __device__ int sides() const override { return 4; }
};

struct Named {
    char letter = 'n';
    __host__ __device__ virtual ~Named() {}
    __host__ __device__ virtual int name() const { return letter; }
    __device__ virtual Named *named() { return this; }
};

struct Tile final : Named, Square {
    const int *weight;
    __device__ Tile(int length, const int *w) : Square(length), weight(w) {}
    __device__ int area() const override { return Square::area() * *weight; }
    __host__ __device__ int name() const override { return letter + side; }
    __device__ Tile *itself() override { return this; }
    __device__ int operator()(int &calls) override { return calls += 10; }
};

template <int N> struct Polygon : Shape {
    __device__ int area() const override { return 7 * N; }
    __device__ int sides() const override { return N; }
};

// It calls the function that it overrides.
struct Pair : Shape {
    Shape *parts[2];
    __device__ Pair(Shape *a, Shape *b) : parts{a, b} {}
    __device__ int area() const override { return parts[0]->area() + 2 * parts[1]->area(); }
};

struct Scale {
    __host__ __device__ constexpr Scale() {}
    __device__ virtual int of(int x) const { return x; }
};
struct Twice : Scale {
    __host__ __device__ constexpr Twice() {}
    __device__ int of(int x) const override { return 2 * x; }
};

__device__ int describe(const Shape &shape) { return 100 * shape.area() + 10 * shape.sides() + shape.made_as; }
__device__ int scaled(const Scale &scale, int x) { return scale.of(x); }

__global__ void make(Shape **shapes, const int *weight, int *out) {
    shapes[0] = new Square(3);
    shapes[1] = new Tile(2, weight);
    shapes[2] = new Polygon<5>;
    shapes[3] = new Pair(shapes[0], shapes[1]);
    shapes[4] = new Pair(shapes[3], shapes[2]);

    int heavy = 9;
    Tile tile(5, &heavy);
    Square copy = tile;
    const Named &named = tile;
    __shared__ __align__(16) char room[sizeof(Square)];
    Shape *placed = new (room) Square(6);
    out[0] = describe(tile);
    out[1] = describe(copy);
    out[2] = named.name() + Named().name();
    out[3] = describe(*placed);
    out[4] = describe(Polygon<3>());
    constexpr Twice twice;
    out[5] = scaled(twice, 4) + scaled(Scale(), 100);
    placed->~Shape();
}

__global__ void use(Shape **shapes, int *out) {
    Shape *shape = shapes[threadIdx.x];
    int calls = 0;
    (*shape)(calls);
    out[2 * threadIdx.x] = describe(*shape->itself());
    out[2 * threadIdx.x + 1] = calls + 100 * (shape->itself() == shape);
    __syncthreads();
    delete shape;
}

int main() {
    Shape **shapes = device_zeros<Shape *>(5);
    int *out = device_zeros<int>(10), ended;
    make<<<1, 1>>>(shapes, upload(std::vector<int>{11}), out);
    list("own objects", out, 6);
    cudaMemcpyFromSymbol(&ended, endings, sizeof ended);
    printf("endings: %d\n", ended);
    use<<<1, 5>>>(shapes, out);
    list("stored objects", out, 10);
    cudaMemcpyFromSymbol(&ended, endings, sizeof ended);
    printf("endings: %d, on the host: %d\n", ended, Named().name());
    return finish();
}
