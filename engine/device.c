#include "engine/device.h"

#include <string.h>

#include "base/file.h"
#include "base/kit.h"
#include "base/sandbox.h"
#include "base/text.h"

static json_t *read_profile(const char *name, struct error *err)
{
    if (text_ends_with(name, ".lua"))
        return sandbox_read_data(name, err);

    char *path = text_format("%s/engine/profiles/%s.lua", kit_folder(), name);
    json_t *profile = NULL;
    if (file_exists(path))
        profile = sandbox_read_data(path, err);
    else
        fail(err, "there is no device profile named \"%s\"; `warplab doctor` lists them", name);
    free(path);
    return profile;
}

static bool override(json_t *profile, char *assignment, struct error *err)
{
    const char *key = strsep(&assignment, "=");
    char *end = NULL;
    const double value = assignment ? strtod(assignment, &end) : 0;

    if (!json_is_number(json_object_get(profile, key)))
        return fail(err, "a device profile has no number named \"%s\"", key);
    if (!assignment || *end || !(value > 0 && value < 2e9))
        return fail(err, "%s needs a positive number, as in %s=2", key, key);
    set_number(profile, key, value);
    return true;
}

json_t *profile_load(const char *choice, struct error *err)
{
    char *copy = text_format("%s", choice), *rest = copy;
    json_t *profile = read_profile(strsep(&rest, ","), err);

    while (profile && rest) {
        if (!override(profile, strsep(&rest, ","), err)) {
            json_decref(profile);
            profile = NULL;
        }
    }
    free(copy);
    return profile;
}

struct device device_from_json(const json_t *profile)
{
    struct device device = { 0 };

    snprintf(device.name, sizeof device.name, "%s", get_text(profile, "name"));
#define LIMIT(field) device.field = (int)get_integer(profile, #field);
    DEVICE_LIMITS(LIMIT)
#define SPEED(field) device.field = get_number(profile, #field);
    DEVICE_SPEEDS(SPEED)
    return device;
}
