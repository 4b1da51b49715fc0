/* The first kernels of any course. */

// run: vector_add<<<4, 256>>>(random f32 a[1000], random f32 b[1000], out f32 c[1000], 1000)
__global__ void vector_add(const float *a, const float *b, float *c, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

// run: daxpy<<<3, 100>>>(2001, 2.5, random f64 x[2001], inout random f64 y[2001])
__global__ void daxpy(size_t n, double a, const double *__restrict__ x, double *__restrict__ y)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        y[i] = a * x[i] + y[i];
}

// run: strided_copy<<<2, 96>>>(out f32 out[1000], random f32 in[1000], 5, 3)
__global__ void strided_copy(float *out, const float *in, int stride, int offset)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i + offset] = in[i * stride + offset];
}

// run: scale_quads<<<2, 128>>>(out f32 out[1000], random f32 in[1000], 250)
__global__ void scale_quads(float4 *out, const float4 *in, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float4 v = in[i];
    out[i] = make_float4(2 * v.w, 3 * v.z, 4 * v.y, 5 * v.x);
}

// run: to_grey<<<3x2, 16x16>>>(out u8 grey[37x29], below256 u8 rgb[3219], 37, 29)
__global__ void to_grey(unsigned char *grey, const uchar3 *rgb, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        uchar3 p = rgb[y * width + x];
        grey[y * width + x] = (77 * p.x + 150 * p.y + 29 * p.z) >> 8;
    }
}

// run: gather<<<4, 128>>>(out f32 out[512], random f32 in[4096], below4096 i32 index[512])
__global__ void gather(float *out, const float *in, const int *index)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __ldg(&in[index[i]]);
}

struct particle {
    float x, y, z, vx, vy, vz;
};

// run: move_particles<<<2, 64>>>(inout random f32 particles[600], 100, 0.125)
__global__ void move_particles(particle *particles, int n, float dt)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        particles[i].x += particles[i].vx * dt;
        particles[i].y += particles[i].vy * dt;
        particles[i].z += particles[i].vz * dt;
    }
}

// run: collatz<<<2, 128>>>(out i32 steps[256])
__global__ void collatz(int *steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, count = 0;
    for (unsigned long long n = i + 1; n != 1; count++)
        n = n % 2 ? 3 * n + 1 : n / 2;
    steps[i] = count;
}

// run: mandelbrot<<<4x4, 8x8>>>(out u8 image[32x32])
__global__ void mandelbrot(unsigned char *image)
{
    int column = blockIdx.x * 8 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y, n = 0;
    float cx = column / 12.0f - 2, cy = row / 12.0f - 1.3f, x = 0, y = 0;
    while (n < 60 && x * x + y * y < 4) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        n++;
    }
    image[row * 32 + column] = n;
}

/* ptxas fuses a multiply and an add that PTX leaves apart, which changes the last bit. */
// run: products<<<1, 64>>>(out f32 out[64x4], random f32 a[64], random f32 b[64], random f32 c[64])
__global__ void products(float *out, const float *a, const float *b, const float *c)
{
    int i = threadIdx.x;
    float x = a[i], y = b[i], z = c[i];
    out[i] = x * y - z;
    out[64 + i] = x - y * z;
    out[128 + i] = x * x - z * z;
    out[192 + i] = __fadd_rn(__fmul_rn(x, z), y);
}
