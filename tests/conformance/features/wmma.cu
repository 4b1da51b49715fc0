/* Tensor cores. The inputs are small whole numbers, so every order of adding gives the same sums. */
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;

template <class Stored, class Operand, class Sum, int M, int N, int K, class LayoutA, class LayoutB>
__device__ void multiply(const int *in, float *out, layout_t layout)
{
    enum { STRIDE = 32, CELLS = STRIDE * STRIDE };
    __shared__ __align__(32) Stored a[CELLS], b[CELLS];
    __shared__ __align__(32) Sum c[CELLS];
    fragment<matrix_a, M, N, K, Operand, LayoutA> left;
    fragment<matrix_b, M, N, K, Operand, LayoutB> right;
    fragment<accumulator, M, N, K, Sum> sum;

    for (int i = threadIdx.x; i < CELLS; i += 32) {
        a[i] = in[i] - 3;
        b[i] = in[CELLS + i] - 4;
        c[i] = i % 7;
    }
    __syncthreads();
    load_matrix_sync(left, a, STRIDE);
    load_matrix_sync(right, b, STRIDE);
    load_matrix_sync(sum, c, STRIDE, layout);
    mma_sync(sum, left, right, sum);
    for (int i = 0; i < sum.num_elements; i++)
        sum.x[i] += sum.x[i];
    __syncthreads();
    store_matrix_sync(c, sum, STRIDE, layout);
    __syncthreads();
    for (int i = threadIdx.x; i < CELLS; i += 32)
        out[i] = c[i];
}

// run: half_to_float<<<1, 32>>>(below8 i32 in[2048], out f32 out[1024])
// then: half_to_half<<<1, 32>>>(in, out f32 halves[1024])
// then: tall_and_wide<<<1, 32>>>(in, out f32 tall[1024], out f32 wide[1024])
__global__ void half_to_float(const int *in, float *out)
{
    multiply<half, half, float, 16, 16, 16, row_major, col_major>(in, out, mem_row_major);
}

__global__ void half_to_half(const int *in, float *out)
{
    multiply<half, half, half, 16, 16, 16, col_major, row_major>(in, out, mem_col_major);
}

__global__ void tall_and_wide(const int *in, float *tall, float *wide)
{
    multiply<half, half, float, 32, 8, 16, row_major, row_major>(in, tall, mem_row_major);
    multiply<half, half, float, 8, 32, 16, col_major, col_major>(in, wide, mem_col_major);
}

// run: other_types<<<1, 32>>>(below8 i32 in[2048], out f32 brain[1024], out f32 tf32[1024], out f32 int8[1024])
__global__ void other_types(const int *in, float *brain, float *tf32, float *int8)
{
    multiply<__nv_bfloat16, __nv_bfloat16, float, 16, 16, 16, row_major, row_major>(in, brain, mem_row_major);
    multiply<float, precision::tf32, float, 16, 16, 8, row_major, col_major>(in, tf32, mem_row_major);
    multiply<signed char, signed char, int, 16, 16, 16, row_major, col_major>(in, int8, mem_row_major);
}

/* Which lane holds which element is not promised, but fast kernels rely on it. */
// run: from_global<<<1, 32>>>(random f32 a[128], iota f32 cells[256], out f32 c[256] ~1e-6, out f32 held[256])
__global__ void from_global(const float *a, const float *cells, float *c, float *held)
{
    fragment<matrix_a, 16, 16, 8, precision::tf32, row_major> left;
    fragment<matrix_b, 16, 16, 8, precision::tf32, col_major> right;
    fragment<accumulator, 16, 16, 8, float> sum;

    load_matrix_sync(left, a, 8);
    load_matrix_sync(right, a, 8);
    for (int i = 0; i < left.num_elements; i++)
        left.x[i] = __float_to_tf32(left.x[i]);
    fill_fragment(sum, 0);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, 16, mem_row_major);
    load_matrix_sync(sum, cells, 16, mem_row_major);
    for (int i = 0; i < sum.num_elements; i++)
        held[threadIdx.x * 8 + i] = sum.x[i];
}
