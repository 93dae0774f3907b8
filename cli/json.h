/* The command's JSON. Each addition returns false when out of memory. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "command.h"

#include <cJSON.h>

typedef enum json_style {
    JSON_ONE_LINE,
    JSON_INDENTED,
    JSON_PART,      /* One line that is not ended. */
    JSON_LEFT_OPEN, /* The same, without the last bracket, so that the caller can add members. */
} json_style;

/* With a NULL name these three append to an array. Bytes that are not UTF-8 become U+FFFD. */
bool json_add_text(cJSON *parent, const char *name, const char *text, size_t length);
bool json_add_number(cJSON *parent, const char *name, uint64_t number);
bool json_add_signed(cJSON *parent, const char *name, int64_t number);

bool json_add_string(cJSON *parent, const char *name, const char *text);
bool json_add_identity(cJSON *object, const clutch_identity *identity);

/* Prints the value if it is `whole`, and frees it. */
outcome json_print(cJSON *value, bool whole, json_style style, FILE *stream);

#endif
