/* The root that Nono and the agent see; see namespaces.h. It holds the system's folders and the
 * profile's grants, each at its own path, and read-only unless it is granted for writing. */
#define _GNU_SOURCE
#include "base/files.h"
#include "launcher/git_copy.h"
#include "launcher/keeper.h"
#include "launcher/namespaces.h"
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SYSTEM_FOLDERS                                                                             \
    WORDS("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/sys", "/opt",  \
          "/snap", "/nix/store", "/gnu/store", "/home/linuxbrew", "/var/lib/ca-certificates")

typedef enum { READ_ONLY, WRITABLE } access_kind;

typedef struct {
    const char *from, *to;
    access_kind access;
    size_t order;
} binding;

typedef VECTOR(binding) bindings;

static void place(bindings *view, const char *from, const char *to, access_kind access) {
    PUSH(*view, (binding){from, to, access, view->count});
}

static void show(bindings *view, const char *const *paths, access_kind access) {
    EACH (path, paths)
        if (path_exists(path) && !is_inside(path, "/dev") && !equal(path, "/tmp"))
            place(view, path, path, access);
}

static void show_commands(bindings *view, const json_t *policies) {
    show(view, list_field(policies, "executable_dirs").items, READ_ONLY);
    const char *name, *caller;
    json_t *command, *edge;
    json_object_foreach (field(policies, "commands"), name, command) {
        show(view, WORDS(resolved_path(text_field(command, "executable"))), READ_ONLY);
        json_object_foreach (field(command, "from"), caller, edge) {
            EACH (key, WORDS("sandbox.fs_read", "sandbox.fs_read_file"))
                show(view, list_field(edge, key).items, READ_ONLY);
            EACH (key, WORDS("sandbox.fs_write", "sandbox.fs_write_file"))
                show(view, list_field(edge, key).items, WRITABLE);
        }
    }
}

static const char *made_file(const plan *launch, const char *name, const char *text) {
    const char *path = in_run(launch, join_path("private", name));
    require(create_file(path, text, strlen(text), 0400));
    return path;
}

static void place_git_copy(bindings *view, const plan *launch) {
    const char *dot_git = join_path(launch->worktree, ".git"), *inside = dot_git;
    if (launch->git.kind == LINKED_WORKTREE) {
        inside = join_path(launch->run_state, ".repository");
        place(view, made_file(launch, "link", format("gitdir: %s\n", inside)), dot_git, READ_ONLY);
    }
    place(view, launch->git_copy, inside, WRITABLE);
    place(view, join_path(launch->git.history, "objects"), borrowed_objects(launch), READ_ONLY);
    if (submodules_folder(launch))
        show(view, WORDS(submodules_folder(launch)), READ_ONLY);
}

static bindings plan_view(const plan *launch, const json_t *profile, const char *hosts) {
    bindings view = {0};
    show(&view, SYSTEM_FOLDERS, READ_ONLY);
    show(&view, WORDS(launch->run_folder, text_field(launch->record, "nono.path")), READ_ONLY);
    /* The loader finds a library by a link beside it. */
    EACH (library, list_field(launch->record, "node.libraries").items)
        show(&view, WORDS(parent_folder(library)), READ_ONLY);
    EACH (key, WORDS("filesystem.read", "filesystem.read_file"))
        show(&view, list_field(profile, key).items, READ_ONLY);
    show_commands(&view, field(profile, "command_policies"));
    show(&view, list_field(profile, "filesystem.allow").items, WRITABLE);
    show(&view, WORDS("/proc", in_run(launch, "n"), in_run(launch, "private/state")), WRITABLE);
    place(&view, in_run(launch, "tmp"), launch->temp, WRITABLE);
    place(&view, made_file(launch, "hosts", hosts), "/etc/hosts", READ_ONLY);
    if (launch->key)
        place(&view, launch->key, key_for_nono(launch), READ_ONLY);

    if (launch->git_copy)
        place_git_copy(&view, launch);
    show(&view, launch->nested.items, READ_ONLY);
    const char *empty = made_file(launch, "empty", "");
    EACH (secret, launch->secrets.items)
        place(&view, empty, secret, READ_ONLY);
    return view;
}

/* A folder comes before what lies in it. At one path, the last binding is the one that is seen. */
static int outermost_first(const void *left, const void *right) {
    const binding *a = left, *b = right;
    int by_path = strcmp(a->to, b->to);
    return by_path ? by_path : a->order < b->order ? -1 : 1;
}

/* mount_setattr(2), which glibc declares only from 2.36. */
static bool make_read_only(const char *path, unsigned flags) {
    enum { ATTRIBUTE_READ_ONLY = 1 };
    uint64_t attributes[4] = {ATTRIBUTE_READ_ONLY};
    return syscall(SYS_mount_setattr, AT_FDCWD, path, flags, attributes, sizeof attributes) == 0;
}

static void bind_into(const char *root, binding one) {
    const char *target = format("%s%s", root, one.to);
    bool is_run_folder = equal(one.to, parent_folder(root));
    /* A place in the run folder is made by its own path, as its binding is read-only. */
    const char *point = !is_run_folder && is_inside(one.to, parent_folder(root)) ? one.to : target;
    if (!entry_exists(point))
        require(is_folder(one.from) ? make_folders(point, PRIVATE_FOLDER_MODE)
                                    : create_file(point, "", 0, 0400));
    unsigned long recursion = is_run_folder ? 0 : MS_REC; /* the new root itself is below it */
    require((mount(one.from, target, NULL, MS_BIND | recursion, NULL) == 0 &&
             (one.access == WRITABLE || make_read_only(target, AT_RECURSIVE))) ||
            cannot("mount", one.to));
}

static void mount_fresh(const char *path, const char *type, const char *options) {
    require(make_folders(path, 0755));
    require(mount(type, path, type, MS_NOSUID, options) == 0 || cannot("mount", path));
}

static void make_devices(const char *root) {
    EACH (name, WORDS("null", "zero", "full", "random", "urandom", "tty")) {
        const char *device = join_path("/dev", name);
        if (path_exists(device))
            bind_into(root, (binding){.from = device, .to = device, .access = WRITABLE});
    }
    mount_fresh(join_path(root, "dev/shm"), "tmpfs", "mode=1777");
    mount_fresh(join_path(root, "dev/pts"), "devpts", "newinstance,ptmxmode=0666");
    static const char *const links[][2] = {{"pts/ptmx", "ptmx"},
                                           {"/proc/self/fd", "fd"},
                                           {"/proc/self/fd/0", "stdin"},
                                           {"/proc/self/fd/1", "stdout"},
                                           {"/proc/self/fd/2", "stderr"}};
    for (size_t i = 0; i < COUNT_OF(links); i++)
        require(symlink(links[i][0], format("%s/dev/%s", root, links[i][1])) == 0 ||
                cannot("link", links[i][1]));
}

/* As /bin on most systems. */
static bool copy_system_link(const char *root, const char *path) {
    char target[PATH_MAX] = "";
    return is_among(path, SYSTEM_FOLDERS) && readlink(path, target, sizeof target - 1) > 0 &&
           is_inside(resolved_path(path), "/usr") &&
           symlink(target, format("%s%s", root, path)) == 0;
}

void enter_view(const plan *launch, const json_t *profile, const char *hosts) {
    const char *root = in_run(launch, "root");
    bindings view = plan_view(launch, profile, hosts);
    qsort(view.items, view.count, sizeof *view.items, outermost_first);
    mount_fresh(root, "tmpfs", "mode=755");
    make_devices(root);
    for (size_t i = 0; i < view.count; i++)
        if (!copy_system_link(root, view.items[i].to))
            bind_into(root, view.items[i]);
    require(make_folders(format("%s%s", root, home_for_nono(launch)), PRIVATE_FOLDER_MODE));
    require(create_file(join_path(root, root_mark(launch->run_folder)), "", 0, 0400));
    require((make_read_only(root, 0) && chdir(root) == 0 &&
             syscall(SYS_pivot_root, ".", ".") == 0 && umount2(".", MNT_DETACH) == 0) ||
            cannot("enter", "the sandbox's root"));
}
