/* The tiles that the tuner may try for a convolution: the rule's choice, and its neighbours. */
#ifndef RESNET_TILE_SPACE_H
#define RESNET_TILE_SPACE_H

#include "tile.h"

#include <clutch/clutch.h>

enum { TILE_PARAMETERS = 6, TILE_CHOICES = 3 };

/* It points into itself, so it cannot be copied. The vector is not tuned: the weights' order follows it. */
typedef struct tile_space {
    layer_shape shape;
    tile_limits limits;
    tile rule;
    int64_t values[TILE_PARAMETERS][TILE_CHOICES];
    clutch_tune_parameter parameters[TILE_PARAMETERS];
} tile_space;

/* Gives a problem that lives as long as `space` and `program`. */
clutch_tune_problem tile_space_pose(tile_space *space, const layer_shape *shape, const tile_limits *limits,
                                    const clutch_program_desc *program);

/* The tile for one value of each parameter. */
tile tile_space_at(const tile_space *space, const int64_t *values);

/* Defines the parameters' macros. The set remembers a failure, and reports it with its text. */
void tile_define(const tile *cut, clutch_options *options);

clutch_launch tile_launch(const tile *cut, const layer_shape *shape);

#endif
