#include "engine/sim/checks/watch.h"

#include "engine/sim/memory/pages.h"

enum { LEAST_MARGIN = 512 };

/* A shared array belongs to one kernel, so it keeps its level from one launch to the next. */
void watch_start_launch(struct grid *grid)
{
    const struct windows *wide = &grid->regions->wide;

    for (size_t i = 0; i < wide->count; i++)
        wide->items[i]->wanted_scrutiny = SCRUTINY_GLANCE;
}

static bool apply_scrutiny(struct region *region)
{
    region->scrutiny = region->wanted_scrutiny;
    region->examined = region->wanted_examined;
    region->uses = 0;
    return region->scrutiny >= SCRUTINY_EXAMINE_WORDS;
}

void watch_start_attempt(struct grid *grid)
{
    const struct windows *wide = &grid->regions->wide;

    grid->is_examining = false;
    for (size_t i = 0; i < grid->program->shared_count; i++)
        grid->is_examining |= apply_scrutiny(grid->program->shared[i]);
    for (size_t i = 0; i < wide->count; i++) {
        if (apply_scrutiny(wide->items[i])) {
            wide->items[i]->history = history_open(wide->items[i]);
            grid->is_examining = true;
            grid->needs_order = true;
        }
    }
}

void watch_end_attempt(struct grid *grid)
{
    const struct windows *wide = &grid->regions->wide;

    for (size_t i = 0; i < wide->count; i++) {
        free(wide->items[i]->history);
        wide->items[i]->history = NULL;
    }
}

void watch_open(struct block *block)
{
    const struct program *program = block->program;

    block->cells = allocate(block->shared.size / WORD_BYTES, sizeof *block->cells);
    block->watches = allocate(program->shared_count, sizeof *block->watches);
    for (size_t i = 0; i < program->shared_count; i++)
        if (program->shared[i]->scrutiny >= SCRUTINY_EXAMINE_WORDS)
            block->watches[i].history = history_open(program->shared[i]);
}

void watch_close(struct block *block)
{
    for (size_t i = 0; i < block->program->shared_count; i++)
        free(block->watches[i].history);
    free(block->watches);
    free(block->cells);
}

void watch_start_block(struct block *block)
{
    memset(block->cells, 0, block->shared.size / WORD_BYTES * sizeof *block->cells);
    for (size_t i = 0; i < block->program->shared_count; i++)
        block->watches[i].epoch = UINT32_MAX;
}

/* A shared array often holds several things, of which few are suspect. The margin grows, so retries are few.
 */
static struct range widened(const struct region *region, size_t offset)
{
    const struct range old = region->examined;
    const size_t middle = offset / LEAST_MARGIN * LEAST_MARGIN;

    if (region->space == PTX_GLOBAL)
        return (struct range){ 0, region->size };
    if (!old.high)
        return (struct range){ middle, middle + LEAST_MARGIN };
    if (offset >= old.high)
        return (struct range){ old.low, 2 * (middle + LEAST_MARGIN) - old.low };
    return (struct range){ offset >= old.low ? old.low : middle - MIN(middle, old.high - middle), old.high };
}

void watch_closer(struct block *block, struct region *region, enum scrutiny scrutiny, size_t suspect_offset)
{
    struct grid *grid = block->grid;

    /* Which place turns suspect first must not depend on the host's threads. */
    if (block->log && scrutiny > SCRUTINY_SCREEN)
        block_demand_order(block);
    omp_set_lock(&grid->lock);
    region->wanted_scrutiny = MAX(region->wanted_scrutiny, scrutiny);
    if (scrutiny > SCRUTINY_SCREEN) {
        region->wanted_examined = widened(region, suspect_offset);
        region->suspect_offset = suspect_offset;
    }
    omp_unset_lock(&grid->lock);
    grid->must_retry = true;
    longjmp(block->escape, ESCAPE_BLOCK);
}
