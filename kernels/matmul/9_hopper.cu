/* Matrix multiply, stage 9: Hopper's copy engine feeds its tensor cores.
 *
 * Before   In stage 8 the same warps copy tiles, load fragments and multiply, and wait for each in turn.
 * Change   One thread asks the copy engine for slabs of halves, several ahead. Two teams of four warps have
 *          the tensor cores read those straight from shared memory. While one team adds its last product to
 *          its float32 sums, the other's is running.
 * Predict  Three products at 800 TFLOP/s make 267 of float32. What else must be paid for at n = 1000?
 * Launch   384 threads, one block per 128 x TILE_N entries of c, after find_largest and split, before repair.
 * Check    warplab run matmul --stage cublas,hopper --size 4096
 */
#include "split.cuh"
#include "wgmma.cuh"

enum { TEAM = 128, TEAM_ROWS = 64, TILE_M = 2 * TEAM_ROWS, SUMS = TEAM_ROWS * TILE_N / TEAM };
enum { TILES_IN_A_COLUMN = 12 }; /* Blocks that run together cover a square of c, so that they share L2. */

struct Slab {
    Group a[TILE_M / 8], b[TILE_N / 8];
};

struct Ring {
    Slab slabs[RING_SLOTS];
    Barrier filled[RING_SLOTS], emptied[RING_SLOTS];
    Line columns[TILE_N];
};

__device__ void feed(Ring &ring, const Group *a, const Group *b, int slab_count, size_t groups_in_a_slab)
{
    for (int slab = 0; slab < slab_count; slab++, a += groups_in_a_slab, b += groups_in_a_slab) {
        const int slot = slab % RING_SLOTS;
        ring.emptied[slot].wait(slab / RING_SLOTS - 1);
        ring.filled[slot].arrive_and_announce(sizeof(Slab));
        bulk_copy(ring.slabs[slot].a, a, sizeof(Slab::a), ring.filled[slot]);
        bulk_copy(ring.slabs[slot].b, b, sizeof(Slab::b), ring.filled[slot]);
    }
}

__device__ unsigned long long cores_at(const uint4 (&core)[8])
{
    return describe(core, sizeof core, sizeof(Group));
}

/* Tensor cores cut their sums short where float32 would round them. So they add only one slab, small terms
 * first, and the slabs are added here. */
__device__ void multiply(float (&sums)[SUMS], Ring &ring, int slab_count, int team)
{
    float product[SUMS];

    for (int slab = 0; slab < slab_count; slab++) {
        const int slot = slab % RING_SLOTS;
        const Group &a = ring.slabs[slot].a[team * TEAM_ROWS / 8], &b = ring.slabs[slot].b[0];

        ring.filled[slot].wait(slab / RING_SLOTS);
        wgmma_begin();
        wgmma<false>(product, cores_at(a.low[0]), cores_at(b.high[0]));
        wgmma<true>(product, cores_at(a.low[2]), cores_at(b.high[2]));
        wgmma<true>(product, cores_at(a.high[0]), cores_at(b.low[0]));
        wgmma<true>(product, cores_at(a.high[2]), cores_at(b.low[2]));
        wgmma<true>(product, cores_at(a.high[0]), cores_at(b.high[0]));
        wgmma<true>(product, cores_at(a.high[2]), cores_at(b.high[2]));
        wgmma_await(product);
        if (threadIdx.x % 32 == 0)
            ring.emptied[slot].arrive();
#pragma unroll
        for (int i = 0; i < SUMS; i++)
            sums[i] += product[i];
    }
}

__global__ void __launch_bounds__(3 * TEAM, 1)
    matmul_hopper(float *c, float *parts, Doubts *doubts, const Group *halves, const Line *lines, int m,
                  int n, int k, int padded_m, int line_count)
{
    extern __shared__ __align__(128) unsigned char shared[];
    Ring &ring = *reinterpret_cast<Ring *>(shared);
    const int first = first_slab(k, blockIdx.y), slab_count = first_slab(k, blockIdx.y + 1) - first;
    const int team = __shfl_sync(~0U, threadIdx.x / TEAM, 0);

    const int across = (n + TILE_N - 1) / TILE_N, band = blockIdx.x / (TILES_IN_A_COLUMN * across);
    const int in_band = blockIdx.x % (TILES_IN_A_COLUMN * across);
    const int band_height = min(TILES_IN_A_COLUMN, padded_m / TILE_M - band * TILES_IN_A_COLUMN);
    const int top = (band * TILES_IN_A_COLUMN + in_band % band_height) * TILE_M,
              left = in_band / band_height * TILE_N;

    if (threadIdx.x < RING_SLOTS) {
        ring.filled[threadIdx.x].init(1);
        ring.emptied[threadIdx.x].init(2 * TEAM / 32);
    }
    if (threadIdx.x < TILE_N)
        ring.columns[threadIdx.x] = lines[padded_m + left + threadIdx.x];
    __syncthreads();

    if (team == 2) {
        shed_registers<24>();
        halves += (size_t)first * (line_count / 8);
        if (threadIdx.x % TEAM == 0)
            feed(ring, halves + top / 8, halves + (padded_m + left) / 8, slab_count, line_count / 8);
    } else {
        take_registers<240>();
        /* In every 8 columns, a thread has two neighbouring sums in its row and two more 8 rows down. */
        const int first_row = top + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
        const Line rows[2] = { lines[first_row], lines[first_row + 8] };
        float sums[SUMS] = {};

        multiply(sums, ring, slab_count, team);
#pragma unroll
        for (int i = 0; i < SUMS; i += 2) {
            const int down = i / 2 % 2, row = first_row + 8 * down, x = i / 4 * 8 + threadIdx.x % 4 * 2;
            if (PARTS > 1)
                reinterpret_cast<float2 &>(
                    parts[(blockIdx.y * padded_m + row) * (line_count - padded_m) + left + x]) =
                    make_float2(sums[i], sums[i + 1]);
            else
                store_pair(c, doubts, m, n, row, left + x, finish(sums[i], rows[down], ring.columns[x]),
                           finish(sums[i + 1], rows[down], ring.columns[x + 1]));
        }
    }
}

/* With too few tiles to fill the card, PARTS blocks share each tile's k, and this adds up their sums. */
__global__ void add_parts(float *c, const float2 *parts, Doubts *doubts, const Line *lines, int m, int n,
                          int padded_m, int line_count)
{
    const int pairs_in_a_row = (line_count - padded_m) / 2, pair = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = pair / pairs_in_a_row, column = pair % pairs_in_a_row * 2;
    float2 sum = {};

    if (row >= m)
        return;
#pragma unroll
    for (int part = 0; part < PARTS; part++) {
        const float2 more = parts[part * padded_m * pairs_in_a_row + pair];
        sum.x += more.x, sum.y += more.y;
    }
    store_pair(c, doubts, m, n, row, column, finish(sum.x, lines[row], lines[padded_m + column]),
               finish(sum.y, lines[row], lines[padded_m + column + 1]));
}
