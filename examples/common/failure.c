/* Formats the message of a failure. */
#include "failure.h"

#include <stdarg.h>
#include <stdio.h>

void failure_describe(failure *why, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    (void)vsnprintf(why->text, sizeof why->text, format, values);
    va_end(values);
}
