#include "base/memory.h"

#include <string.h>

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(MAX(count, 1), MAX(size, 1));

    if (!memory)
        abort();
    return memory;
}

void *list_grow(void *items, size_t count, size_t item_size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0)
        items = reallocarray(items, count ? 2 * count : 1, item_size);
    if (!items)
        abort();
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

void *arena_adopt(struct arena *arena, void *piece)
{
    *APPEND(arena->pieces, arena->piece_count) = piece;
    return piece;
}

void arena_free(struct arena *arena)
{
    for (size_t i = 0; i < arena->piece_count; i++)
        free(arena->pieces[i]);
    free(arena->pieces);
    *arena = (struct arena){ 0 };
}
