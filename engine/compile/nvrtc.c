#include "engine/compile/nvrtc.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/kit.h"
#include "base/memory.h"
#include "base/text.h"
#include "engine/compile/compiler_log.h"
#include "engine/compile/confine.h"
#include "engine/outcome.h"
#include "engine/toolkit.h"

#define NVRTC_FUNCTIONS(X)                                                                                   \
    X(nvrtcVersion)                                                                                          \
    X(nvrtcCreateProgram)                                                                                    \
    X(nvrtcDestroyProgram)                                                                                   \
    X(nvrtcAddNameExpression)                                                                                \
    X(nvrtcCompileProgram)                                                                                   \
    X(nvrtcGetProgramLogSize)                                                                                \
    X(nvrtcGetProgramLog)                                                                                    \
    X(nvrtcGetPTXSize)                                                                                       \
    X(nvrtcGetPTX)                                                                                           \
    X(nvrtcGetCUBINSize)                                                                                     \
    X(nvrtcGetCUBIN)                                                                                         \
    X(nvrtcGetLoweredName)

struct nvrtc {
    NVRTC_FUNCTIONS(TOOLKIT_POINTER)
    int major, minor;
    const char *library_path;
    char *include_folder;
    struct confinement confinement;
};

struct strings {
    const char **items;
    size_t count;
};

static bool load(struct nvrtc *table, struct error *err)
{
    void *library = toolkit_open("nvrtc");
    bool found = library || fail(err,
                                 "NVRTC, which compiles the kernels, is missing; run "
                                 "%s/scripts/setup/cuda.sh, or point CUDA_HOME at a CUDA Toolkit",
                                 kit_folder());
    Dl_info where;

    NVRTC_FUNCTIONS(TOOLKIT_LOOKUP)
    if (!found || !dladdr((void *)table->nvrtcVersion, &where))
        return false;
    table->nvrtcVersion(&table->major, &table->minor);
    table->library_path = where.dli_fname;
    table->include_folder = toolkit_include_folder((void *)table->nvrtcVersion);

    /* NVRTC would load this only later, when it can no longer be opened. */
    char *folder = path_folder(where.dli_fname);
    char *builtins = text_format("%s/libnvrtc-builtins.so.%d.%d", folder, table->major, table->minor);
    found = dlopen(builtins, RTLD_NOW) || fail(err, "NVRTC is incomplete: %s", dlerror());
    free(builtins);
    free(folder);
    return found;
}

static struct strings options_for(const struct nvrtc *nvrtc, const json_t *job, struct arena *arena)
{
    static const char *const fixed[] = { "-std=c++17", "-lineinfo", "--ptxas-options=-v", "--device-int128" };
    const int compute = (int)get_integer(job, "compute");
    struct strings options = { 0 };
    const char *name;
    json_t *value;

#define ADD(...) *APPEND(options.items, options.count) = arena_adopt(arena, text_format(__VA_ARGS__))
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        ADD("%s", fixed[i]);
    /* Hopper's own instructions need the "a". */
    ADD("-arch=sm_%d%s", compute, compute == 90 && get_flag(job, "for_gpu") ? "a" : "");
    if (nvrtc->major * 100 + nvrtc->minor >=
        1209) /* From 12.9 on, NVRTC starts the driver unless told not to. */
        ADD("--no-cache");
    if (nvrtc->confinement.folder) {
        ADD("-I%s", nvrtc->confinement.folder);
        ADD("-I%s/cccl", nvrtc->confinement.folder);
    }
    json_object_foreach (json_object_get(job, "defines"), name, value)
        ADD("-D%s=%s", name,
            json_is_string(value) ? json_string_value(value)
                                  : (char *)arena_adopt(arena, json_dumps(value, JSON_ENCODE_ANY)));
#undef ADD
    arena_adopt(arena, options.items);
    return options;
}

static nvrtcProgram create_program(const struct nvrtc *nvrtc, const json_t *job)
{
    struct strings names = { 0 }, texts = { 0 };
    nvrtcProgram program = NULL;
    const char *name;
    json_t *value;

    json_object_foreach (json_object_get(job, "headers"), name, value) {
        *APPEND(names.items, names.count) = name;
        *APPEND(texts.items, texts.count) = json_string_value(value);
    }
    nvrtc->nvrtcCreateProgram(&program, get_text(job, "source"), get_text(job, "name"), (int)names.count,
                              texts.items, names.items);
    json_object_foreach (json_object_get(job, "kernels"), name, value)
        nvrtc->nvrtcAddNameExpression(program, name);
    free(names.items);
    free(texts.items);
    return program;
}

/* NVRTC hands over each product in two calls: its size, then its bytes. */
static char *fetch(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                   nvrtcResult (*get)(nvrtcProgram, char *), size_t *size, struct arena *arena)
{
    *size = 0;
    get_size(program, size);
    char *bytes = arena_adopt(arena, allocate(*size + 1, 1));
    get(program, bytes);
    return bytes;
}

static void collect(const struct nvrtc *nvrtc, nvrtcProgram program, const json_t *job, const char *log,
                    json_t *module, struct arena *arena)
{
    json_t *kernels = json_object(), *wanted;
    const char *name, *symbol;
    size_t size;

    json_object_foreach (json_object_get(job, "kernels"), name, wanted)
        if (nvrtc->nvrtcGetLoweredName(program, name, &symbol) == NVRTC_SUCCESS)
            json_object_set_new(kernels, name, log_resources(log, symbol));
    json_object_set_new(module, "kernels", kernels);

    const char *ptx = fetch(program, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, &size, arena);
    const char *release = strstr(ptx, ", V");
    set_text(module, "ptx", ptx);
    if (release)
        json_object_set_new(module, "compiler",
                            json_sprintf("NVRTC %.*s", (int)strcspn(release + 3, "\n"), release + 3));
    if (get_flag(job, "for_gpu")) {
        const char *cubin = fetch(program, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, &size, arena);
        set_text(module, "cubin", arena_adopt(arena, text_to_hex(cubin, size)));
    }
}

static json_t *compile_job(const struct nvrtc *nvrtc, const json_t *job)
{
    struct arena arena = { 0 };
    const struct strings options = options_for(nvrtc, job, &arena);
    nvrtcProgram program = create_program(nvrtc, job);
    const nvrtcResult result = nvrtc->nvrtcCompileProgram(program, (int)options.count, options.items);
    json_t *module = outcome_new();
    size_t size;
    const char *log = fetch(program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, &size, &arena);

    set_text(module, "log", arena_adopt(&arena, log_for_people(log)));
    if (result == NVRTC_SUCCESS)
        collect(nvrtc, program, job, log, module, &arena);
    else
        log_first_error(log, get_text(job, "name"), module);
    nvrtc->nvrtcDestroyProgram(&program);
    arena_free(&arena);
    return module;
}

static json_t *describe(const struct nvrtc *nvrtc, off_t library_bytes)
{
    /* The size tells one patch release from another, for the cache. */
    return json_pack("{so so sI so sb sb si}", "compiler",
                     json_sprintf("NVRTC %d.%d", nvrtc->major, nvrtc->minor), "library",
                     json_text(nvrtc->library_path), "library_bytes", (json_int_t)library_bytes, "headers",
                     json_text(nvrtc->include_folder ? nvrtc->include_folder : ""), "confined",
                     nvrtc->confinement.is_confined, "unprivileged", nvrtc->confinement.is_unprivileged,
                     "major", nvrtc->major);
}

bool nvrtc_serve(struct wire *wire)
{
    json_t *job = wire_receive(wire), *answer;
    struct nvrtc nvrtc = { 0 };
    struct stat library;
    struct error why = { "NVRTC cannot be read" };

    if (!job)
        return false;
    /* The PTX names its sources from the working folder, and should not differ with it. */
    if (load(&nvrtc, &why) && stat(nvrtc.library_path, &library) == 0 && chdir("/") == 0) {
        nvrtc.confinement = confine(nvrtc.include_folder);
        answer =
            json_object_get(job, "source") ? compile_job(&nvrtc, job) : describe(&nvrtc, library.st_size);
    } else {
        answer = json_pack("{so}", "missing", json_text(why.message));
    }
    const bool sent = wire_send(wire, answer);
    json_decref(answer);
    json_decref(job);
    free(nvrtc.include_folder);
    return sent;
}
