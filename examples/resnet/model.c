/* Finds the files that scripts/fetch-model.py leaves, and reads the class names. */
#include "model.h"

#include "common/file.h"

#include <cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FETCHER "clutch-fetch-model"
#define FETCHER_PLACE "which lies beside this program, and is scripts/fetch-model.py in the source"

/* The first variable that is set names the folder. scripts/fetch-model.py has the same table. */
static const struct {
    const char *variable;
    const char *below;
} places[] = {
    {"CLUTCH_MODEL_DIR", ""},
    {"XDG_CACHE_HOME", "/clutch-models/resnet18"},
    {"LOCALAPPDATA", "/clutch-models/resnet18"},
    {"HOME", "/.cache/clutch-models/resnet18"},
};

static bool locate(const char *folder, const char *below, const char *name, char *path, failure *why)
{
    if (snprintf(path, MODEL_PATH_SIZE, "%s%s/%s", folder, below, name) >= MODEL_PATH_SIZE)
        return FAIL(why, "the model's path is longer than %d bytes", MODEL_PATH_SIZE - 1);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return FAIL(why, "cannot open %s: %s; fetch the model with " FETCHER ", " FETCHER_PLACE, path,
                    strerror(errno));
    (void)fclose(stream);
    return true;
}

bool model_find(const char *folder, model_files *files, failure *why)
{
    const char *below = "";
    for (size_t i = 0; !folder && i < sizeof places / sizeof *places; i++) {
        const char *value = getenv(places[i].variable);
        if (value && *value) {
            folder = value;
            below = places[i].below;
        }
    }
    if (!folder)
        return FAIL(why, "there is no home folder to find the model in; set CLUTCH_MODEL_DIR");
    return locate(folder, below, "model.safetensors", files->weights, why) &&
           locate(folder, below, "classes.json", files->classes, why);
}

bool class_names_open(const char *path, int count, class_names *names, failure *why)
{
    *names = (class_names){0};
    file_contents file;
    if (!file_read(path, 16 * MEBIBYTE, &file, why))
        return false;
    names->config = cJSON_ParseWithLength((const char *)file.bytes, file.size);
    free(file.bytes);
    if (!names->config)
        return FAIL(why, "%s is not JSON; fetch the model again with " FETCHER " --force", path);
    for (int i = 0; i < count; i++)
        if (!class_name(names, i))
            return FAIL(why, "%s has no name for class %d in id2label", path, i);
    return true;
}

const char *class_name(const class_names *names, int index)
{
    char key[16];
    (void)snprintf(key, sizeof key, "%d", index);
    const cJSON *labels = cJSON_GetObjectItemCaseSensitive(names->config, "id2label");
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(labels, key));
}

void class_names_close(class_names *names)
{
    cJSON_Delete(names->config);
    names->config = NULL;
}
