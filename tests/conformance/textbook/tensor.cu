/* A product on tensor cores, straight from global memory and through shared memory. */
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;

template <class LayoutB> __device__ void multiply(const half *a, const half *b, float *c)
{
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, LayoutB> right;
    fragment<accumulator, 16, 16, 16, float> sum;

    fill_fragment(sum, 0);
    load_matrix_sync(left, a, 32);
    load_matrix_sync(right, b, 32);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, 16, mem_row_major);
}

// run: from_global<<<1, 32>>>(below56 u8 a[1024], below48 u8 b[1024], out f32 c[256] ~1e-6)
__global__ void from_global(const half *a, const half *b, float *c) { multiply<col_major>(a, b, c); }

// run: from_shared<<<1, 32>>>(below8 i32 in[512], out f32 c[256])
__global__ void from_shared(const int *in, float *c)
{
    __shared__ __align__(32) half staged[16 * 32];
    for (int i = threadIdx.x; i < 16 * 32; i += 32)
        staged[i] = in[i];
    __syncthreads();
    multiply<row_major>(staged, staged + 16, c);
}
