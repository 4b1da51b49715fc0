/* Each thread finds its own place in the grid. The launch has exactly one thread for each element. */
__global__ void odd_numbers(int *out)
{
    // begin index
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    // end index

    out[i] = 2 * i + 1;
}
