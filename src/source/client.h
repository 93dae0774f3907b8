/* Prepares a build that an unmodified program asks of the drop-in. The driver gets the client's own text and
 * options, so the key covers those as they are, and the headers that the text reaches. */
#ifndef CLUTCH_SOURCE_CLIENT_H
#define CLUTCH_SOURCE_CLIENT_H

#include "source/prepare.h"

typedef struct clutch__client_build {
    bool is_il;
    clutch__bytes input; /* A NUL follows it. */
    const char *options;
    clutch__bytes constants; /* field(id, bytes)*, in the order in which they were set. */
    /* From a recipe: the text with its headers, so that no file is read. NULL for a text that has none. */
    const clutch__expanded *expanded;
} clutch__client_build;

/* `uncacheable` in the result says why no key can cover the build. Its input has the headers in place, so
 * that another process can compile it. Free it either way. */
void clutch__prepare_client(const clutch__digest *device_key, const clutch__client_build *build,
                            clutch__prepared *prepared);

#endif
