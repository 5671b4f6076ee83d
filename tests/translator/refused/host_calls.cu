int main() {
    cudaIpcMemHandle_t *handle = nullptr;  // error: 'cudaIpcMemHandle_t' has no counterpart
}
