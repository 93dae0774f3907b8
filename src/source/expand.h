/* Puts each header's text in place of its #include, with #line so that errors name the user's file. */
#ifndef CLUTCH_SOURCE_EXPAND_H
#define CLUTCH_SOURCE_EXPAND_H

#include "base/fields.h"
#include "source/named.h"
#include "source/option_list.h"

enum {
    CLUTCH__MAX_EXPANDED_SIZE = 64 << 20,
    CLUTCH__MAX_INCLUDE_DEPTH = 64,
    CLUTCH__MAX_INCLUSIONS = 10000,
};

typedef enum clutch__source_place {
    CLUTCH__SOURCE_TEXT,
    CLUTCH__SOURCE_FILE,
    CLUTCH__SOURCE_NAMED,
} clutch__source_place;

/* What an earlier expansion gave, as a recipe keeps it. */
typedef struct clutch__expanded {
    clutch__bytes text;
    bool may_skip_include;
    clutch__bytes recoded; /* The digest `recoded_bytes`, or empty. */
} clutch__expanded;

typedef struct clutch__expansion {
    clutch__source_place place;
    const char *name; /* The path, the source's name, or what errors call the text. */
    const char *text;
    size_t size;
    const clutch__option_list *options; /* For its -I folders. */
    clutch__named_sources *named;       /* May be NULL. */
    const clutch__expanded *known;      /* If it is set, it is the result, and nothing is read. */

    /* What was found. An include that is not certain is left for the driver. */
    bool looked_at_files; /* So the same call may give another text later. */
    bool uses_time;
    bool unsure;
    size_t missing_at; /* Where the text has the first such directive that no condition hides; else 0. */
    /* There is one inside a condition. The text is whole if the driver skips that branch. */
    bool may_skip_include;
    /* Decoding has changed more than line ends in some header. The digest covers the bytes of all such. */
    bool recoded;
    clutch__digest recoded_bytes;
} clutch__expansion;

/* Appends the whole text to `out`. */
clutch_status clutch__expand(clutch__expansion *expansion, clutch__text *out);

/* An option that may bring in a header that no #include shows, or NULL. */
const clutch__option *clutch__flag_that_may_include(const clutch__option_list *options);

#endif
