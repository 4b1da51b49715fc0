/* Kernels whose lanes go different ways, so that their counts depend on where lanes meet again. */

// run: load_in_each_branch<<<2, 64>>>(random i32 keys[128], random f32 a[128], random f32 b[256], out f32 c[256])
__global__ void load_in_each_branch(const int *keys, const float *a, const float *b, float *c)
{
    int i = blockIdx.x * 64 + threadIdx.x;
    if (keys[i] < 30)
        c[i] = a[i] * a[127 - i];
    else if (keys[i] < 90)
        c[i] = sqrtf(fabsf(b[2 * i]));
    c[128 + i] = keys[i];
}

// run: find_word<<<4, 64>>>(below3 u8 text[256], below3 u8 word[4], zero i32 found[1], 256, 4)
__global__ void find_word(const char *text, const char *word, int *found, int n, int length)
{
    int start = blockIdx.x * 64 + threadIdx.x;
    if (start + length > n)
        return;
    for (int i = 0; i < length; i++)
        if (text[start + i] != word[i])
            return;
    atomicAdd(found, 1);
}

// run: trial_division<<<2, 96>>>(below100000 u32 numbers[192], out u8 is_prime[192])
__global__ void trial_division(const unsigned *numbers, bool *is_prime)
{
    unsigned i = blockIdx.x * 96 + threadIdx.x, n = numbers[i];
    bool prime = n > 1;
    for (unsigned d = 2; d * d <= n; d++) {
        if (n % d == 0) {
            prime = false;
            break;
        }
    }
    is_prime[i] = prime;
}

// run: chase_pointers<<<1, 64>>>(below500 i32 next[500], out i32 hops[64])
__global__ void chase_pointers(const int *next, int *hops)
{
    int count = 0;
    for (int node = threadIdx.x; node % 7 != 0 && count < 20; node = next[node])
        count++;
    hops[threadIdx.x] = count;
}

// run: insertion_sorts<<<1, 48>>>(inout random i32 lists[48x7], 7)
__global__ void insertion_sorts(int *lists, int n)
{
    int *list = lists + threadIdx.x * n;
    for (int i = 1; i < n; i++) {
        int key = list[i], j = i - 1;
        while (j >= 0 && list[j] > key) {
            list[j + 1] = list[j];
            j--;
        }
        list[j + 1] = key;
    }
}

// run: merge_lists<<<1, 32>>>(random i32 a[256], below90 i32 b[256], out i32 merged[512], 8)
__global__ void merge_lists(const int *a, const int *b, int *merged, int n)
{
    int i = threadIdx.x * n, j = i, k = 2 * i, end = i + n;
    while (i < end && j < end)
        merged[k++] = a[i] <= b[j] ? a[i++] : b[j++];
#pragma unroll 1
    while (i < end)
        merged[k++] = a[i++];
#pragma unroll 1
    while (j < end)
        merged[k++] = b[j++];
}

// run: grow_frontier<<<2, 64>>>(below128 i32 edges[512], below3 i32 level[128], zero u8 reached[128], 4)
__global__ void grow_frontier(const int *edges, const int *level, bool *reached, int degree)
{
    int node = blockIdx.x * 64 + threadIdx.x;
    if (level[node] != 1)
        return;
    for (int e = 0; e < degree; e++) {
        int other = edges[e * 128 + node];
        if (level[other] != 0)
            continue;
        reached[other] = true;
    }
}

// run: scatter_doubles<<<2, 33>>>(random f64 in[132], out f64 out[400], 3)
__global__ void scatter_doubles(const double2 *in, double2 *out, int stride)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 5)
        out[i * stride] = in[i];
}

/* Local memory is counted apart from global. */
// run: private_counts<<<1, 64>>>(below16 u8 text[1024], out i32 commonest[64])
__global__ void private_counts(const unsigned char *text, int *commonest)
{
    int counts[16] = {}, best = 0;
    for (int i = 0; i < 16; i++)
        counts[text[i * 64 + threadIdx.x]]++;
    for (int i = 1; i < 16; i++)
        best = counts[i] > counts[best] ? i : best;
    commonest[threadIdx.x] = best;
}

/* The slow path of sinf reads a table in global memory, which Nsight Compute counts. */
// run: large_angles<<<1, 32>>>(random f32 in[32], out f32 out[32] ~1e-6, 300000)
__global__ void large_angles(const float *in, float *out, float scale)
{
    out[threadIdx.x] = sinf(scale * in[threadIdx.x]);
}
