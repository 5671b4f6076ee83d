// What TI's driver, or a 32-bit host, could get wrong. It prints the same with pointers of either width.
#include <climits>
#include <cstdint>
#include <cstdio>
#include <vector>

struct Node {
    char tag;
    Node* next;
    long weight;
    double scale;
    size_t count;
};

struct Window {
    const int* rows[2];
    size_t length;
    bool doubled;
};

struct Gain {
    float value;
};

__device__ int table[4] = {10, 20, 30, 40};
__device__ int* cursor = &table[2];

__global__ void chain(Node* nodes, int count) {
    int i = threadIdx.x;
    nodes[i].next = i + 1 < count ? &nodes[i + 1] : nullptr;
}

__global__ void walk(const Node* first, double* total, size_t* sizes) {
    for (const Node* node = first; node; node = node->next) *total += node->weight * node->scale + node->count;
    sizes[0] = sizeof(Node);
    sizes[1] = sizeof(void*);
    sizes[2] = (uintptr_t)first;
    sizes[3] = ULONG_MAX / 3;
    sizes[4] = ~0UL >> 1;
}

__device__ int larger(int a, int b) { return a > b ? a : b; }

__global__ void combine(Window window, Gain gain, int* out) {
    int (*pick)(int, int) = larger;
    for (size_t i = threadIdx.x; i < window.length; i += blockDim.x) {
        out[i] = pick(window.rows[0][i], window.rows[1][i]) * (window.doubled ? 2 : 1) * gain.value;
    }
}

__global__ void running_sum(const int* in, int* out, int count) {
    for (int i = 0; i < count; i++) out[i] += in[i];
}

__global__ void follow(int** rows, intptr_t address, long back) {
    rows[0][0] = *cursor++;
    rows[1] += 3;
    *(int*)address = rows[1] - rows[0];
    printf("in a kernel: %ld %zu %d\n", back, sizeof(int), *cursor);
}

static void print(const char* what, const int* device, int count) {
    std::vector<int> values(count);
    cudaMemcpy(values.data(), device, count * sizeof(int), cudaMemcpyDefault);
    printf("%s:", what);
    for (int value : values) printf(" %d", value);
    printf("\n");
}

static void managed_list() {
    Node* nodes;
    double* total;
    size_t* sizes;
    cudaMallocManaged(&nodes, 3 * sizeof(Node));
    cudaMallocManaged(&total, sizeof(double));
    cudaMallocHost(&sizes, 5 * sizeof(size_t));
    for (int i = 0; i < 3; i++) nodes[i] = {'n', nullptr, -2L * i, 0.25, size_t(100 + i)};
    *total = 0;
    chain<<<1, 3>>>(nodes, 3);
    walk<<<1, 1>>>(nodes, total, sizes);
    cudaDeviceSynchronize();
    printf("list: %g, linked %d\n", *total, nodes[1].next == &nodes[2]);
    printf("as on the host: %d %d %d %d %d\n", sizes[0] == sizeof(Node), sizes[1] == sizeof(void*),
           sizes[2] == (uintptr_t)nodes, sizes[3] == ULONG_MAX / 3, sizes[4] == ~0UL >> 1);
}

static void fills_in_two_streams() {
    // More than one write of a fill, and no multiple of a word.
    const size_t size = (3 << 20) + 7;
    unsigned char* bytes;
    cudaMalloc(&bytes, size);
    cudaStream_t first, second;
    cudaEvent_t filled;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&filled);
    cudaMemsetAsync(bytes, 1, size, first);
    cudaEventRecord(filled, first);
    cudaStreamWaitEvent(second, filled);
    cudaMemsetAsync(bytes + 1, 5, size - 3, second);
    std::vector<unsigned char> host(size);
    cudaMemcpy(host.data(), bytes, size, cudaMemcpyDeviceToHost);
    size_t sum = 0;
    for (unsigned char byte : host) sum += byte;
    printf("fills: %d %d %d %d, %zu\n", host[0], host[1], host[size - 3], host[size - 2], sum);
}

int main() {
    managed_list();
    fills_in_two_streams();

    const int values[8] = {1, 7, 3, 9, 4, 2, 8, 6};
    int *numbers, *out, **rows;
    cudaMalloc(&numbers, sizeof values);
    cudaMalloc(&out, 4 * sizeof(int));
    cudaMalloc(&rows, 2 * sizeof(int*));
    cudaMemcpy(numbers, values, sizeof values, cudaMemcpyHostToDevice);
    combine<<<1, 2>>>({{numbers, numbers + 4}, 4, true}, {1.5f}, out);
    print("structs", out, 4);
    running_sum<<<1, 1>>>(numbers, numbers + 1, 7);
    print("aliases", numbers, 8);

    int* starts[2] = {out, out - 1};
    cudaMemcpy(rows, starts, sizeof starts, cudaMemcpyHostToDevice);
    follow<<<1, 1>>>(rows, (intptr_t)(out + 1), -5);
    cudaDeviceSynchronize();
    cudaMemcpy(starts, rows, sizeof starts, cudaMemcpyDeviceToHost);
    print("pointers", out, 2);
    printf("moved by %d: %s\n", int(starts[1] - out), cudaGetErrorName(cudaGetLastError()));
}
