/* How a drop-in tells that another lies between it and the driver: each knows one extension function more. */
#ifndef CLUTCH_DROPIN_MARK_H
#define CLUTCH_DROPIN_MARK_H

#include "dropin.h"

void clutch__mark_add(clutch__api *table);
bool clutch__mark_found(const clutch__api *table);

#endif
