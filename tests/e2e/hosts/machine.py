"""A view of this machine in which a test may change the system's folders."""

import os

NOBODY = 65534
AS_ROOT = ["unshare", "--map-root-user"] if os.getuid() else []

MOUNT = """
for name in $SYSTEM_FOLDERS; do
  layers="lowerdir=/$name,upperdir=$0/$name,workdir=$0/work/$name"
  mount -t overlay -o "$layers" overlay "/$name" || exit
done
exec "$@"
"""


def private_machine(folder, names=("etc", "opt")):
    """The start of a command line. What its program writes in /NAME goes to folder/NAME."""
    for name in names:
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / "work" / name).mkdir(parents=True, exist_ok=True)
    script = MOUNT.replace("$SYSTEM_FOLDERS", " ".join(names))
    return ["unshare", "--mount", "sh", "-c", script, folder]
