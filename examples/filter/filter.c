/* Uploads a photo as an image, runs filter.cl into a second image, and reads that back. */
#include "filter.h"

#include "filter_sources.h"

#include <string.h>

static const filter filters[] = {
    {.name = "blur", .centre = 4, .side = 2, .corner = 1, .divisor = 16},
    {.name = "sharpen", .centre = 5, .side = -1, .corner = 0, .divisor = 1},
    {.name = "edges", .centre = 8, .side = -1, .corner = -1, .divisor = 1},
};

const filter *filter_named(const char *name)
{
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
        if (strcmp(name, filters[i].name) == 0)
            return &filters[i];
    return NULL;
}

bool filter_apply(clutch_context *context, const filter *weights, photo *picture, failure *why)
{
    clutch_queue *queue = clutch_context_queue(context);
    clutch_kernel *kernel = NULL;
    clutch_image *input = NULL;
    clutch_image *output = NULL;
    const clutch_image_desc blank = {
        .width = picture->width, .height = picture->height, .type = CLUTCH_U8, .label = "filtered photo"};
    clutch_image_desc filled = blank;
    filled.data = picture->pixels;
    filled.label = "photo";

    clutch_status failed = filter_sources(context);
    if (!failed)
        failed = clutch_kernel_create(
            context, &(clutch_kernel_desc){.source_name = "filter.cl", .name = "apply_filter"}, &kernel);
    if (!failed)
        failed = clutch_image_create(context, &filled, &input);
    if (!failed)
        failed = clutch_image_create(context, &blank, &output);
    if (!failed)
        failed = clutch_run(
            queue, kernel,
            CLUTCH_ARGS(input, output, weights->centre, weights->side, weights->corner, weights->divisor),
            &(clutch_launch){.global = clutch_2d(picture->width, picture->height)});
    if (!failed)
        failed = clutch_image_read(queue, output, picture->pixels, NULL);

    clutch_image_release(output);
    clutch_image_release(input);
    clutch_kernel_release(kernel);
    return succeeded(failed, why);
}
