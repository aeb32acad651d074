/* Sets up a pg_policy from an image. No table is read or copied. */
#include "tables/image.h"
#include "image_format.h"
#include <string.h>

_Static_assert(sizeof PG_IMAGE_FORMAT == sizeof((pg_image *)0)->format,
               "the stamp fills its place");

#define POINT_AT_TABLE(id, row, name)                                                              \
    _Static_assert(_Alignof(row) <= PG_IMAGE_ALIGNMENT, "an image aligns every table");            \
    view->name = (const void *)((const char *)image + image->offsets[id]);
#define COPY_NUMBER(type, name, shown) view->name = image->name;

bool pg_open_image(const pg_image *image, pg_policy *view) {
    if (image->size == 0 || memcmp(image->format, PG_IMAGE_FORMAT, sizeof image->format) != 0)
        return false;
    PG_TABLES(POINT_AT_TABLE)
    PG_NUMBERS(COPY_NUMBER)
    return true;
}
