// form: portable
// before: points[0].y = 1.0f
// after: ((__global float*)&points[0])[1] = 1.0f
__global__ void lift(float2* points) { points[0].y = 1.0f; }
