// Hints and queries, for each kind of memory.
#include "../core/support.h"

constexpr size_t page = 65536, bytes = 4 * page;

__managed__ char shared_table[bytes];
__device__ char device_table[bytes];
alignas(4096) char host_table[bytes];

__global__ void touch() { shared_table[threadIdx.x] = device_table[0] + 1; }

const cudaMemLocation device{cudaMemLocationTypeDevice, 0}, host{cudaMemLocationTypeHost, 0};

void query(const char *when, const char *p, size_t size) {
    int mostly = 9, preferred = 9, by[3] = {9, 9, 9}, last = 9, preferred_type = 9, last_type = 9;
    void *values[] = {&mostly, &preferred, by, &last, &preferred_type, &last_type};
    size_t sizes[] = {4, 4, 12, 4, 4, 4};
    cudaMemRangeAttribute names[] = {cudaMemRangeAttributeReadMostly,
                                     cudaMemRangeAttributePreferredLocation,
                                     cudaMemRangeAttributeAccessedBy,
                                     cudaMemRangeAttributeLastPrefetchLocation,
                                     cudaMemRangeAttributePreferredLocationType,
                                     cudaMemRangeAttributeLastPrefetchLocationType};
    const int status = cudaMemRangeGetAttributes(values, sizes, names, 6, p, size);
    printf("  %s: %d, mostly %d, preferred %d (%d), by %d %d %d, last %d (%d)\n", when, status, mostly, preferred,
           preferred_type, by[0], by[1], by[2], last, last_type);
}

void try_calls(const char *kind, char *p, cudaStream_t stream) {
    cudaPointerAttributes is{};
    cudaPointerGetAttributes(&is, p + 5);
    printf("%s: type %d, device %d, pointers %d %d\n", kind, is.type, is.device, is.devicePointer == p + 5,
           is.hostPointer == p + 5);
    int value;
    unsigned flags = 0;
    void *mapped;
    printf("  prefetch %d", cudaMemPrefetchAsync(p, bytes, device, 0, stream));
    printf(", advise %d", cudaMemAdvise(p, bytes, cudaMemAdviseUnsetReadMostly, device));
    printf(", attach %d", cudaStreamAttachMemAsync(stream, p, 0, cudaMemAttachSingle));
    printf(", range %d", cudaMemRangeGetAttribute(&value, 4, cudaMemRangeAttributeReadMostly, p, bytes));
    printf(", flags %d", cudaHostGetFlags(&flags, p));
    printf(", mapped %d\n", cudaHostGetDevicePointer(&mapped, p, 0));
}

void try_managed(char *p, cudaStream_t stream) {
    query("at first", p, bytes);
    cudaMemAdvise(p, 2 * page, cudaMemAdviseSetReadMostly, device);
    cudaMemAdvise(p, bytes, cudaMemAdviseSetPreferredLocation, host);
    cudaMemAdvise(p + page, 2 * page, cudaMemAdviseSetAccessedBy, device);
    cudaMemPrefetchAsync(p + page, page, host, 0, stream);
    cudaStreamSynchronize(stream);
    query("whole", p, bytes);
    query("part", p + page + 8192, 100);
    cudaMemAdvise(p + 2 * page, 2 * page, cudaMemAdviseSetPreferredLocation, device);
    cudaMemAdvise(p, bytes, cudaMemAdviseSetAccessedBy, host);
    query("changed", p + 3 * page + 8192, 100);
    cudaMemAdvise(p, bytes, cudaMemAdviseUnsetReadMostly, device);
    cudaMemAdvise(p, bytes, cudaMemAdviseUnsetPreferredLocation, device);
    cudaMemAdvise(p, bytes, cudaMemAdviseUnsetAccessedBy, device);
    cudaMemAdvise(p, bytes, cudaMemAdviseUnsetAccessedBy, host);
    query("unset", p + page + 8192, 100);

    int values[2];
    printf("  attach all %d", cudaStreamAttachMemAsync(stream, p, bytes, cudaMemAttachGlobal));
    printf(", a part %d", cudaStreamAttachMemAsync(stream, p, page, cudaMemAttachGlobal));
    printf(", inside %d", cudaStreamAttachMemAsync(stream, p + page, 0, cudaMemAttachGlobal));
    printf(", singly to no stream %d", cudaStreamAttachMemAsync(0, p, 0, cudaMemAttachSingle));
    printf("; no bytes %d", cudaMemPrefetchAsync(p, 0, device, 0, stream));
    printf(" %d", cudaMemAdvise(p, 0, cudaMemAdviseSetReadMostly, device));
    printf(" %d", cudaMemRangeGetAttribute(values, 4, cudaMemRangeAttributeReadMostly, p, 0));
    printf("; wrong size %d", cudaMemRangeGetAttribute(values, 8, cudaMemRangeAttributeReadMostly, p, bytes));
    printf(" %d\n", cudaMemRangeGetAttribute(values, 6, cudaMemRangeAttributeAccessedBy, p, bytes));
}

int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    char *p;
    try_calls("managed variable", shared_table, stream);
    try_managed(shared_table, stream);
    printf("  free %d", cudaFree(shared_table));
    printf(", unregister %d\n", cudaHostUnregister(shared_table));
    cudaMallocManaged(&p, bytes);
    try_calls("managed", p, stream);
    try_managed(p, stream);
    cudaMalloc(&p, bytes);
    try_calls("device", p, stream);
    cudaGetSymbolAddress((void **)&p, device_table);
    try_calls("device variable", p, stream);
    cudaMallocHost(&p, bytes);
    try_calls("pinned", p, stream);
    cudaHostRegister(host_table, bytes, cudaHostRegisterDefault);
    try_calls("registered", host_table, stream);

    cudaGetLastError();
    touch<<<1, 32, 0, stream>>>();
    const int status = finish();
    printf("%d\n", shared_table[31]);
    return status;
}
