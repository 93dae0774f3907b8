/* The life of a worker process: it opens its parent's device, and compiles what it is sent. */
#include "program/worker.h"

#include <clutch/batch.h>

#include <stdio.h>

static clutch_context *open_same_device(clutch_driver *driver, clutch__bytes greeting)
{
    clutch__bytes wanted = clutch__field(greeting, CLUTCH__SAYS_DEVICE_KEY);
    clutch__bytes quirks = clutch__field(greeting, CLUTCH__SAYS_QUIRKS);
    for (size_t i = 0; i < driver->search.device_count; i++) {
        clutch_device *device = &driver->devices[i];
        clutch__digest key;
        if (clutch__device_key(device, &key) || wanted.size != sizeof key || memcmp(wanted.data, &key, sizeof key) != 0 ||
            quirks.size != sizeof device->quirks)
            continue;
        memcpy(device->quirks, quirks.data, quirks.size);
        char index[24];
        (void)snprintf(index, sizeof index, "%zu", i);
        clutch_context *context = NULL;
        clutch_context_create(&(clutch_context_desc){.driver = driver, .device = index, .cache_mode = CLUTCH_CACHE_OFF}, &context);
        return context;
    }
    return NULL;
}

int clutch_worker_main(void)
{
    clutch__text message = {0};
    clutch__text answer = {0};
    clutch_driver *driver = NULL;
    clutch_context *context = NULL;
    if (clutch__message_receive(CLUTCH__PARENT_CHANNEL, CLUTCH__GREETING, &message)) {
        clutch__bytes greeting = clutch__bytes_of(message.data, message.size);
        clutch_driver_desc desc = {.library = clutch__string_field(greeting, CLUTCH__SAYS_LIBRARY)};
        if (strcmp(clutch__string_field(greeting, CLUTCH__SAYS_RELEASE), clutch_version()) == 0 &&
            !clutch_driver_create(&desc, &driver))
            context = open_same_device(driver, greeting);
    }
    int exit_status = context ? 0 : 1;
    while (context && clutch__message_send(CLUTCH__PARENT_CHANNEL, CLUTCH__ANSWER, &answer) &&
           clutch__message_receive(CLUTCH__PARENT_CHANNEL, CLUTCH__JOB, &message))
        clutch__worker_answer(context, clutch__bytes_of(message.data, message.size), &answer);
    clutch__text_free(&message);
    clutch_context_release(context);
    clutch_driver_release(driver);
    return exit_status;
}
