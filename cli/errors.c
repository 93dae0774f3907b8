/* The command's error messages. */
#include "command.h"

#include <stdarg.h>

outcome complain(outcome result, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fflush(stdout);
    fputs("clutch: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return result;
}

outcome out_of_memory(void)
{
    return complain(FAILED, "out of memory");
}

outcome check(clutch_status status)
{
    return status ? complain(FAILED, "%s", clutch_last_error()) : DONE;
}

outcome flush_results(void)
{
    return fflush(stdout) != 0 || ferror(stdout) ? complain(FAILED, "cannot write to standard output") : DONE;
}
