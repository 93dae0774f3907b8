/* The one context that the parts of a program can share. */
#include "context/context.h"

/* The context is not counted here, and clears the pointer when it ends. */
static struct {
    clutch__mutex mutex;
    clutch_context *context;
    void (*destroy)(clutch_context *context); /* What ends any other context. */
} shared = {CLUTCH__MUTEX_INIT, NULL, NULL};

static void withdraw_and_destroy(clutch_context *context)
{
    clutch__lock(&shared.mutex);
    void (*destroy)(clutch_context *) = shared.destroy;
    if (shared.context == context)
        shared.context = NULL;
    clutch__unlock(&shared.mutex);
    destroy(context);
}

/* Takes the shared context if it lives; otherwise `offer`, which may be NULL, becomes it. */
static clutch_context *take(clutch_context *offer)
{
    clutch__lock(&shared.mutex);
    if (!shared.context || !clutch__reference_if_alive(&shared.context->references))
        shared.context = offer;
    clutch_context *context = shared.context;
    if (offer && context == offer) {
        shared.destroy = offer->destroy;
        offer->destroy = withdraw_and_destroy;
    }
    clutch__unlock(&shared.mutex);
    return context;
}

/* Opening a device is slow and calls the log, so racing threads each open one, and the first is kept. */
clutch_status clutch_context_shared_sized(const clutch_context_desc *desc, size_t desc_size,
                                          clutch_context **context)
{
    if (!CLUTCH__CLEAR(context))
        return CLUTCH__NULL("context");
    if (clutch__forked())
        return CLUTCH__FORK_ERROR();
    clutch_context_desc wanted;
    clutch_status status = clutch__struct_in(&wanted, sizeof wanted, desc, desc_size);
    if (status)
        return status;
    clutch_context *taken = take(NULL);
    if (!taken) {
        clutch_context *made = NULL;
        status = clutch_context_create(&wanted, &made);
        if (status)
            return status;
        taken = take(made);
        if (taken != made)
            clutch_context_release(made);
    }
    status = clutch__device_require(taken->device, clutch__required_features(&wanted), CLUTCH_UNAVAILABLE);
    if (status) {
        clutch__error_prefix("the shared context is open already");
        clutch_context_release(taken);
        return status;
    }
    *context = taken;
    return CLUTCH_OK;
}
