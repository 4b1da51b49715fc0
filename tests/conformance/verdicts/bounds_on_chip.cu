/* The same mistakes in shared, local and constant memory. */

// run: into_the_next_array<<<1, 32>>>(out f32 result[32])
// finds: out_of_bounds first[32]
__global__ void into_the_next_array(float *result)
{
    __shared__ float first[32], second[32];
    int t = threadIdx.x;
    first[t] = t;
    second[t] = -t;
    __syncthreads();
    float next = first[t + 1]; // here
    result[t] = next + second[31 - t];
}

// run: into_the_previous_array<<<1, 32>>>(out f32 result[32])
// finds: out_of_bounds second[-1]
__global__ void into_the_previous_array(float *result)
{
    __shared__ float first[32], second[32];
    int t = threadIdx.x;
    first[t] = t;
    second[t] = -t;
    __syncthreads();
    float previous = second[t - 1]; // here
    result[t] = previous + first[31 - t];
}

// run: block_larger_than_tile<<<1, 32x32>>>(out f32 result[1024])
// finds: out_of_bounds tile
__global__ void block_larger_than_tile(float *result)
{
    __shared__ float tile[16][32];
    tile[threadIdx.y][threadIdx.x] = threadIdx.x; // here
    __syncthreads();
    result[threadIdx.y * 32 + threadIdx.x] = tile[0][threadIdx.y];
}

// run: elements_for_bytes<<<1, 64, 64>>>(out f32 result[64])
// finds: out_of_bounds staged
__global__ void elements_for_bytes(float *result)
{
    extern __shared__ float staged[];
    staged[threadIdx.x] = threadIdx.x; // here
    __syncthreads();
    result[threadIdx.x] = staged[0];
}

// run: no_dynamic_size<<<1, 1>>>(out f32 result[1], 0)
// finds: out_of_bounds
__global__ void no_dynamic_size(float *result, int i)
{
    extern __shared__ float staged[];
    staged[threadIdx.x] = 1; // here
    *result = staged[i];
}

// run: carved_badly<<<1, 3, 64>>>(out f64 result[3], 3)
// finds: misaligned
__global__ void carved_badly(double *result, int n)
{
    extern __shared__ float staged[];
    double *wide = (double *)(staged + n);
    wide[threadIdx.x] = 1; // here
    __syncthreads();
    result[threadIdx.x] = wide[0];
}

// run: past_a_local_array<<<1, 9>>>(out i32 result[9], 3)
// finds: out_of_bounds
__global__ void past_a_local_array(int *result, int n)
{
    int counts[8] = {};
    counts[threadIdx.x] += n; // here
    result[threadIdx.x] = counts[n];
}

__constant__ float filter[5] = { 1, 2, 3, 2, 1 }, other_filter[5] = { 1 };

// run: past_a_constant<<<1, 6>>>(out f32 result[6])
// finds: out_of_bounds filter[5]
__global__ void past_a_constant(float *result)
{
    float weight = filter[threadIdx.x]; // here
    result[threadIdx.x] = weight + other_filter[threadIdx.x / 2];
}

// run: unsigned_minus_one<<<1, 32>>>(out i32 out[32])
// finds: out_of_bounds staged[-1]
__global__ void unsigned_minus_one(int *out)
{
    __shared__ int staged[32];
    staged[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = staged[threadIdx.x - 1]; // here
}
