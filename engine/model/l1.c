#include "engine/model/l1.h"

#include "engine/model/trace.h"

struct cache cache_make(double bytes, size_t most_lines)
{
    const size_t slot_count = most_lines + most_lines / 2 + 1;

    return (struct cache){
        .slots = allocate(slot_count, sizeof(struct cache_line)),
        .slot_count = slot_count,
        .capacity = (uint32_t)(bytes / LINE_BYTES),
    };
}

void cache_free(struct cache *cache) { free(cache->slots); }

struct cache_line *cache_find_line(struct cache *cache, uint64_t line)
{
    const uint64_t scrambled = (line * 0x9e3779b97f4a7c15u) >> 32;
    size_t slot = scrambled * cache->slot_count >> 32;

    while (cache->slots[slot].key && cache->slots[slot].key != line + 1)
        slot = (slot + 1) % cache->slot_count;
    cache->slots[slot].key = line + 1;
    return &cache->slots[slot];
}

unsigned cache_read(struct cache *cache, struct cache_line *line, unsigned sectors, double cycle)
{
    const bool is_on_its_way = cache->capacity && cycle < line->arrives;

    if (!is_on_its_way && cache->brought_in - line->used_at >= cache->capacity)
        line->held = 0;
    const unsigned missing = sectors & ~(unsigned)line->held;

    cache->brought_in += !line->held;
    line->used_at = cache->brought_in;
    line->held |= sectors;
    return missing;
}
