/* Races in shared memory. */

// run: no_barrier<<<1, 64>>>(out i32 result[64])
// finds: race staged
__global__ void no_barrier(int *result)
{
    __shared__ int staged[64];
    staged[threadIdx.x] = threadIdx.x;    // here
    int value = staged[63 - threadIdx.x]; // here
    result[threadIdx.x] = value;
}

// run: no_second_barrier<<<1, 64>>>(random f32 source[256], out f32 result[64], 4)
// finds: race tile
__global__ void no_second_barrier(const float *source, float *result, int tiles)
{
    __shared__ float tile[64];
    float sum = 0;
    for (int i = 0; i < tiles; i++) {
        tile[threadIdx.x] = source[i * 64 + threadIdx.x]; // here
        __syncthreads();
        for (int k = 0; k < 64; k++)
            sum += tile[k]; // here
    }
    result[threadIdx.x] = sum;
}

// run: volatile_last_warp<<<1, 32>>>(random i32 source[32], out i32 result[1])
// finds: race part
__global__ void volatile_last_warp(const int *source, int *result)
{
    __shared__ volatile int part[32];
    int t = threadIdx.x;
    part[t] = source[t];
    __syncthreads();
    for (int s = 16; s > 0; s /= 2)
        if (t < s)
            part[t] += part[t + s]; // here
    if (t == 0)
        *result = part[0];
}

// run: scan_in_place<<<1, 32>>>(random i32 source[32], out i32 result[32])
// finds: race sums
__global__ void scan_in_place(const int *source, int *result)
{
    __shared__ int sums[32];
    int t = threadIdx.x;
    sums[t] = source[t];
    for (int offset = 1; offset < 32; offset *= 2) {
        __syncthreads();
        if (t >= offset)
            sums[t] += sums[t - offset]; // here
    }
    result[t] = sums[t];
}

// run: syncwarp_between_warps<<<1, 64>>>(out i32 result[64])
// finds: race staged
__global__ void syncwarp_between_warps(int *result)
{
    __shared__ int staged[64];
    staged[threadIdx.x] = threadIdx.x; // here
    __syncwarp();
    int value = staged[threadIdx.x % 32]; // here
    result[threadIdx.x] = value;
}

// run: syncwarp_of_other_lanes<<<1, 32>>>(out i32 result[32])
// finds: race staged
__global__ void syncwarp_of_other_lanes(int *result)
{
    __shared__ int staged[32];
    staged[threadIdx.x] = threadIdx.x; // here
    __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
    int value = staged[threadIdx.x ^ 16]; // here
    result[threadIdx.x] = value;
}

// run: fence_for_barrier<<<1, 64>>>(out i32 result[64])
// finds: race staged
__global__ void fence_for_barrier(int *result)
{
    __shared__ int staged[64];
    staged[threadIdx.x] = threadIdx.x; // here
    __threadfence_block();
    int value = staged[threadIdx.x / 2]; // here
    result[threadIdx.x] = value;
}

// run: cleared_too_late<<<1, 64>>>(out i32 result[1])
// finds: race count
__global__ void cleared_too_late(int *result)
{
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0;        // here
    atomicAdd(&count, 1); // here
    __syncthreads();
    *result = count;
}

// run: shared_temporary<<<1, 32>>>(random i32 source[32], out i32 result[32])
// finds: race mine
__global__ void shared_temporary(const int *source, int *result)
{
    __shared__ int mine;
    mine = source[threadIdx.x]; // here
    __syncthreads();
    result[threadIdx.x] = mine;
}

// run: byte_within_a_word<<<1, 64>>>(out i32 result[1])
// finds: race word
__global__ void byte_within_a_word(int *result)
{
    __shared__ int word;
    if (threadIdx.x == 0)
        word = 0x01020304; // here
    if (threadIdx.x == 40)
        ((char *)&word)[2] = 9; // here
    __syncthreads();
    *result = word;
}

// run: far_from_the_warps_own_part<<<1, 64>>>(out i32 out[64])
// finds: race pool[9000]
__global__ void far_from_the_warps_own_part(int *out)
{
    __shared__ int pool[10000];
    pool[threadIdx.x] = threadIdx.x;
    __syncwarp();
    const int neighbour = pool[threadIdx.x ^ 1];
    if (threadIdx.x == 40)
        pool[9000] = neighbour; // here
    __syncwarp();
    out[threadIdx.x] = threadIdx.x == 3 ? pool[9000] : neighbour; // here
}
