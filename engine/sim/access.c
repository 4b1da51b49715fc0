/* Loads, stores, atomics and texture reads, with the sectors and bank conflicts that they cost. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "engine/sim/arithmetic.h"
#include "engine/sim/warp.h"

enum { SECTOR_BYTES = 32, BANK_BYTES = 4, BANK_COUNT = 32 };

struct distinct {
    uint64_t values[WARP_SIZE * 4];
    size_t count;
};

static bool add_distinct(struct distinct *set, uint64_t value)
{
    for (size_t i = set->count; i-- > 0;)
        if (set->values[i] == value)
            return false;
    set->values[set->count++] = value;
    return true;
}

/* A pass serves 128 bytes, so wide accesses are served a half or a quarter of a warp at a time. */
static uint64_t bank_conflicts(const uint64_t *addresses, uint32_t lanes, size_t width)
{
    const uint32_t words = (uint32_t)DIVIDE_UP(width, BANK_BYTES), group = WARP_SIZE / words;
    uint64_t conflicts = 0;

    for (uint32_t first = 0; first < WARP_SIZE; first += group) {
        struct distinct seen;
        int queue[BANK_COUNT] = { 0 }, longest = 1;
        seen.count = 0;
        FOR_EACH_LANE (lane, lanes & UINT32_MAX >> (WARP_SIZE - group) << first) {
            const uint64_t word = addresses[lane] / BANK_BYTES;
            queue[word % BANK_COUNT] += add_distinct(&seen, word);
            longest = MAX(longest, queue[word % BANK_COUNT]);
        }
        conflicts += (uint64_t)longest - 1;
    }
    return conflicts;
}

static void count(struct counters *counters, enum opcode opcode, enum ptx_space space,
                  const uint64_t *addresses, uint32_t lanes, size_t width)
{
    if (opcode == OP_atom) {
        counters->atomics++;
    } else if (space == PTX_SHARED) {
        counters->shared_requests++;
        counters->shared_bank_conflicts += bank_conflicts(addresses, lanes, width);
    } else if (space == PTX_GLOBAL) {
        struct distinct sectors;
        sectors.count = 0;
        FOR_EACH_LANE (lane, lanes)
            add_distinct(&sectors, addresses[lane] / SECTOR_BYTES);
        *(opcode == OP_ld ? &counters->global_load_requests : &counters->global_store_requests) += 1;
        *(opcode == OP_ld ? &counters->global_load_sectors : &counters->global_store_sectors) +=
            sectors.count;
    }
}

static bool check(const struct warp *warp, const struct region *region, int64_t offset, size_t width,
                  bool writes)
{
    const char *verb = writes ? "writes" : "reads";

    if (!region)
        return outcome_fail(warp->outcome, STATUS_OUT_OF_BOUNDS,
                            "a thread %s an address that is in no buffer", verb);
    const int64_t element = region->buffer ? (int64_t)element_size(region->buffer->type) : (int64_t)width;
    if (offset < 0 || (size_t)offset + width > region->size)
        return outcome_fail(warp->outcome, STATUS_OUT_OF_BOUNDS,
                            "a thread %s %s[%" PRId64 "], which has %" PRId64 " elements", verb, region->name,
                            offset / element, (int64_t)region->size / element);
    if ((size_t)offset % width != 0)
        return outcome_fail(warp->outcome, STATUS_MISALIGNED,
                            "a thread %s %zu bytes at byte %" PRId64 " of %s", verb, width, offset,
                            region->name);
    if (writes && region->buffer && region->buffer->is_read_only)
        return outcome_fail(warp->outcome, STATUS_OUT_OF_BOUNDS, "a thread writes to the input %s",
                            region->name);
    return true;
}

static uint64_t combine(const struct instruction *atom, uint64_t old, uint64_t b, uint64_t c)
{
    if (HAS(atom, exch))
        return b;
    if (HAS(atom, cas))
        return old == widen(b, atom->type) ? c : old;
    const enum opcode opcode = HAS(atom, add)   ? OP_add
                               : HAS(atom, min) ? OP_min
                               : HAS(atom, max) ? OP_max
                               : HAS(atom, and) ? OP_and
                                                : OP_or;
    return evaluate(atom, opcode, (const uint64_t[OPERAND_LIMIT]){ old, b });
}

static void move(struct warp *warp, const struct instruction *instruction, uint32_t lane,
                 unsigned char *bytes, int part)
{
    const size_t size = (size_t)instruction->type.bits / 8;
    const struct operand *operands = instruction->operands;
    uint64_t old = 0, value;

    memcpy(&old, bytes, size);
    if (instruction->opcode != OP_ld) {
        value = instruction->opcode == OP_st ? warp_read(warp, operands[1 + part], lane)
                                             : combine(instruction, old, warp_read(warp, operands[2], lane),
                                                       warp_read(warp, operands[3], lane));
        memcpy(bytes, &value, size);
    }
    if (instruction->opcode != OP_st)
        warp_write(warp, operands[part], lane, widen(old, instruction->type));
}

static void observe(const struct warp *warp, const struct instruction *instruction,
                    struct observed_access access)
{
    access.block = warp->block;
    access.warp = (int)(warp->first_thread / WARP_SIZE);
    access.site = (size_t)(instruction - warp->program->instructions);
    if (warp->batch->observe && warp->is_observed && access.lanes && access.space != PTX_PARAM)
        warp->batch->observe(warp->batch->context, &access);
}

bool warp_access(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    const int parts = HAS(instruction, v4) ? 4 : HAS(instruction, v2) ? 2 : 1;
    const size_t size = (size_t)instruction->type.bits / 8, width = size * (size_t)parts;
    const struct operand address = instruction->operands[instruction->opcode == OP_st ? 0 : parts];
    const struct region *region = NULL;
    uint64_t addresses[WARP_SIZE];
    int64_t offset;

    if (size == 0 || size > sizeof(uint64_t))
        return outcome_fail(warp->outcome, STATUS_UNSUPPORTED, "the simulator cannot run %s",
                            instruction->source->opcode);
    FOR_EACH_LANE (lane, lanes) {
        addresses[lane] =
            warp_read(warp, address, lane) & (instruction->space == PTX_SHARED ? UINT32_MAX : UINT64_MAX);
        region = regions_find(warp->regions, addresses[lane], &offset);
        if (!check(warp, region, offset, width, instruction->opcode != OP_ld))
            return false;
        unsigned char *bytes = region->bytes + (warp->first_thread + lane) * region->thread_stride + offset;
        for (int part = 0; part < parts; part++)
            move(warp, instruction, lane, bytes + (size_t)part * size, part);
    }
    if (!region)
        return true;
    count(warp->counters, instruction->opcode, region->space, addresses, lanes, width);
    observe(warp, instruction,
            (struct observed_access){ .kind = instruction->opcode == OP_ld   ? ACCESS_LOAD
                                              : instruction->opcode == OP_st ? ACCESS_STORE
                                                                             : ACCESS_ATOMIC,
                                      .space = region->space,
                                      .lanes = lanes,
                                      .addresses = addresses,
                                      .region_bytes = region->size,
                                      .width = width });
    return true;
}

static int64_t coordinate(const struct warp *warp, const struct instruction *tex, int axis, uint32_t lane)
{
    const uint64_t bits = warp_read(warp, tex->operands[5 + axis], lane);

    return tex->source_type.kind == PTX_FLOAT
               ? (int64_t)floor(fmin(fmax(real_of(bits, tex->source_type), -1), 1e9))
               : (int32_t)bits;
}

bool warp_fetch_texture(struct warp *warp, const struct instruction *instruction, uint32_t lanes)
{
    uint64_t addresses[WARP_SIZE];
    struct observed_access access = {
        .kind = ACCESS_TEXTURE, .space = PTX_GLOBAL, .lanes = lanes, .addresses = addresses
    };

    FOR_EACH_LANE (lane, lanes) {
        int64_t offset;
        const struct region *region =
            regions_find(warp->regions, warp_read(warp, instruction->operands[4], lane), &offset);
        if (!region || !region->buffer || element_size(region->buffer->type) > sizeof(uint32_t))
            return outcome_fail(warp->outcome, STATUS_OUT_OF_BOUNDS,
                                "a thread reads a texture that the plan did not make");

        const struct buffer *buffer = region->buffer;
        const int64_t texels = (int64_t)buffer->count / buffer->components, width = (int64_t)buffer->width;
        const size_t size = element_size(buffer->type);
        int64_t texel = coordinate(warp, instruction, 0, lane);
        if (HAS(instruction, 2d) && buffer->space == BUFFER_TEXTURE)
            texel = MIN(MAX(coordinate(warp, instruction, 1, lane), 0), texels / width - 1) * width +
                    MIN(MAX(texel, 0), width - 1);
        access.region_bytes = region->size;
        access.width = size * (size_t)buffer->components;
        addresses[lane] = regions_address(warp->regions, region) + (uint64_t)texel * access.width;
        for (int part = 0; part < 4; part++) {
            uint64_t value = 0;
            if (part < buffer->components && texel >= 0 && texel < texels)
                memcpy(&value, region->bytes + (size_t)(texel * buffer->components + part) * size, size);
            warp_write(warp, instruction->operands[part], lane, value);
        }
    }
    observe(warp, instruction, access);
    warp->counters->texture_requests += lanes != 0;
    return true;
}
