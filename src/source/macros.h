/* The macros that stand before a program's source. */
#ifndef CLUTCH_SOURCE_MACROS_H
#define CLUTCH_SOURCE_MACROS_H

#include "source/option_list.h"
#include "source/prepare.h"

/* Appends ours, but for those that the options set, and then the options' own. As text they mean the same to
 * every driver, which a -D with spaces or quotes does not. */
void clutch__write_macros(const clutch__target *target, clutch_precision precision, uint32_t flags,
                          clutch__option_list *options, clutch__recipe *recipe);

#endif
