/* Texture reads, as plans set them up: whole-number coordinates, no filtering, and edges repeated. A fetch
 * outside a linear buffer gives zero. */
#include "engine/sim/checks/fault.h"
#include "engine/sim/ops/access.h"
#include "engine/sim/ops/forms.h"

enum { CHANNELS = 4, TEXTURE_COST = 40 };

static int64_t coordinate(const struct warp *warp, const struct instruction *instruction, int axis,
                          uint32_t lane)
{
    const uint32_t bits =
        axis < instruction->variant ? (uint32_t)get_lane(warp, &sources_of(instruction)[1 + axis], lane) : 0;
    const float real = f32_of(bits);

    if (instruction->source_type.kind != PTX_FLOAT)
        return s32_of(bits);
    return real >= 0 ? (int64_t)MIN(real, 0x1p31F) : real < 0 ? -1 : 0;
}

static const struct region *find_texture(struct warp *warp, const struct instruction *instruction,
                                         uint32_t lane)
{
    int64_t offset = 0;
    const struct region *region =
        regions_find(warp->block->regions, get_lane(warp, sources_of(instruction), lane), &offset);

    if (!region || offset != 0 || !region->buffer || element_size(region->buffer->type) > WORD_BYTES ||
        !region->size)
        fault_in_lane(warp, instruction, lane, STATUS_OUT_OF_BOUNDS,
                      "reads a texture that the launch was not given");
    return region;
}

static void fetch_from(struct warp *warp, const struct instruction *instruction, uint32_t lanes,
                       const struct region *texture)
{
    static const uint64_t zeros[WARP_SIZE];
    const struct buffer *buffer = texture->buffer;
    const size_t size = element_size(buffer->type), texel_bytes = size * (size_t)buffer->components;
    const int64_t texels = (int64_t)(texture->size / texel_bytes), width = (int64_t)buffer->width;
    const int64_t last_row = buffer->space == BUFFER_TEXTURE ? texels / width - 1 : 0;
    struct access access;
    uint64_t values[WARP_SIZE];
    uint32_t inside = 0;

    memset(access.addresses, 0, sizeof access.addresses);
    FOR_EACH_LANE (lane, lanes) {
        int64_t texel = coordinate(warp, instruction, 0, lane);
        if (buffer->space == BUFFER_TEXTURE) {
            const int64_t row = coordinate(warp, instruction, 1, lane);
            texel = MIN(MAX(row, 0), last_row) * width + MIN(MAX(texel, 0), width - 1);
        }
        inside |= (uint32_t)(texel >= 0 && texel < texels) << lane;
        access.addresses[lane] = texture->address + (uint64_t)texel * texel_bytes;
    }
    for (int channel = 0; channel < CHANNELS; channel++)
        set_lanes(warp, &instruction->operands[channel], lanes, zeros);
    access_begin(&access, warp, instruction, ACCESS_TEXTURE, (uint32_t)texel_bytes, inside);
    while (access_next(warp, &access)) {
        for (size_t channel = 0; channel < (size_t)buffer->components; channel++) {
            access_read(warp, &access, channel * size, size, &instruction->operands[channel], values);
            set_lanes(warp, &instruction->operands[channel], access.lanes, values);
        }
    }
}

static void fetch(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const uint64_t *handles = vector_of(warp, sources_of(instruction));

    while (lanes) {
        const struct region *texture = find_texture(warp, instruction, first_lane(lanes));
        uint32_t alike = 0;
        FOR_EACH_LANE (lane, lanes)
            alike |= (uint32_t)(handles[lane] == texture->address) << lane;
        fetch_from(warp, instruction, alike, texture);
        lanes &= ~alike;
    }
}

/* tex.2d.v4.f32.s32 {r, g, b, a}, [texture, {x, y}] */
static void decode_tex(struct decoder *decoder)
{
    struct instruction *instruction = decoder->instruction;

    instruction->variant = 1 + need_choice(decoder, WORDS("1d", "2d"));
    instruction->type = take_type(decoder);
    instruction->source_type = take_type(decoder);
    require(decoder,
            take_word(decoder, "v4") && instruction->type.bits == 32 && instruction->source_type.bits == 32);

    const struct ptx_operand *results = take_list(decoder, CHANNELS), *place = take_operand(decoder);
    for (int i = 0; i < CHANNELS; i++)
        add_result(decoder, &results[i], B32);
    if (!require(decoder, place->kind == PTX_ADDRESS && place->item_count == 2 &&
                              place->items[1].item_count >= (size_t)instruction->variant))
        return;
    add_source(decoder, &place->items[0], B64);
    for (int axis = 0; axis < instruction->variant; axis++)
        add_source(decoder, &place->items[1].items[axis], instruction->source_type);
    mark_sources_decisive(decoder);
    add_shapes(decoder, 1);
    instruction->cost = TEXTURE_COST;
    instruction->lane_cost = 3;
    instruction->run = fetch;
}

const struct opcode texture_opcodes[] = { { "tex", decode_tex }, { 0 } };
