/* Accesses outside a buffer, or not aligned. */

// run: no_guard<<<4, 32>>>(out f32 result[100])
// finds: out_of_bounds result
__global__ void no_guard(float *result)
{
    result[blockIdx.x * blockDim.x + threadIdx.x] = 1; // here
}

// run: guard_off_by_one<<<4, 32>>>(random f32 source[100], out f32 result[101], 100)
// finds: out_of_bounds source[100]
__global__ void guard_off_by_one(const float *source, float *result, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) {
        float value = source[i]; // here
        result[i] = value;
    }
}

// run: before_the_start<<<1, 32>>>(random f32 source[32], out f32 result[32])
// finds: out_of_bounds source[-1]
__global__ void before_the_start(const float *source, float *result)
{
    int i = threadIdx.x;
    float left = source[i - 1]; // here
    result[i] = left + source[i];
}

// run: one_byte_over<<<1, 8>>>(out u8 text[7])
// finds: out_of_bounds text[7]
__global__ void one_byte_over(char *text)
{
    text[threadIdx.x] = 'a'; // here
}

// run: ragged_quad<<<1, 3>>>(out f32 result[10])
// finds: out_of_bounds result
__global__ void ragged_quad(float4 *result)
{
    result[threadIdx.x] = make_float4(1, 2, 3, 4); // here
}

// run: far_past_the_end<<<1, 32>>>(zero i32 first[64], zero i32 second[64], 1024)
// finds: out_of_bounds first
__global__ void far_past_the_end(int *first, int *second, int stride)
{
    second[threadIdx.x] = 1;
    first[threadIdx.x * stride] = 2; // here
}

// run: unsigned_wraps<<<1, 32>>>(zero i32 result[32])
// finds: out_of_bounds
__global__ void unsigned_wraps(int *result)
{
    result[threadIdx.x - 1] = 1; // here
}

// run: bin_too_high<<<1, 64>>>(iota i32 values[64], zero i32 bins[63])
// finds: out_of_bounds bins[63]
__global__ void bin_too_high(const int *values, int *bins)
{
    atomicAdd(&bins[values[threadIdx.x]], 1); // here
}

// run: null_pointer<<<1, 1>>>(zero u64 pointers[1])
// finds: out_of_bounds
__global__ void null_pointer(int **pointers)
{
    *pointers[0] = 1; // here
}

// run: unaligned_quad<<<1, 4>>>(random f32 source[32], out f32 result[16])
// finds: misaligned source
__global__ void unaligned_quad(const float *source, float4 *result)
{
    result[threadIdx.x] = ((const float4 *)(source + 1))[threadIdx.x]; // here
}
