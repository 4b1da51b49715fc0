/* Scans, sorts and searches. */

// run: hillis_steele<<<2, 128>>>(random i32 in[256], out i32 out[256])
__global__ void hillis_steele(const int *in, int *out)
{
    __shared__ int sums[2][128];
    int t = threadIdx.x, now = 0;
    sums[now][t] = in[blockIdx.x * 128 + t];
    __syncthreads();
    for (int offset = 1; offset < blockDim.x; offset *= 2) {
        now = 1 - now;
        sums[now][t] = sums[1 - now][t] + (t >= offset ? sums[1 - now][t - offset] : 0);
        __syncthreads();
    }
    out[blockIdx.x * 128 + t] = sums[now][t];
}

// run: blelloch<<<1, 128, 1024>>>(random f32 in[256], out f32 out[256], 256)
__global__ void blelloch(const float *in, float *out, int n)
{
    extern __shared__ float tree[];
    int t = threadIdx.x, step = 1;
    tree[t] = in[t];
    tree[t + n / 2] = in[t + n / 2];
    for (int busy = n / 2; busy > 0; busy /= 2, step *= 2) {
        __syncthreads();
        if (t < busy)
            tree[step * (2 * t + 2) - 1] += tree[step * (2 * t + 1) - 1];
    }
    if (t == 0)
        tree[n - 1] = 0;
    for (int busy = 1; busy < n; busy *= 2) {
        step /= 2;
        __syncthreads();
        if (t < busy) {
            int left = step * (2 * t + 1) - 1, right = left + step;
            float carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
    __syncthreads();
    out[t] = tree[t];
    out[t + n / 2] = tree[t + n / 2];
}

// run: compact<<<3, 32>>>(random i32 in[96], out i32 out[96])
__global__ void compact(const int *in, int *out)
{
    int value = in[blockIdx.x * 32 + threadIdx.x];
    unsigned kept = __ballot_sync(~0u, value % 3 == 0);
    if (value % 3 == 0)
        out[blockIdx.x * 32 + __popc(kept & ((1u << threadIdx.x) - 1))] = value;
}

// run: bitonic<<<2, 256>>>(inout below100000 i32 keys[512])
__global__ void bitonic(int *keys)
{
    __shared__ int held[256];
    unsigned t = threadIdx.x;
    held[t] = keys[blockIdx.x * 256 + t];
    __syncthreads();
    for (unsigned run = 2; run <= blockDim.x; run *= 2) {
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            unsigned other = t ^ gap;
            if (other > t && (held[t] > held[other]) == ((t & run) == 0)) {
                int mine = held[t];
                held[t] = held[other];
                held[other] = mine;
            }
            __syncthreads();
        }
    }
    keys[blockIdx.x * 256 + t] = held[t];
}

// run: odd_even<<<1, 50>>>(inout random f32 keys[100], 100)
__global__ void odd_even(float *keys, int n)
{
    for (int phase = 0; phase < n; phase++) {
        int i = 2 * threadIdx.x + phase % 2;
        if (i + 1 < n && keys[i] > keys[i + 1]) {
            float larger = keys[i];
            keys[i] = keys[i + 1];
            keys[i + 1] = larger;
        }
        __syncthreads();
    }
}

// run: binary_search<<<2, 64>>>(iota i32 sorted[1000], below1200 i32 wanted[128], out i32 found[128], 1000)
__global__ void binary_search(const int *sorted, const int *wanted, int *found, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, key = wanted[i], low = 0, high = n - 1;
    while (low <= high) {
        int middle = (low + high) / 2, value = sorted[middle];
        if (value == key) {
            found[i] = middle;
            return;
        }
        if (value < key)
            low = middle + 1;
        else
            high = middle - 1;
    }
    found[i] = -2;
}
