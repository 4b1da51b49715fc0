#include "datasets/events.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

bool events_new(size_t count, size_t particles, size_t largest, struct events *events, struct error *err)
{
    *events = (struct events){ 0 };
    if (count > EVENT_LIMIT)
        return fail(err, "a batch holds at most %d events, not %zu", EVENT_LIMIT, count);
    if (largest > EVENT_PARTICLE_LIMIT)
        return fail(err, "an event holds at most %d particles, not %zu", EVENT_PARTICLE_LIMIT, largest);
    if (particles > BATCH_PARTICLE_LIMIT)
        return fail(err, "a batch holds at most %d particles in all, not %zu", BATCH_PARTICLE_LIMIT,
                    particles);
    events->momenta = array_new(ELEMENT_F64, 4 * particles, err);
    events->starts = events->momenta ? array_new(ELEMENT_I32, count + 1, err) : NULL;
    if (!events->starts)
        events_release(events);
    return events->starts != NULL;
}

void events_release(struct events *events)
{
    array_release(events->momenta);
    array_release(events->starts);
    *events = (struct events){ 0 };
}

bool events_repeat(const struct events *source, size_t count, struct events *events, struct error *err)
{
    const int32_t *source_starts = source->starts->data;
    const size_t period = source->starts->count - 1, period_particles = source_starts[period];
    const size_t particles = count / period * period_particles + source_starts[count % period];

    if (!events_new(count, particles, 0, events, err))
        return false;
    int32_t *starts = events->starts->data;
    for (size_t event = 0; event <= count; event++)
        starts[event] = (int32_t)(event / period * period_particles) + source_starts[event % period];
    for (size_t done = 0; done < particles; done += period_particles)
        memcpy((double *)events->momenta->data + 4 * done, source->momenta->data,
               MIN(period_particles, particles - done) * sizeof(double[4]));
    return true;
}

void momentum_from_rapidity(double pt, double rapidity, double phi, double mass, double momentum[4])
{
    const double transverse_mass = sqrt(pt * pt + mass * mass), boost = exp(rapidity);

    momentum[0] = pt * cos(phi);
    momentum[1] = pt * sin(phi);
    momentum[2] = transverse_mass * (boost - 1 / boost) / 2;
    momentum[3] = transverse_mass * (boost + 1 / boost) / 2;
}
