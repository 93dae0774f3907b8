/* The host's model of a transfer, and the ways to wait for one. */
#ifndef TEST_ROWS_H
#define TEST_ROWS_H

#include "support/test.h"

/* Copies `rows` runs of `size` bytes. A pitch of 0 means `size`. */
void copy_rows(uint8_t *to, size_t to_pitch, const uint8_t *from, size_t from_pitch, size_t size,
               size_t rows);

/* 0, `size`, or more by some multiples of `unit`. */
size_t random_pitch(size_t size, size_t unit);

/* Chooses among blocking, not blocking and asking for an event. */
void random_timing(clutch_blocking *blocking, clutch_event ***event);

/* Waits as far as a read, a write or a map with that timing has left to its caller. */
void settle(clutch_queue *queue, clutch_blocking blocking, clutch_event **event);

#endif
