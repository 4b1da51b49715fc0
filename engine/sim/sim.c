#include "engine/sim/sim.h"

#include "engine/sim/sampler.h"

static bool has_outputs(const struct task *task, const struct sampler *sampler)
{
    return sampler_coverage(sampler) == COVERED_WHOLE && !get_flag(task->options, "no_outputs");
}

static bool run_step(struct task *task, struct machine *machine, struct sampler *sampler,
                     const struct step *step)
{
    if (step->kind == STEP_VENDOR)
        return outcome_fail(task->outcome, STATUS_UNSUPPORTED, "%s is NVIDIA's own code, which needs a GPU",
                            step->name);
    if (step->kind == STEP_LAUNCH)
        return sampler_launch(sampler, step);
    if (step->kind != STEP_WAIT && (step->kind != STEP_DOWNLOAD || has_outputs(task, sampler)))
        machine_transfer(machine, step);
    return true;
}

static void report(struct task *task, struct machine *machine, const struct model *model,
                   const struct sampler *sampler)
{
    const enum coverage coverage = sampler_coverage(sampler);

    set_text(task->outcome, "time_source", coverage == COVERED_WHOLE ? "modelled" : "sampled");
    if (coverage == COVERED_TOO_LITTLE) {
        model_report_copies(model);
        outcome_flag(task->outcome, "too_long");
        outcome_fail(task->outcome, STATUS_UNCHECKED, "one block is too long to simulate");
        return;
    }
    machine_report(machine);
    set_text(task->outcome, "counter_source", "simulator");
    model_report(model);
    if (!has_outputs(task, sampler))
        outcome_fail(task->outcome, STATUS_UNCHECKED, "only a sample of the blocks was simulated");
}

void sim_run(struct task *task)
{
    struct machine *machine = machine_open(task);
    struct model *model = model_open(task, machine);
    struct sampler *sampler = sampler_open(task, machine, model);
    bool is_well = machine != NULL;

    for (size_t i = 0;
         is_well && sampler_coverage(sampler) != COVERED_TOO_LITTLE && i < task->plan->step_count; i++)
        is_well = run_step(task, machine, sampler, &task->plan->steps[i]);
    if (is_well)
        report(task, machine, model, sampler);
    sampler_close(sampler);
    model_close(model);
    machine_close(machine);
}
