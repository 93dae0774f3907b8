/* Turns a photo into the network's input, as timm does for resnet18.a1_in1k. */
#ifndef RESNET_PREPARE_H
#define RESNET_PREPARE_H

#include "common/photo.h"
#include "graph.h"

/* Scales the shorter side to 235, keeps the central 224 x 224 and normalises it. Alpha is dropped. */
bool prepare_photo(const photo *picture, float input[RESNET_INPUT_COUNT], failure *why);

#endif
