template <class F> __global__ void apply(F f) { f(); }

int main() {
    int count = 0;
    apply<<<1, 1>>>([&] { count++; });  // error: by reference
}
