/* clutch identify: says what a device's strings mean, with no driver. */
#include "json.h"

static outcome identify(const request *asked)
{
    clutch_identity identity;
    if (check(clutch_identify(&asked->strings, &identity)))
        return FAILED;
    cJSON *object = cJSON_CreateObject();
    return json_print(object, json_add_identity(object, &identity), JSON_ONE_LINE, stdout);
}

const command identify_command = {
    .name = "identify",
    .synopsis = "[--name S] [--version S] [--driver S] [--vendor S] [--platform S]",
    .summary = "Name the GPU and the driver behind a device's strings.",
    .takes = TAKES_STRINGS,
    .run = identify,
};
