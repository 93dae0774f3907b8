/* The macros that stand before a program's source. */
#ifndef CLUTCH_SOURCE_MACROS_H
#define CLUTCH_SOURCE_MACROS_H

#include "source/option_list.h"
#include "source/prepare.h"

/* Appends ours, but for those that the options set, and then the options' own. As text they mean the same to
 * every driver, which a -D with spaces or quotes does not. */
void clutch__write_macros(const clutch__target *target, clutch_precision precision, uint32_t flags,
                          clutch__option_list *options, clutch__prepared *prepared);

/* Release 1.0 defined the float macros by default, and they are part of the keys that it stored. This gives
 * the key that a program without them had then. False if the program names one, and so may now mean
 * otherwise. */
bool clutch__key_in_float(const clutch__prepared *prepared, clutch__digest *key);

#endif
