/* fragment.h - a matrix spread over a warp's registers, for the tensor cores.
 *
 * It is laid out as mma.sync has it. The matrix is cut into tiles of 8 rows, counted down first. In a tile,
 * lane l holds a run of neighbours from row l / 4: as many as fill a register, or two for sums. B is
 * transposed. */
#ifndef WARPLAB_FRAGMENT_H
#define WARPLAB_FRAGMENT_H
#include "engine/sim/warp.h"

enum { SIDE_LIMIT = 32, TILE_ROWS = 8, LANES_PER_ROW = 4, ROW_BYTES = 16 };
enum part { PART_A, PART_B, PART_C, PART_D };

struct fragment {
    struct ptx_type type;
    bool is_tf32;
    int rows, columns, run;
    int elements;  /* In each lane. */
    int registers; /* wmma gives f16 more than it needs, and the spare ones repeat. */
    int first;     /* Among the operands. */
};

struct tensor_work {
    struct fragment fragments[4];
    bool is_transposed; /* The run of a lane is not side by side in memory. */
};

struct spot {
    int row, column, operand, shift;
};

INLINE int per_register(const struct fragment *fragment) { return MAX(32 / fragment->type.bits, 1); }

/* Where lane 0 holds one of its elements. */
INLINE struct spot spot_of(const struct fragment *fragment, int element)
{
    const int tile = element % fragment->elements / fragment->run, tiles_down = fragment->rows / TILE_ROWS;

    return (struct spot){
        .row = tile % tiles_down * TILE_ROWS,
        .column = tile / tiles_down * LANES_PER_ROW * fragment->run + element % fragment->run,
        .operand = fragment->first + element / per_register(fragment),
        .shift = element % per_register(fragment) * fragment->type.bits,
    };
}

INLINE int row_in(struct spot spot, int lane) { return spot.row + lane / LANES_PER_ROW; }
INLINE int column_in(struct spot spot, int run, int lane) { return spot.column + lane % LANES_PER_ROW * run; }

void require_whole_warp(struct warp *warp, const struct instruction *instruction, uint32_t lanes);

/* D = A B + C. The instruction's detail is its tensor_work. */
void multiply_fragments(struct warp *warp, const struct instruction *instruction, uint32_t lanes);
#endif
