/* Says what this machine has, tries it, and gives the remedy for what it lacks. */
#include "base/kit.h"
#include "base/text.h"
#include "engine/compile/compile.h"
#include "engine/toolkit.h"
#include "scripts/session.h"
#include "tui/command.h"

static void report(const char *verdict, const char *part, char *finding)
{
    char *printable = text_printable(finding);

    printf("%-8s %-10s %s\n", verdict, part, printable);
    free(printable);
    free(finding);
}

static bool examine_compiler(void)
{
    struct error why;
    json_t *compiler = compiler_describe(&why);

    if (!compiler) {
        report("missing", "compiler", text_format("%s", why.message));
        return false;
    }
    report("ok", "compiler",
           text_format("%s, in %s", get_text(compiler, "compiler"), get_text(compiler, "library")));
    if (get_text(compiler, "headers")[0])
        report("ok", "headers", text_format("%s", get_text(compiler, "headers")));
    else
        report(
            "absent", "headers",
            text_format("half precision and tensor cores need CUDA's; run %s/scripts/setup/cuda.sh --pinned",
                        kit_folder()));
    if (get_flag(compiler, "confined"))
        report("ok", "confined", text_format("the compiler can read CUDA's headers and no other file"));
    else
        report("absent", "confined",
               text_format("this Linux has no Landlock (5.13 or later); your own runs are not affected"));
    json_decref(compiler);
    return true;
}

/* A real product, compiled, run and checked. */
static json_t *try_backend(struct session *session, const char *backend, struct error *why)
{
    json_t *config = json_pack("{ss ss ss ss sb}", "family", "matmul", "stage", "shared", "size", "33",
                               "backend", backend, "cpu", false);
    json_t *row = session_call(session, "scripts.api.warplab", "run", config, NULL, why);

    json_decref(config);
    if (!row || outcome_status(row) == STATUS_OK)
        return row;
    fail(why, "%s", get_text(row, "message"));
    json_decref(row);
    return NULL;
}

static bool examine_simulator(struct session *session)
{
    struct error why;
    json_t *row = try_backend(session, "sim", &why);

    if (!row) {
        report("broken", "simulator", text_format("%s", why.message));
        return false;
    }
    report("ok", "simulator", text_format("a test kernel gave the right result"));
    if (text_equal(get_text(row, "compiler"), PINNED_COMPILER))
        report("ok", "marks", text_format("final, since the compiler is " PINNED_COMPILER));
    else
        report("absent", "marks",
               text_format("provisional with %s; run %s/scripts/setup/cuda.sh --pinned for " PINNED_COMPILER,
                           get_text(row, "compiler"), kit_folder()));
    json_decref(row);
    return true;
}

static void examine_gpu(struct session *session)
{
    static const struct {
        const char *library, *name, *use;
    } extras[] = {
        { "cublas", "cuBLAS", "comparing matmul with NVIDIA's" },
        { "nppif", "NPP", "comparing convolution with NVIDIA's" },
        { "cupti", "CUPTI", "hardware counters" },
    };
    struct error why;
    json_t *row = try_backend(session, "gpu", &why);

    if (!row) {
        report("absent", "GPU", text_format("%s. Every lab can be done on the simulator", why.message));
        return;
    }
    report("ok", "GPU",
           text_format("a test kernel gave the right result on the %s", get_text(row, "device")));
    json_decref(row);
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        const bool is_there = toolkit_open(extras[i].library);
        report(is_there ? "ok" : "absent", extras[i].name,
               text_format("for %s%s", extras[i].use, is_there ? "" : "; it comes with the CUDA Toolkit"));
    }
}

static enum exit_status examine(json_t *call)
{
    struct error why;
    struct session *session = session_open(NULL, NULL, NULL, &why);

    (void)call;
    if (!session) {
        report("broken", "kit",
               text_format("%s; keep the program beside its share/warplab folder", why.message));
        return EXIT_FAILED;
    }
    report("ok", "kit", text_format("warplab " KIT_VERSION ", in %s", kit_folder()));
    const bool can_simulate = examine_compiler() && examine_simulator(session);
    if (can_simulate)
        examine_gpu(session);
    session_close(session);
    return can_simulate ? EXIT_WELL : EXIT_FAILED;
}

const struct command doctor_command = {
    .name = "doctor",
    .words = "",
    .help = "Say what this machine has, what it lacks and how to get it",
    .run = examine,
};
