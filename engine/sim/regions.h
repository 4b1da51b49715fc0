/* regions.h - the simulated device's memory. Each buffer and variable lies alone in a wide window of
 * addresses, so an index that is off by one cannot land in a neighbour. */
#ifndef WARPLAB_REGIONS_H
#define WARPLAB_REGIONS_H
#include "engine/plan.h"
#include "engine/ptx/ptx.h"

struct region {
    const char *name;
    enum ptx_space space;
    unsigned char *bytes;
    size_t size;
    size_t thread_stride; /* Local memory has a copy for each thread. */
    const struct buffer *buffer;
};

struct regions {
    struct region *items;
    size_t count;
};

struct region *regions_add(struct regions *regions, const char *name, enum ptx_space space, size_t size,
                           size_t copies);
void regions_drop_from(struct regions *regions, size_t first);

uint64_t regions_address(const struct regions *regions, const struct region *region);
uint64_t regions_address_of(const struct regions *regions, const char *name); /* 0 if there is none. */

/* The region whose window holds the address, or NULL; *offset may lie outside its bytes. */
struct region *regions_find(const struct regions *regions, uint64_t address, int64_t *offset);
#endif
