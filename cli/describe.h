/* A device's facts, for people and as JSON. */
#ifndef CLI_DESCRIBE_H
#define CLI_DESCRIBE_H

#include "json.h"

/* `chosen` marks the device that the other subcommands would use. */
void describe_device(const clutch_device *device, size_t index, bool chosen);

/* Appends an object to the array. */
bool describe_device_in_json(cJSON *array, const clutch_device *device, size_t index, bool chosen);

/* The start of a line of such a description. */
void describe_label(const char *label);

#endif
