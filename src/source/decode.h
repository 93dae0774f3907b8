/* Source text as people save it, made into the one form that drivers all accept. */
#ifndef CLUTCH_SOURCE_DECODE_H
#define CLUTCH_SOURCE_DECODE_H

#include "base/text.h"

enum { CLUTCH__MAX_SOURCE_SIZE = 16 << 20 };

/* Appends UTF-8 with no byte-order mark and no NUL, in which every line ends with \n. The input may be UTF-8
 * with stray Latin-1, or UTF-16, with any kind of line end. `name` is for errors. */
clutch_status clutch__source_decode(const char *bytes, size_t size, const char *name, clutch__text *out);

/* The same for a file. */
clutch_status clutch__source_read(const char *path, clutch__text *out);

#endif
