/* The tensor cores' instructions: wmma, mma.sync and ldmatrix. */
#include "engine/sim/checks/fault.h"
#include "engine/sim/ops/access.h"
#include "engine/sim/ops/forms.h"
#include "engine/sim/ops/fragment.h"

/* Aims each lane at one of its elements. The operands are the fragment, if it is loaded, then the address and
 * the stride. */
INLINE void aim_at(struct access *access, const struct warp *warp, const struct tensor_work *work,
                   int element)
{
    const struct instruction *instruction = access->instruction;
    const struct spot spot = spot_of(work->fragments, element);
    const int run = work->fragments->run;
    const uint32_t size = (uint32_t)work->fragments->type.bits / 8,
                   stride = (uint32_t)get_lane(warp, &sources_of(instruction)[1], 0) * size;
    const uint64_t row_bytes = work->is_transposed ? size : stride,
                   column_bytes = work->is_transposed ? stride : size;

    access_aim(access, warp, sources_of(instruction), instruction->offset);
    FOR_ALL_LANES (lane)
        access->addresses[lane] +=
            (uint32_t)row_in(spot, lane) * row_bytes + (uint32_t)column_in(spot, run, lane) * column_bytes;
}

static void check_alignment(struct warp *warp, const struct instruction *instruction,
                            const struct fragment *fragment)
{
    const uint64_t address = get_lane(warp, sources_of(instruction), 0) + (uint64_t)instruction->offset;
    const uint64_t stride_bytes =
        get_lane(warp, &sources_of(instruction)[1], 0) * (uint64_t)fragment->type.bits / 8;

    if (address % ROW_BYTES || stride_bytes % ROW_BYTES)
        fault_in_lane(warp, instruction, 0, STATUS_MISALIGNED,
                      "moves a fragment whose rows do not start at multiples of %d bytes. Check the pointer "
                      "and the leading dimension",
                      ROW_BYTES);
}

INLINE void move_part(struct warp *warp, const struct access *access, const struct fragment *fragment,
                      int element, size_t at, size_t size)
{
    const struct instruction *instruction = access->instruction;
    const struct spot spot = spot_of(fragment, element);
    const struct operand *operand = &instruction->operands[spot.operand];
    uint64_t values[WARP_SIZE], held[WARP_SIZE];

    get_lanes(warp, operand, held);
    if (access->kind == ACCESS_STORE) {
        FOR_ALL_LANES (lane)
            held[lane] >>= spot.shift;
        store_part(warp, access, at, size, operand, held, 0);
        return;
    }
    access_read(warp, access, at, size, spot.shift ? NULL : operand, values);
    FOR_ALL_LANES (lane)
        values[lane] = values[lane] << spot.shift | (held[lane] & ((1ULL << spot.shift) - 1));
    set_lanes(warp, operand, access->lanes, values);
}

VECTORISED static void move_fragment(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const struct tensor_work *work = instruction->detail;
    const struct fragment *fragment = work->fragments;
    const int step = work->is_transposed ? 1 : fragment->run,
              filled = fragment->elements / per_register(fragment);
    const uint32_t width = (uint32_t)(step * fragment->type.bits / 8),
                   size = MIN(width, MAX(fragment->type.bits / 8U, WORD_BYTES));
    struct access access;

    require_whole_warp(warp, instruction, lanes);
    check_alignment(warp, instruction, fragment);
    for (int element = 0; element < fragment->elements; element += step) {
        access_begin(&access, warp, instruction, instruction->result_count ? ACCESS_LOAD : ACCESS_STORE,
                     width, lanes);
        access.is_counted = element % per_register(fragment) == 0;
        aim_at(&access, warp, work, element);
        while (access_next(warp, &access))
            for (uint32_t at = 0; at < width; at += size)
                move_part(warp, &access, fragment, element + (int)at * 8 / fragment->type.bits, at, size);
    }
    for (int spare = filled; spare < instruction->result_count; spare++)
        memmove(vector_of(warp, &instruction->operands[spare]),
                vector_of(warp, &instruction->operands[spare - filled]), WARP_SIZE * sizeof(uint32_t));
}

static void take_shape(struct decoder *decoder, int sides[3])
{
    static const int shapes[][3] = {
        { 16, 16, 16 }, { 32, 8, 16 }, { 8, 32, 16 }, { 16, 16, 8 }, { 8, 8, 4 },
        { 16, 8, 4 },   { 16, 8, 8 },  { 16, 8, 16 }, { 16, 8, 32 }, { 8, 8, 16 }
    };

    require(decoder, take_word(decoder, "sync") && take_word(decoder, "aligned"));
    memcpy(sides,
           shapes[need_choice(decoder, WORDS("m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8", "m8n8k4",
                                             "m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32", "m8n8k16"))],
           sizeof *shapes);
}

/* A negative `type` is taken from the opcode. */
static struct fragment describe(struct decoder *decoder, const int sides[3], enum part part, int type)
{
    static const char *const names[] = { "f16", "bf16", "tf32", "f32", "f64", "s8", "u8", "s32", NULL };
    struct fragment fragment = { .rows = sides[part == PART_B], .columns = sides[part >= PART_C ? 1 : 2] };

    type = type < 0 ? need_choice(decoder, names) : type;
    fragment.is_tf32 = text_equal(names[type], "tf32");
    ptx_type_named(fragment.is_tf32 ? "f32" : names[type], &fragment.type);
    fragment.run = part >= PART_C ? 2 : per_register(&fragment);
    fragment.elements = fragment.rows * fragment.columns / WARP_SIZE;
    fragment.registers = text_equal(decoder->name, "wmma") && part < PART_C && type == 0
                             ? 8
                             : fragment.elements / per_register(&fragment);
    require(decoder, fragment.columns % (LANES_PER_ROW * fragment.run) == 0 &&
                         fragment.run >= per_register(&fragment));
    return fragment;
}

static void take_fragment(struct decoder *decoder, struct fragment *fragment, bool is_result)
{
    const struct ptx_operand *registers = take_list(decoder, (size_t)fragment->registers);

    fragment->first = decoder->instruction->operand_count;
    for (int i = 0; i < fragment->registers; i++)
        (is_result ? add_result : add_source)(decoder, &registers[i],
                                              fragment->type.bits == 64 ? fragment->type
                                              : fragment->type.bits == 32 && !fragment->is_tf32
                                                  ? fragment->type
                                                  : B32);
}

static struct tensor_work *new_work(struct decoder *decoder)
{
    struct tensor_work *work = arena_adopt(&decoder->program->arena, allocate(1, sizeof *work));

    decoder->instruction->detail = work;
    return work;
}

/* wmma.load.a ... fragment, [address], stride and wmma.store.d ... [address], fragment, stride */
static void decode_move(struct decoder *decoder)
{
    struct instruction *instruction = decoder->instruction;
    struct tensor_work *work = new_work(decoder);
    const bool loads = need_choice(decoder, WORDS("store", "load"));
    const enum part part = need_choice(decoder, WORDS("a", "b", "c", "d"));
    int sides[3];

    take_shape(decoder, sides);
    work->is_transposed = need_choice(decoder, WORDS("row", "col")) != (part == PART_B);
    instruction->space = take_space(decoder);
    work->fragments[0] = describe(decoder, sides, part, -1);
    if (decoder->has_failed || !require(decoder, decoder->source->operand_count >= 2))
        return;
    if (loads)
        take_fragment(decoder, work->fragments, true);
    instruction->offset = take_address(decoder);
    if (decoder->source->operand_count == 3)
        add_source(decoder, &decoder->source->operands[2], B32);
    else
        add_constant(decoder,
                     (uint64_t)(work->is_transposed ? work->fragments->rows : work->fragments->columns), B32);
    mark_sources_decisive(decoder);
    if (!loads)
        take_fragment(decoder, work->fragments, false);
    decoder->operands_taken += decoder->source->operand_count == 3;
    add_shapes(decoder, 1);
    instruction->type = work->fragments->type;
    instruction->lane_cost = 2 * (uint32_t)work->fragments->elements;
    instruction->run = move_fragment;
}

/* The types come as D, A, B, C, except that wmma on f16 names only D and C. */
static void decode_multiply(struct decoder *decoder)
{
    struct instruction *instruction = decoder->instruction;
    struct fragment *fragments = new_work(decoder)->fragments;
    const bool is_wmma = text_equal(decoder->name, "wmma");
    int sides[3], words_left = 0;

    require(decoder, !is_wmma || take_word(decoder, "mma"));
    take_shape(decoder, sides);
    for (int i = 0; i < 2; i++)
        require(decoder, need_choice(decoder, WORDS("row", "col")) == i || is_wmma);
    take_word(decoder, "rn");
    instruction->saturates = take_word(decoder, "satfinite");
    for (int i = 0; i < WORD_LIMIT; i++)
        words_left += decoder->words[i] != NULL;
    fragments[PART_D] = describe(decoder, sides, PART_D, -1);
    for (enum part part = PART_A; part <= PART_C; part++)
        fragments[part] = describe(decoder, sides, part, words_left == 2 && part != PART_C ? 0 : -1);
    require(decoder, is_integer(fragments[PART_A].type) + is_integer(fragments[PART_B].type) +
                             is_integer(fragments[PART_C].type) ==
                         3 * is_integer(fragments[PART_D].type));
    if (decoder->has_failed)
        return;
    take_fragment(decoder, &fragments[PART_D], true);
    for (enum part part = PART_A; part <= PART_C; part++)
        take_fragment(decoder, &fragments[part], false);
    instruction->role = ROLE_OWN;
    instruction->flops =
        is_integer(fragments[PART_D].type) ? 0 : (uint32_t)(2 * sides[0] * sides[1] * sides[2] / WARP_SIZE);
    instruction->cost = (uint32_t)(sides[0] * sides[1] * sides[2] / 3);
    instruction->run = multiply_fragments;
}

/* Lanes 8i to 8i + 7 give the addresses of the rows of matrix i. */
static void load_tiles(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const struct fragment *fragment = ((const struct tensor_work *)instruction->detail)->fragments;
    const int step = instruction->variant ? 1 : 2;
    struct access rows, access;

    require_whole_warp(warp, instruction, lanes);
    access_aim(&rows, warp, sources_of(instruction), instruction->offset);
    for (int element = 0; element < fragment->elements; element += step) {
        access_begin(&access, warp, instruction, ACCESS_LOAD, 2 * (uint32_t)step, lanes);
        access.is_counted = element % 2 == 0;
        FOR_EACH_LANE (lane, ALL_LANES) {
            const uint32_t across = lane / LANES_PER_ROW,
                           along = lane % LANES_PER_ROW * 2 + (uint32_t)element % 2;
            const uint64_t row =
                rows.addresses[(uint32_t)element / 2 * TILE_ROWS + (instruction->variant ? along : across)];
            if (row % ROW_BYTES)
                fault_in_lane(warp, instruction, lane, STATUS_MISALIGNED,
                              "loads a matrix row that does not start at a multiple of %d bytes", ROW_BYTES);
            access.addresses[lane] = row + 2 * (instruction->variant ? across : along);
        }
        while (access_next(warp, &access))
            move_part(warp, &access, fragment, element, 0, access.width);
    }
}

static void decode_ldmatrix(struct decoder *decoder)
{
    struct instruction *instruction = decoder->instruction;
    struct fragment *fragment = new_work(decoder)->fragments;
    const int count = 1 << need_choice(decoder, WORDS("x1", "x2", "x4"));

    require(decoder, take_word(decoder, "sync") && take_word(decoder, "aligned") &&
                         take_word(decoder, "m8n8") && take_word(decoder, "b16"));
    *fragment = (struct fragment){
        .type = B16, .rows = TILE_ROWS, .run = 2, .elements = 2 * count, .registers = count
    };
    instruction->variant = take_word(decoder, "trans");
    instruction->space = take_space(decoder);
    instruction->type = B16;
    take_fragment(decoder, fragment, true);
    instruction->offset = take_address(decoder);
    mark_sources_decisive(decoder);
    add_shapes(decoder, 1);
    instruction->lane_cost = 8 * (uint32_t)count;
    instruction->run = load_tiles;
}

const struct opcode matrix_opcodes[] = {
    { "wmma", decode_move },
    { "wmma", decode_multiply },
    { "mma", decode_multiply },
    { "ldmatrix", decode_ldmatrix },
    { 0 },
};
