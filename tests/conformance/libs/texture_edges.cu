// Textures of every kind of memory, format and address mode, at arbitrary coordinates; surfaces; copies of arrays.
#include "../core/support.h"

enum Shape { line, plane, volume, lines, planes, gathered, indexed };
struct Job { cudaTextureObject_t texture; Shape shape; };
const int samples = 256;

__global__ void sample(Job job, const float4 *at, float4 *out) {
    float4 p = at[threadIdx.x], &result = out[threadIdx.x];
    int layer = threadIdx.x % 5 - 1;
    if (job.shape == line) result = tex1D<float4>(job.texture, p.x);
    if (job.shape == plane) tex2D(&result, job.texture, p.x, p.y);
    if (job.shape == volume) result = tex3D<float4>(job.texture, p.x, p.y, p.z);
    if (job.shape == lines) result = tex1DLayered<float4>(job.texture, p.x, layer);
    if (job.shape == planes) result = tex2DLayered<float4>(job.texture, p.x, p.y, layer);
    if (job.shape == gathered) result = tex2Dgather<float4>(job.texture, p.x, p.y, 1);
    if (job.shape == indexed) result = tex1Dfetch<float4>(job.texture, (int)threadIdx.x - 3);
}

// The objects are in device memory here.
__global__ void integers(const cudaTextureObject_t *textures, int *out) {
    int i = threadIdx.x;
    uchar2 pair = tex2D<uchar2>(textures[0], i - 1.0f, 1.5f);
    out[i] = pair.x + 1000 * pair.y;
    out[8 + i] = tex1Dfetch<short>(textures[1], i * 5);
    out[16 + i] = tex1Dfetch<int>(textures[1], i);
}

__global__ void paint(cudaSurfaceObject_t flat, cudaSurfaceObject_t deep, int *out) {
    int x = threadIdx.x - 1, y = threadIdx.y - 1, seen;
    surf2Dwrite(x + 10 * y + 100, flat, 4 * x, y, cudaBoundaryModeZero);
    surf3Dwrite(make_uchar4(x, y, 7, 9), deep, 4 * x, y, 1, cudaBoundaryModeZero);
    __syncthreads();
    surf2Dread(&seen, flat, 4 * x, y, cudaBoundaryModeClamp);
    out[threadIdx.y * 8 + threadIdx.x] = seen + 1000 * surf3Dread<uchar4>(deep, 4 * x, y, 1, cudaBoundaryModeZero).z;
}

static void say(const char *what, cudaError_t status) { printf("%s: %s\n", what, cudaGetErrorName(status)), cudaGetLastError(); }

static std::vector<unsigned char> texels(cudaChannelFormatDesc format, size_t count) {
    std::vector<unsigned char> bytes(count * 16);
    for (unsigned char &byte : bytes) byte = rnd(256);
    if (format.f == cudaChannelFormatKindFloat)
        for (size_t i = 0; i < count * 4; i++)
            if (format.x == 32) ((float *)bytes.data())[i] = rnd(256) - 99;
            else ((unsigned short *)bytes.data())[i] = 0x3c00 + rnd(32) * 0x40;
    return bytes;
}

static cudaResourceDesc array_of(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
    cudaResourceDesc resource = {};
    cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
    cudaMemcpy3DParms copy = {};
    copy.extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
    auto bytes = texels(format, extent.width * copy.extent.height * copy.extent.depth);
    size_t row = extent.width * (format.x + format.y + format.z + format.w) / 8;
    copy.srcPtr = make_cudaPitchedPtr(bytes.data(), row, extent.width, copy.extent.height);
    copy.dstArray = resource.res.array.array, copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    return resource;
}

// One digest for each address mode, without and with normalised coordinates.
static void sweep(const char *name, const cudaResourceDesc &resource, Shape shape, bool normalised_read = false) {
    static float4 *out = device_zeros<float4>(samples);
    for (int linear = 0; linear < (shape < gathered ? 2 : 1); linear++) {
        printf("%s, %s:", name, linear ? "linear" : "point");
        for (int mode = 0; mode < (shape == indexed ? 1 : 8); mode++) {
            cudaTextureDesc desc = {};
            for (int axis = 0; axis < 3; axis++) desc.addressMode[axis] = cudaTextureAddressMode((mode + axis) % 4);
            desc.filterMode = cudaTextureFilterMode(linear), desc.normalizedCoords = mode / 4;
            desc.readMode = normalised_read ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
            if (!normalised_read) desc.borderColor[0] = 3, desc.borderColor[1] = 2;
            std::vector<float4> at(samples);
            auto coordinate = [&] { return (rnd(1 << 20) - 400000) / (mode / 4 ? 170001.0f : 70001.0f); };
            for (float4 &p : at) p.x = coordinate(), p.y = coordinate(), p.z = coordinate();
            float4 *coordinates = upload(at);
            Job job = {0, shape};
            cudaCreateTextureObject(&job.texture, &resource, &desc, nullptr);
            sample<<<1, samples>>>(job, coordinates, out);
            std::vector<float> got = download((float *)out, 4 * samples);
            for (float &v : got) v += 0.0f;
            printf(" %04x", digest(got.data(), 16 * samples) >> 16);
            cudaDestroyTextureObject(job.texture), cudaFree(coordinates);
        }
        printf("\n");
    }
}

static void sampling() {
    const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float4>();
    sweep("1D", array_of(floats, {7, 0, 0}), line);
    sweep("long 1D", array_of(floats, {70001, 0, 0}), line);
    sweep("2D", array_of(floats, {7, 5, 0}), plane);
    sweep("3D", array_of(floats, {7, 5, 3}), volume);
    sweep("1D layers", array_of(floats, {7, 0, 3}, cudaArrayLayered), lines);
    sweep("2D layers", array_of(floats, {7, 5, 3}, cudaArrayLayered), planes);
    sweep("gather", array_of(floats, {7, 5, 0}, cudaArrayTextureGather), gathered);
    sweep("uchar4", array_of(cudaCreateChannelDesc<uchar4>(), {7, 5, 0}), plane, true);
    sweep("char4", array_of(cudaCreateChannelDesc<char4>(), {7, 5, 0}), plane, true);
    sweep("ushort4", array_of(cudaCreateChannelDesc<ushort4>(), {7, 5, 0}), plane, true);
    sweep("short4", array_of(cudaCreateChannelDesc<short4>(), {7, 5, 0}), plane, true);
    sweep("half4", array_of(cudaCreateChannelDescHalf4(), {7, 5, 0}), plane);
    sweep("two channels", array_of(cudaCreateChannelDesc<float2>(), {7, 5, 0}), plane);

    char *memory = (char *)upload(texels(floats, 300));
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {memory + 512, floats, 7, 5, 160};
    sweep("pitched", resource, plane);
    resource.resType = cudaResourceTypeLinear, resource.res.linear = {memory, floats, 200 * 16};
    sweep("linear memory", resource, indexed);

    cudaTextureDesc desc = {};
    std::vector<cudaTextureObject_t> objects(2);
    const cudaResourceDesc pairs = array_of(cudaCreateChannelDesc<uchar2>(), {5, 3, 0});
    resource.res.linear = {upload(texels(cudaCreateChannelDesc<short>(), 9)), cudaCreateChannelDesc<short>(), 60};
    cudaCreateTextureObject(&objects[0], &pairs, &desc, nullptr), cudaCreateTextureObject(&objects[1], &resource, &desc, nullptr);
    int *out = device_zeros<int>(24);
    integers<<<1, 8>>>(upload(objects), out), list("integers", out, 24);
    cudaResourceDesc asked;
    cudaGetTextureObjectResourceDesc(&asked, objects[0]);
    printf("same array %d, set %d, equal %d\n", asked.res.array.array == pairs.res.array.array, objects[0] ? 1 : 0, objects[0] == objects[1]);

    desc.filterMode = cudaFilterModeLinear;
    say("filtered integers", cudaCreateTextureObject(&objects[0], &pairs, &desc, nullptr));
    desc.readMode = cudaReadModeNormalizedFloat;
    const cudaResourceDesc wide = array_of(cudaCreateChannelDesc<int>(), {5, 3, 0});
    desc.filterMode = cudaFilterModePoint;
    say("normalised int", cudaCreateTextureObject(&objects[0], &wide, &desc, nullptr));
    cudaArray_t array;
    const cudaChannelFormatDesc three = cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindUnsigned);
    say("three channels", cudaMallocArray(&array, &three, 4, 4));
    say("no width", cudaMallocArray(&array, &floats, 0, 4));
    say("nothing to free", cudaFreeArray(nullptr)), say("nothing to destroy", cudaDestroyTextureObject(0));
}

static void surfaces_and_copies() {
    const cudaResourceDesc flat = array_of(cudaCreateChannelDesc<int>(), {5, 3, 0}, cudaArraySurfaceLoadStore);
    const cudaResourceDesc deep = array_of(cudaCreateChannelDesc<uchar4>(), {5, 3, 2}, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t first = 0, second = 0;
    cudaCreateSurfaceObject(&first, &flat), cudaCreateSurfaceObject(&second, &deep);
    int *out = device_zeros<int>(40);
    paint<<<1, dim3(8, 5)>>>(first, second, out), list("painted", out, 40);
    cudaDestroySurfaceObject(first), cudaDestroySurfaceObject(second);

    cudaArray_t array = flat.res.array.array, another = array_of(cudaCreateChannelDesc<int>(), {4, 4, 0}).res.array.array;
    cudaMemcpyToArray(array, 12, 0, out + 16, 36, cudaMemcpyDeviceToDevice);
    cudaMemcpy2DArrayToArray(another, 4, 1, array, 8, 0, 12, 3, cudaMemcpyDeviceToDevice);
    cudaMemcpy2DFromArray(out, 20, another, 4, 1, 12, 3, cudaMemcpyDeviceToDevice);
    cudaMemcpyFromArray(out + 20, array, 4, 1, 32, cudaMemcpyDeviceToDevice), list("copied", out, 30);
    cudaMemcpy3DParms copy = {};
    copy.srcArray = deep.res.array.array, copy.srcPos = {1, 1, 1}, copy.extent = {3, 2, 1};
    copy.dstPtr = make_cudaPitchedPtr(out, 16, 4, 3), copy.dstPos = {0, 1, 0}, copy.kind = cudaMemcpyDeviceToDevice;
    say("box", cudaMemcpy3D(&copy)), list("box", out, 12);
    copy.extent.width = 5, say("box too wide", cudaMemcpy3D(&copy));
    say("rows too wide", cudaMemcpy2DToArray(array, 4, 0, out, 20, 20, 2, cudaMemcpyDeviceToDevice));
    cudaChannelFormatDesc format;
    cudaExtent extent;
    unsigned flags;
    cudaArrayGetInfo(&format, &extent, &flags, array);
    printf("%d bits of kind %d, %zu x %zu x %zu, flags %u\n", format.x, format.f, extent.width, extent.height, extent.depth, flags);
    say("free", cudaFreeArray(array));
}

int main() {
    sampling(), surfaces_and_copies();
    return finish();
}
