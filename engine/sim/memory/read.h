/* read.h - access_read(), inline, for loads that are worth a copy of their own. */
#ifndef WARPLAB_READ_H
#define WARPLAB_READ_H
#include "engine/sim/memory/access.h"

/* For the lanes whose value looks unwritten, or all of them if the region is being examined. */
void access_raise_doubts(struct warp *warp, const struct access *access, size_t at, size_t size,
                         const struct operand *result, uint32_t lanes);

/* Call once for an access, before its parts are read. */
INLINE void access_watch_read(struct warp *warp, const struct access *access)
{
    if (!access_is_contested(access))
        return;
    access_glance(warp, access, USE_READ);
    if (access->region->scrutiny == SCRUTINY_SCREEN)
        access_screen(warp, access, USE_READ);
}

/* Defines gather_uint32_t() and so on. Idle lanes read too, at the lowest address, which does no harm. */
#define DEFINE_GATHER(type)                                                                                  \
    INLINE void gather_##type(struct warp *warp, const struct access *access, size_t at,                     \
                              const struct operand *result, type *values)                                    \
    {                                                                                                        \
        const unsigned char *first = access->memory->bytes + access->first + at;                             \
        const int32_t *steps = (const int32_t *)access->steps;                                               \
        uint32_t suspects = 0;                                                                               \
                                                                                                             \
        if (access->is_dense && access->width == sizeof(type))                                               \
            FOR_ALL_LANES(lane)                                                                              \
        values[lane] = ((const type *)first)[lane];                                                          \
        else if (access->shape->is_uniform && !access->region->is_in_frame) FOR_ALL_LANES(lane)              \
            values[lane] = *(const type *)first;                                                             \
        else FOR_ALL_LANES(lane) values[lane] = *(const type *)(first + steps[lane]);                        \
        FOR_ALL_LANES(lane)                                                                                  \
        suspects |= lane_if(values[lane] == (type)-1, lane);                                                 \
        if (access->region->scrutiny >= SCRUTINY_EXAMINE_WORDS)                                              \
            suspects = ALL_LANES;                                                                            \
        if (suspects & access->lanes)                                                                        \
            access_raise_doubts(warp, access, at, sizeof(type), result, suspects & access->lanes);           \
    }

DEFINE_GATHER(uint8_t)
DEFINE_GATHER(uint16_t)
DEFINE_GATHER(uint32_t)
DEFINE_GATHER(uint64_t)
#endif
