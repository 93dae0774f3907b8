/* Mends what NVIDIA's compiler writes for a kernel with no arguments. */
#include "program/ptx.h"

#include <string.h>

static const char assembler_error[] = "ptxas application ptx input";

bool clutch__ptx_is_unparsed(const clutch__text *log)
{
    const char *error = strstr(clutch__text_string(log), assembler_error);
    return error && strstr(error, "Parsing error");
}

bool clutch__ptx_mend(const clutch__text *ptx, clutch__text *mended)
{
    static const char title[] = "{\n\t\"cl_kernel_";
    const char *copied = ptx->data;
    for (const char *at = strstr(copied, title); at; at = strstr(at, title)) {
        at += strlen(title);
        at += strcspn(at, "\"");
        if (!clutch__starts_with(at, "\"\n}"))
            continue;
        clutch__text_append(mended, copied, (size_t)(at - copied));
        clutch__text_add(mended, "\",\n\t\"");
        copied = at;
    }
    clutch__text_append(mended, copied, ptx->size - (size_t)(copied - ptx->data));
    return copied != ptx->data && !mended->failed;
}

void clutch__ptx_drop_errors(clutch__text *log)
{
    const char *error = strstr(clutch__text_string(log), assembler_error);
    if (error)
        clutch__text_truncate(log, (size_t)(error - log->data));
}
