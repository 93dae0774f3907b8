/* The mark by which one drop-in knows another. */
#include "mark.h"

#include <string.h>

static char mark[] = "clutch_drop_in";
static void *(CL_API_CALL *look_up_next)(const char *);

static void *CL_API_CALL look_up(const char *name)
{
    if (name && strcmp(name, mark) == 0)
        return mark;
    return look_up_next ? look_up_next(name) : NULL;
}

void clutch__mark_add(clutch__api *table)
{
    look_up_next = table->clGetExtensionFunctionAddress;
    table->clGetExtensionFunctionAddress = look_up;
}

bool clutch__mark_found(const clutch__api *table)
{
    return table->clGetExtensionFunctionAddress && table->clGetExtensionFunctionAddress(mark);
}
