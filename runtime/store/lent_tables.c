/* See lent_tables.h. */
#include "store/lent_tables.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tables/image.h"

tables_state map_tables(lent_tables *tables, const char *path) {
    struct stat status;
    int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return errno == ENOENT ? NO_TABLES : UNUSABLE_TABLES;
    void *bytes = MAP_FAILED;
    if (fstat(file, &status) == 0 && (size_t)status.st_size >= sizeof(pg_image))
        bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return UNUSABLE_TABLES;
    if (tables->bytes)
        munmap(tables->bytes, tables->size);
    tables->bytes = bytes;
    tables->size = (size_t)status.st_size;
    return ((const pg_image *)bytes)->size <= tables->size && pg_open_image(bytes, &tables->policy)
               ? MAPPED_TABLES
               : UNUSABLE_TABLES;
}
