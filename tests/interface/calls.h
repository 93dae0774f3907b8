/* A right call of each public function, with its pointers and structs marked so that a test can vary them. */
#ifndef INTERFACE_CALLS_H
#define INTERFACE_CALLS_H

#include "interface/objects.h"

typedef struct call {
    const char *text;
    clutch_status (*make)(void);
} call;

/* Ends with a row of zeros. */
extern const call calls[];

/* One marked argument, or a pointer inside one. */
typedef struct slot {
    const char *name;
    bool optional;     /* The call works with NULL here. */
    bool is_result;    /* The call fills the struct. */
    size_t size;       /* Of a struct that may grow; 0 for any other pointer. */
    size_t short_size; /* A size that holds all that the call needs, but that no release had. */
} slot;

/* The test answers these, as a call is made. `value` is what a right call would pass. */
bool slot_is_null(slot which);
void *slot_struct(slot which, const void *value);
size_t slot_size(slot which);

#endif
