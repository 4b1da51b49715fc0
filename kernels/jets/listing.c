/* The jets of a clustering, in the order and the form that people ask for. */
#include <stdio.h>

#include "base/memory.h"
#include "kernels/jets/jets.h"

static int by_falling_pt(const void *left, const void *right)
{
    const struct jet *a = left, *b = right;

    return a->pt != b->pt ? (a->pt < b->pt) - (a->pt > b->pt) : a->leader - b->leader;
}

static struct jet as_jet(struct momentum momentum, int leader)
{
    const struct point point = point_of(momentum, CAMBRIDGE_AACHEN);

    return (struct jet){ sqrt(pt_squared(momentum)), point.rapidity, point.phi, leader, 0 };
}

struct jet_list jets_of_event(const struct clustering *batch, int event, double ptmin)
{
    const int start = batch->starts[event], count = batch->starts[event + 1] - start;
    const int *merged_into = batch->merged_into + start;
    struct jet_list list = { allocate(count, sizeof(struct jet)), 0, allocate(count, sizeof(int)) };

    for (int i = 0; i < count; i++) {
        const struct momentum momentum = batch->momenta[start + i];
        list.jet_of[i] = -1;
        if (merged_into[i] == i && pt_squared(momentum) >= square(ptmin))
            list.jets[list.count++] = as_jet(momentum, i);
    }
    qsort(list.jets, list.count, sizeof *list.jets, by_falling_pt);
    for (int jet = 0; jet < list.count; jet++)
        list.jet_of[list.jets[jet].leader] = jet;
    for (int i = 0; i < count; i++) {
        if (merged_into[i] >= 0 && merged_into[i] < i)
            list.jet_of[i] = list.jet_of[merged_into[i]];
        if (list.jet_of[i] >= 0)
            list.jets[list.jet_of[i]].constituents++;
    }
    return list;
}

void jet_list_free(struct jet_list *list)
{
    free(list->jets);
    free(list->jet_of);
}

char *jets_csv(const struct clustering *batch, double ptmin, size_t *size)
{
    char *text = NULL;
    FILE *stream = open_memstream(&text, size);

    if (!stream)
        return NULL;
    bool is_whole = fputs("event,jet,pt,rapidity,phi,constituents\n", stream) >= 0;
    for (int event = 0; is_whole && event < batch->event_count; event++) {
        struct jet_list list = jets_of_event(batch, event, ptmin);
        for (int i = 0; i < list.count; i++) {
            const struct jet *jet = &list.jets[i];
            is_whole &= fprintf(stream, "%d,%d,%.15g,%.15g,%.15g,%d\n", event, i, jet->pt, jet->rapidity,
                                jet->phi, jet->constituents) > 0;
        }
        jet_list_free(&list);
    }
    if (fclose(stream) == 0 && is_whole)
        return text;
    free(text);
    return NULL;
}

static json_t *describe(const struct jet *jet)
{
    json_t *mark = json_object();

    set_number(mark, "rapidity", jet->rapidity);
    set_number(mark, "phi", jet->phi);
    set_number(mark, "pt", jet->pt);
    return mark;
}

json_t *jets_picture(const struct clustering *batch, const struct momentum *particles, int event, double r,
                     double ptmin)
{
    enum { MOST_DRAWN = 2000 };
    const int start = batch->starts[event], count = batch->starts[event + 1] - start;
    struct jet_list list = jets_of_event(batch, event, ptmin);
    struct jet *sorted = allocate(count, sizeof *sorted);
    json_t *drawn_particles = json_array(), *drawn_jets = json_array();

    for (int i = 0; i < count; i++)
        sorted[i] = as_jet(particles[start + i], i);
    qsort(sorted, count, sizeof *sorted, by_falling_pt);
    for (int i = 0; i < MIN(count, MOST_DRAWN); i++) {
        json_t *mark = describe(&sorted[i]);
        if (list.jet_of[sorted[i].leader] >= 0)
            set_integer(mark, "jet", list.jet_of[sorted[i].leader]);
        json_array_append_new(drawn_particles, mark);
    }
    for (int jet = 0; jet < MIN(list.count, MOST_DRAWN); jet++)
        json_array_append_new(drawn_jets, describe(&list.jets[jet]));
    free(sorted);
    jet_list_free(&list);
    return json_pack("{ss sf so so}", "kind", "event", "r", r, "particles", drawn_particles, "jets",
                     drawn_jets);
}
