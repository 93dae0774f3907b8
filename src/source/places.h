/* Turns places in the one text that the driver gets back into the user's files and lines. */
#ifndef CLUTCH_SOURCE_PLACES_H
#define CLUTCH_SOURCE_PLACES_H

#include "base/text.h"

/* Appends `file:line: text` for the line of `input` that starts at `line`. */
void clutch__describe_line(const char *input, const char *line, clutch__text *out);

/* Rewrites the log of a compiler that ignores #line. With no memory for that, the log stays as it is. */
void clutch__map_log_lines(const char *input, clutch__text *log);

#endif
