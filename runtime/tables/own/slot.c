/* The policy of a program that policyc made from a blank. */
#include "image_format.h"
#include "tables/image.h"
#include "tables/own/own.h"

static const pg_slot slot = {PG_SLOT_MARK, {.image = {.format = PG_IMAGE_FORMAT}}};

/* Volatile, or the C compiler would take the slot to be blank for good. */
static const pg_image *own_image(void) {
    const pg_slot *volatile filled = &slot;
    return &filled->contents.image;
}

const pg_policy *pg_own_policy(void) {
    static pg_policy view;
    static bool opened;
    if (!opened)
        opened = pg_open_image(own_image(), &view);
    return opened ? &view : NULL;
}

const char *pg_after_own_image(void) {
    const pg_image *image = own_image();
    return (const char *)image + image->size;
}
