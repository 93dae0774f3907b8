/* Copies structs between the caller's release and ours. */
#include "base/error.h"

#include <string.h>

clutch_status clutch__struct_in(void *ours, size_t our_size, const void *theirs, size_t their_size)
{
    if (theirs && their_size == our_size) {
        memcpy(ours, theirs, our_size);
        return CLUTCH_OK;
    }
    clutch__struct_out(ours, our_size, theirs, theirs ? their_size : 0);
    for (size_t i = our_size; theirs && i < their_size; i++)
        if (((const unsigned char *)theirs)[i])
            return CLUTCH__FAIL(
                CLUTCH_UNSUPPORTED,
                "an option at byte %zu of a struct is newer than Clutch %s, which knows %zu bytes; "
                "update the library",
                i, clutch_version(), our_size);
    return CLUTCH_OK;
}

void clutch__struct_out(void *theirs, size_t their_size, const void *ours, size_t our_size)
{
    size_t shared = our_size < their_size ? our_size : their_size;
    if (shared)
        memcpy(theirs, ours, shared);
    memset((char *)theirs + shared, 0, their_size - shared);
}
