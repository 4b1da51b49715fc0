/* Loads of unwritten or contested bytes whose values are never used, and odd but legal addresses. */

/* The compiler makes every thread load `total`, and then selects. */
// run: speculative_load<<<1, 64>>>(random i32 source[64], out i32 result[64], 0)
__global__ void speculative_load(const int *source, int *result, int writer)
{
    __shared__ int total;
    int value = source[threadIdx.x];
    if (threadIdx.x == writer)
        total = value + 1;
    if (threadIdx.x == 0)
        value = total;
    result[threadIdx.x] = value;
}

struct __align__(8) padded
{
    char tag;
    int value;
};

// run: struct_with_padding<<<1, 32>>>(out u64 result[32])
__global__ void struct_with_padding(padded *result)
{
    __shared__ padded staged[32];
    staged[threadIdx.x].tag = 1;
    staged[threadIdx.x].value = threadIdx.x;
    __syncthreads();
    result[threadIdx.x] = staged[31 - threadIdx.x];
}

// run: unused_member<<<1, 32>>>(out f32 result[32])
__global__ void unused_member(float *result)
{
    __shared__ float4 points[32];
    points[threadIdx.x].x = 1;
    points[threadIdx.x].y = threadIdx.x;
    points[threadIdx.x].z = 3;
    __syncthreads();
    float4 point = points[31 - threadIdx.x];
    result[threadIdx.x] = point.x + point.y * point.z;
}

// run: unused_byte<<<1, 32>>>(out i32 result[32])
__global__ void unused_byte(int *result)
{
    __shared__ uchar4 pixels[32];
    pixels[threadIdx.x].x = 1;
    pixels[threadIdx.x].y = threadIdx.x;
    pixels[threadIdx.x].z = 3;
    __syncthreads();
    uchar4 pixel = pixels[31 - threadIdx.x];
    result[threadIdx.x] = pixel.x + pixel.y * pixel.z;
}

// run: set_and_used_under_one_condition<<<1, 64>>>(random f32 source[50], out f32 result[50], 50)
__global__ void set_and_used_under_one_condition(const float *source, float *result, int n)
{
    float value;
    if (threadIdx.x < n)
        value = source[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < n)
        result[threadIdx.x] = value * value;
}

// run: broadcast_from_one_lane<<<1, 64>>>(zero i32 count[1], out i32 result[64])
__global__ void broadcast_from_one_lane(int *count, int *result)
{
    int base;
    if (threadIdx.x % 32 == 0)
        base = atomicAdd(count, 32);
    result[__shfl_sync(~0u, base, 0) + threadIdx.x % 32] = 1;
}

/* Threads outside the matrix add up unwritten cells, and drop the sum. */
// run: sums_that_are_dropped<<<1, 8x8>>>(random f32 source[5x8], out f32 result[5x8], 5)
__global__ void sums_that_are_dropped(const float *source, float *result, int rows)
{
    __shared__ float tile[8][8];
    int x = threadIdx.x, y = threadIdx.y;
    if (y < rows)
        tile[y][x] = source[y * 8 + x];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 8; k++)
        sum += tile[y][k];
    __syncthreads();
    if (y < rows)
        result[y * 8 + x] = sum;
}

// run: guarded_by_and<<<1, 64>>>(out i32 result[64], 40)
__global__ void guarded_by_and(int *result, int n)
{
    __shared__ int staged[64];
    int t = threadIdx.x;
    if (t < n)
        staged[t] = t;
    __syncthreads();
    bool is_large = staged[63 - t] > 9;
    if ((63 - t < n) & is_large)
        result[t] = 1;
}

// run: pointers_that_leave_and_return<<<1, 32>>>(iota i32 source[32], out i32 result[32], 1000)
__global__ void pointers_that_leave_and_return(const int *source, int *result, int origin)
{
    __shared__ int first[32], second[32];
    int t = threadIdx.x, *from_origin = second - origin;
    first[t] = (source - origin)[t + origin];
    from_origin[t + origin] = (source + 32)[-1 - t];
    __syncthreads();
    result[t] = (t % 2 ? first : second)[31 - t];
}

// run: swapped_pointers<<<1, 32>>>(out i32 result[32], 5)
__global__ void swapped_pointers(int *result, int rounds)
{
    __shared__ int ping[32], pong[32];
    int *from = ping, *to = pong, t = threadIdx.x;
    from[t] = t;
    for (int i = 0; i < rounds; i++) {
        __syncthreads();
        to[t] = from[t] + from[31 - t];
        int *other = from;
        from = to;
        to = other;
    }
    result[t] = from[t];
}

// run: bytes_read_as_words<<<1, 64>>>(out u32 result[16])
__global__ void bytes_read_as_words(unsigned *result)
{
    __shared__ unsigned words[16];
    ((char *)words)[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x < 16)
        result[threadIdx.x] = words[threadIdx.x];
}

// run: exchange_into_unwritten<<<1, 32>>>(out i32 result[32])
__global__ void exchange_into_unwritten(int *result) { atomicExch(result + threadIdx.x, 1); }
