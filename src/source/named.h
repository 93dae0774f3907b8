/* Sources that are registered by name, and the folder that overrides them. */
#ifndef CLUTCH_SOURCE_NAMED_H
#define CLUTCH_SOURCE_NAMED_H

#include "base/os.h"
#include "base/table.h"
#include "base/text.h"

typedef struct clutch__named_sources {
    clutch__mutex mutex;
    clutch__table table;
    clutch__table memos; /* See memo.h. */
    uint64_t changes;    /* How often a source has been added. */
    char *folder;        /* NULL for none. */
} clutch__named_sources;

clutch_status clutch__named_open(clutch__named_sources *sources, const char *folder);
void clutch__named_close(clutch__named_sources *sources);
clutch_status clutch__named_add(clutch__named_sources *sources, const char *name, const char *text,
                                size_t size);

/* Rewrites a name with one '/' between its parts, and no "." or ".." that can be resolved. */
void clutch__name_tidy(char *name);

/* Appends the decoded text for a tidy name. `shown` receives the name that errors should use.
 * CLUTCH_NOT_FOUND comes with no error text, since the search for a header meets it often. */
clutch_status clutch__named_read(clutch__named_sources *sources, const char *name, clutch__text *text,
                                 char shown[CLUTCH__PATH_SIZE]);

/* Sets the error for a name that was not found. */
void clutch__named_explain(clutch__named_sources *sources, const char *name);

#endif
