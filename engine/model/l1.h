/* l1.h - one block's share of L1, which also remembers all that the block has ever touched. */
#ifndef WARPLAB_L1_H
#define WARPLAB_L1_H
#include <stddef.h>
#include <stdint.h>

/* The masks have a bit for each sector. */
struct cache_line {
    uint64_t key;     /* The line's number plus one, or 0 in a free slot. */
    uint32_t used_at; /* How many lines had been brought in when it was last used. */
    uint8_t held, ever_read, ever_written;
    double arrives; /* The cycle from which its latest sectors are there. */
};

struct cache {
    struct cache_line *slots; /* A hash table. */
    size_t slot_count;
    uint32_t capacity, brought_in; /* In lines. */
};

struct cache cache_make(double bytes, size_t most_lines);
void cache_free(struct cache *cache);

struct cache_line *cache_find_line(struct cache *cache, uint64_t line);

/* Returns those of the sectors that were missing. They are held from now on, until the cache has taken in
 * as many other lines as it has room for. */
unsigned cache_read(struct cache *cache, struct cache_line *line, unsigned sectors, double cycle);
#endif
