#include "engine/sim/regions.h"

#include <string.h>

#include "base/text.h"

/* Shared addresses must fit in 32 bits, so their windows are narrower. */
enum { WIDE_BITS = 40, NARROW_BITS = 22 };

struct region *regions_add(struct regions *regions, const char *name, enum ptx_space space, size_t size,
                           size_t copies)
{
    unsigned char *bytes = malloc(MAX(size * copies, 1));

    if (!bytes)
        return NULL;
    struct region *region = APPEND(regions->items, regions->count);
    *region = (struct region){ .name = name,
                               .space = space,
                               .size = size,
                               .thread_stride = copies > 1 ? size : 0,
                               .bytes = memset(bytes, POISON_BYTE, size * copies) };
    return region;
}

void regions_drop_from(struct regions *regions, size_t first)
{
    while (regions->count > first)
        free(regions->items[--regions->count].bytes);
}

static uint64_t window_middle(uint64_t window, int bits) { return (2 * window + 1) << (bits - 1); }

uint64_t regions_address(const struct regions *regions, const struct region *region)
{
    return window_middle((uint64_t)(region - regions->items) + 1,
                         region->space == PTX_SHARED ? NARROW_BITS : WIDE_BITS);
}

uint64_t regions_address_of(const struct regions *regions, const char *name)
{
    for (size_t i = regions->count; i-- > 0;)
        if (!regions->items[i].buffer && text_equal(regions->items[i].name, name))
            return regions_address(regions, &regions->items[i]);
    return 0;
}

struct region *regions_find(const struct regions *regions, uint64_t address, int64_t *offset)
{
    const int bits = address >> 32 ? WIDE_BITS : NARROW_BITS;
    const uint64_t window = address >> bits;

    *offset = (int64_t)(address - window_middle(window, bits));
    return window - 1 < regions->count ? &regions->items[window - 1] : NULL;
}
