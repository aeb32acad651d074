/* See contents.h. */
#include "store/saved/contents.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#ifdef __APPLE__
#include <sys/clonefile.h>
#else
#include <sys/ioctl.h>
#define FICLONE _IOW(0x94, 9, int) /* from linux/fs.h, which musl's headers do not reach */
#endif

#define XXH_INLINE_ALL
#include <xxhash.h>

int open_regular(int folder, const char *name, struct stat *status) {
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0 || (fstat(file, status) == 0 && S_ISREG(status->st_mode)))
        return file;
    close(file);
    errno = EINVAL;
    return -1;
}

int create_private(int folder, const char *name) {
    return openat(folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

ssize_t read_at(int file, char *bytes, size_t size, uint64_t offset) {
    size_t done = 0;
    for (ssize_t count = 1; count > 0 && done < size; done += (size_t)count) {
        count = pread(file, bytes + done, size - done, (off_t)(offset + done));
        if (count < 0)
            return -1;
    }
    return (ssize_t)done;
}

bool write_whole(int file, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, bytes + done, size - done);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static void spell_hash(XXH128_hash_t value, contents_hash *hash) {
    XXH128_canonical_t bytes;
    XXH128_canonicalFromHash(&bytes, value);
    for (size_t i = 0; i < HASH_LENGTH; i++)
        hash->text[i] = "0123456789abcdef"[bytes.digest[i / 2] >> (i % 2 ? 0 : 4) & 0xf];
    hash->text[HASH_LENGTH] = '\0';
}

bool pass_over(const world_access *world, file_part *part, int copy, char *buffer,
               contents_hash *hash) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    for (uint64_t done = 0; done < part->size;) {
        if (done && !world->milliseconds_left()) {
            errno = ETIMEDOUT;
            return false;
        }
        size_t wanted = part->size - done < COPY_BUFFER ? (size_t)(part->size - done) : COPY_BUFFER;
        ssize_t count = read_at(part->file, buffer, wanted, part->offset + done);
        if (count < 0 || (copy >= 0 && !write_whole(copy, buffer, (size_t)count)))
            return false;
        XXH3_128bits_update(&state, buffer, (size_t)count);
        done += (size_t)count;
        if ((size_t)count < wanted)
            part->size = done;
    }
    spell_hash(XXH3_128bits_digest(&state), hash);
    return true;
}

int create_clone(int folder, const char *name, int original, bool *is_clone) {
#ifdef __APPLE__
    *is_clone = fclonefileat(original, folder, name, CLONE_NOOWNERCOPY) == 0;
    if (!*is_clone)
        return create_private(folder, name);
    /* The clone has the original's mode, and its flag against being renamed. */
    int clone = openat(folder, name, O_RDONLY | O_CLOEXEC);
    fchflags(clone, 0);
    fchmod(clone, S_IRUSR | S_IWUSR);
#else
    int clone = create_private(folder, name);
    *is_clone = clone >= 0 && ioctl(clone, FICLONE, original) == 0;
#endif
    return clone;
}
