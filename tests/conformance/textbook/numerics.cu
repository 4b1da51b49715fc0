/* Arithmetic whose last bit depends on which multiplies and adds ptxas fuses, and on the maths library. */

// run: product_used_twice<float><<<1, 32>>>(random f32 in[128], out f32 sum[32], out f32 other[32])
// run: product_used_twice<double><<<1, 32>>>(random f64 in[128], out f64 sum[32], out f64 other[32])
template <class T> __global__ void product_used_twice(const T *in, T *sum, T *other)
{
    int t = threadIdx.x;
    T product = in[t] * in[32 + t];
    sum[t] = product - in[64 + t];
    other[t] = in[96 + t] - product;
}

// run: product_also_stored<<<1, 32>>>(random f32 in[96], out f32 sum[32], out f32 product[32])
__global__ void product_also_stored(const float *in, float *sum, float *product)
{
    int t = threadIdx.x;
    float p = in[t] * in[32 + t];
    sum[t] = p - in[64 + t];
    product[t] = p;
}

// run: product_before_a_branch<<<1, 64>>>(random f32 in[192], out f32 out[64], 3)
__global__ void product_before_a_branch(const float *in, float *out, int n)
{
    int t = threadIdx.x;
    float product = in[t] * in[64 + t], value = in[128 + t];
    for (int i = 0; i < n; i++)
        value = value / 3 - product;
    out[t] = value;
}

// run: cross_products<<<1, 20>>>(random f32 a[60], random f32 b[60], out f32 c[60])
__global__ void cross_products(const float3 *a, const float3 *b, float3 *c)
{
    float3 u = a[threadIdx.x], v = b[threadIdx.x];
    c[threadIdx.x] = make_float3(u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x);
}

// run: quadratic_roots<<<1, 32>>>(random f64 in[96], out f64 roots[64])
__global__ void quadratic_roots(const double *in, double *roots)
{
    double a = in[threadIdx.x], b = in[32 + threadIdx.x], c = in[64 + threadIdx.x];
    double root = sqrt(b * b - 4 * a * c);
    roots[threadIdx.x] = (-b + root) / (2 * a);
    roots[32 + threadIdx.x] = (-b - root) / (2 * a);
}

// run: kahan_sum<<<1, 32>>>(random f32 a[640], random f32 b[640], out f32 sums[32], 640)
__global__ void kahan_sum(const float *a, const float *b, float *sums, int n)
{
    float sum = 0, lost = 0;
    for (int i = threadIdx.x; i < n; i += 32) {
        float term = a[i] * b[i] - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    sums[threadIdx.x] = sum;
}

// run: layer_norm<<<2, 32>>>(random f32 in[64], out f32 out[64])
__global__ void layer_norm(const float *in, float *out)
{
    float x = in[blockIdx.x * 32 + threadIdx.x], sum = x, squares = x * x;
    for (int mask = 16; mask; mask /= 2) {
        sum += __shfl_xor_sync(~0u, sum, mask);
        squares += __shfl_xor_sync(~0u, squares, mask);
    }
    float mean = sum / 32, variance = squares / 32 - mean * mean;
    out[blockIdx.x * 32 + threadIdx.x] = (x - mean) / sqrtf(variance + 1e-5f);
}

// run: black_scholes<<<1, 64>>>(random f32 in[128], out f32 call[64] ~2e-5)
__global__ void black_scholes(const float *in, float *call)
{
    float price = 20 + 10 * in[threadIdx.x], years = 1.5f + in[64 + threadIdx.x],
          spread = 0.3f * sqrtf(years);
    float d = (logf(price / 20) + 0.065f * years) / spread;
    call[threadIdx.x] = price * normcdff(d) - 20 * expf(-0.02f * years) * normcdff(d - spread);
}

// run: monte_carlo_pi<<<2, 64>>>(zero u64 hits[1], 50)
__global__ void monte_carlo_pi(unsigned long long *hits, int throws)
{
    unsigned long long state = blockIdx.x * 64 + threadIdx.x, inside = 0;
    for (int i = 0; i < throws; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        float x = (state >> 40) / 16777216.0f, y = (state >> 16 & 0xffffff) / 16777216.0f;
        inside += x * x + y * y <= 1;
    }
    atomicAdd(hits, inside);
}
