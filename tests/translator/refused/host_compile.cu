// Clang reads this, but what is left of it for the host does not compile.
template <class T> __global__ void fill(int* out) { *out = sizeof(T); }  // error: would not compile in the port

class Owner {
    struct Hidden {};

public:
    void run(int* out) { fill<Hidden><<<1, 1>>>(out); }
};
