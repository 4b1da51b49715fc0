/* The kernels of sim.sh, written once for both CUDA and OpenCL. */
#ifdef __OPENCL_VERSION__
#define KERNEL __kernel void
#define GLOBAL __global
#define SHARED __local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define ATOMIC_ADD atomic_add
#define THREAD_X get_local_id(0)
#define THREAD_Y get_local_id(1)
#define X get_global_id(0)
#define Y get_global_id(1)
#else
#define KERNEL __global__ void
#define GLOBAL
#define SHARED __shared__
#define BARRIER __syncthreads
#define ATOMIC_ADD atomicAdd
#define THREAD_X threadIdx.x
#define THREAD_Y threadIdx.y
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
#endif

#define TILE 16
#define SCRAMBLE(value) ((value)*2654435761u >> 7)

KERNEL tiled(GLOBAL float *c, GLOBAL const float *a, GLOBAL const float *b, int n)
{
    SHARED float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const int tx = THREAD_X, ty = THREAD_Y, row = Y, column = X;
    float sum = 0;

    for (int start = 0; start < n; start += TILE) {
        a_tile[ty][tx] = a[row * n + start + tx];
        b_tile[ty][tx] = b[(start + ty) * n + column];
        BARRIER();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[ty][k] * b_tile[k][tx];
        BARRIER();
    }
    c[row * n + column] = sum;
}

KERNEL naive(GLOBAL float *c, GLOBAL const float *a, GLOBAL const float *b, int n)
{
    const int row = Y, column = X;
    float sum = 0;

    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

/* Collatz sequences, whose lengths differ from lane to lane. */
KERNEL divergent(GLOBAL unsigned *out, GLOBAL const unsigned *in, int n)
{
    unsigned value = SCRAMBLE(in[X]) % 1024 + 1, steps = 0;

    for (; value != 1; steps++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    out[X] = steps;
}

KERNEL atomic(GLOBAL unsigned *bins, GLOBAL const unsigned *in, int n)
{
    for (unsigned i = 0; i < 16; i++)
        ATOMIC_ADD(&bins[SCRAMBLE(in[X] * 16 + i) % 256], 1u);
}

KERNEL gather(GLOBAL unsigned *out, GLOBAL const unsigned *in, int n)
{
    unsigned sum = 0;

    for (unsigned i = 0; i < 16; i++)
        sum += in[SCRAMBLE((unsigned)X * 16 + i) & (n - 1)];
    out[X] = sum;
}
