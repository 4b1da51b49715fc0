#include "engine/ptx/ptx.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static const char *const SPACE_NAMES[] = { "generic", "reg",   "param", "global",
                                           "shared",  "local", "const", NULL };

void ptx_free(struct ptx_module *module)
{
    if (!module)
        return;
    for (size_t i = 0; i < module->function_count; i++) {
        struct ptx_function *function = &module->functions[i];
        free(function->parameters);
        free(function->results);
        free(function->variables);
        free(function->instructions);
        free(function->labels);
        free(function->outer_scopes);
    }
    free(module->functions);
    free(module->variables);
    arena_free(&module->arena);
    free(module);
}

const struct ptx_function *ptx_find_function(const struct ptx_module *module, const char *name)
{
    const struct ptx_function *found = NULL;

    for (size_t i = 0; i < module->function_count && !(found && found->has_body); i++)
        if (text_equal(module->functions[i].name, name))
            found = &module->functions[i];
    return found;
}

const struct ptx_variable *ptx_find_variable(const struct ptx_module *module, const char *name)
{
    for (size_t i = 0; i < module->variable_count; i++)
        if (text_equal(module->variables[i].name, name))
            return &module->variables[i];
    return NULL;
}

bool ptx_type_named(const char *word, struct ptx_type *type)
{
    static const struct {
        const char *name;
        struct ptx_type type;
    } types[] = {
        { "b8", { PTX_BITS, 8, false } },       { "b16", { PTX_BITS, 16, false } },
        { "b32", { PTX_BITS, 32, false } },     { "b64", { PTX_BITS, 64, false } },
        { "b128", { PTX_BITS, 128, false } },   { "u8", { PTX_UNSIGNED, 8, false } },
        { "u16", { PTX_UNSIGNED, 16, false } }, { "u32", { PTX_UNSIGNED, 32, false } },
        { "u64", { PTX_UNSIGNED, 64, false } }, { "s8", { PTX_SIGNED, 8, false } },
        { "s16", { PTX_SIGNED, 16, false } },   { "s32", { PTX_SIGNED, 32, false } },
        { "s64", { PTX_SIGNED, 64, false } },   { "f16", { PTX_FLOAT, 16, false } },
        { "f32", { PTX_FLOAT, 32, false } },    { "f64", { PTX_FLOAT, 64, false } },
        { "f16x2", { PTX_FLOAT, 32, true } },   { "bf16", { PTX_BFLOAT, 16, false } },
        { "bf16x2", { PTX_BFLOAT, 32, true } }, { "pred", { PTX_PREDICATE, 8, false } },
    };

    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (text_equal(word, types[i].name)) {
            *type = types[i].type;
            return true;
        }
    }
    return false;
}

bool ptx_space_named(const char *word, enum ptx_space *space)
{
    const int index = text_index(word, SPACE_NAMES);

    if (index > PTX_GENERIC)
        *space = (enum ptx_space)index;
    return index > PTX_GENERIC;
}

const char *ptx_space_name(enum ptx_space space) { return SPACE_NAMES[space]; }

uint64_t ptx_literal(const struct ptx_operand *number, struct ptx_type type)
{
    union {
        uint64_t bits;
        float single;
        double real;
    } in = { .bits = number->bits }, out = { 0 };

    if (type.kind != PTX_FLOAT || type.is_pair || type.bits < 32 ||
        number->kind == (type.bits == 32 ? PTX_SINGLE : PTX_DOUBLE))
        return number->bits;

    const double real = number->kind == PTX_SINGLE   ? in.single
                        : number->kind == PTX_DOUBLE ? in.real
                                                     : (double)(int64_t)in.bits;
    if (type.bits == 32)
        out.single = (float)real;
    else
        out.real = real;
    return out.bits;
}

/* A mangled name ends with the length and text of its last part, and then perhaps "E", or "_0" for a second
 * variable of that name. */
char *ptx_source_name(const char *symbol)
{
    if (text_starts_with(symbol, "__local_depot"))
        return text_format("a local array");
    for (const char *at = symbol; text_starts_with(symbol, "_Z") && *at; at++) {
        char *name;
        const size_t length = isdigit((unsigned char)*at) ? strtoul(at, &name, 10) : 0;
        if (length == 0 || length > strlen(name))
            continue;
        const char *rest = name + length;
        const bool ends_here =
            !*rest || text_equal(rest, "E") || (*rest == '_' && !rest[strspn(rest, "_0123456789")]);
        if (ends_here && (at[-1] == 'E' || at[-1] == 'L' || *rest == 'E'))
            return text_format("%.*s", (int)length, name);
    }
    return text_format("%s", symbol);
}
