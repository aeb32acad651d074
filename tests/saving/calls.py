"""Trees, and destructive calls on them, for the property test. All paths stay in the project."""

import os
import re
import shlex
import shutil
import sqlite3
from contextlib import closing

NAMES = ["a", "b.txt", "c.txt", "d.log", "e f", "é", "it's", "$x", "*", ".hid", "n\nl", "Makefile"]
FOLDERS = ["src", "src/deep", "notes", "build", "my docs", "tmp", "dist"]

# F and G are files, D and E folders, L a link, N a new name.
PLACEHOLDER = re.compile(r"(?<![\w$-])(?<!s/)(?<!e/)[FGDELN](?!\w)")
COMMANDS = """
rm F
rm -f F G N
rm -rf D
rm -rf D/
rm -rf D/*
rm -rf D/.[!.]* D/*.txt
rm -rf L
rm -rf L/
rm -f ./*.txt */*.log
rm -f {F,G}
unlink F
cd D && rm -rf ./*
(cd D; rm -f a b.txt)
x=F; rm "$x"
for x in F G; do rm -f "$x"; done
for x in D/*; do rm -rf "$x"; done
f() { rm -f "$1"; }; f F
rm -f D/"$(ls D | head -1)"
ls | head -2 | while read -r x; do rm -f "./$x"; done
bash -c 'rm -rf "$0"' D
find D -type f -delete
find . -name '*.txt' -not -path './.git/*' -delete
find D -name '*.log' -exec rm {} +
find D -type f -print0 | xargs -0 rm -f
find D -type f -exec truncate -s 0 {} +
find D -type f -exec sed -i s/^/x/ {} +
echo x > F
echo x >| F
echo x > L
: > F
ls N 2> F
ls N &> F
exec 3> F
echo x 1<> F
cat > F <<< x
sort F > F
echo x | tee F G
sort -r -o F F
uniq G F
truncate -s 3 F
dd if=/dev/zero of=F bs=4 count=1
dd if=/dev/zero of=F bs=4 count=1 conv=notrunc
shred -n 1 F
shred -u -n 1 F
sed -i s/e/E/ F G
sed -i.bak s/e/E/ F; sed -i.bak s/E/3/ F
sed -n 'w a' F
perl -pi -e s/e/E/ F
awk '{ print > "b.txt" }' F
cp F G
cp F L
cp F G D
cp -r D/. E
cp -r D E
cp -rT D E
cp -t D F
install -m 644 F G
ln -f F G
ln -sf N F
ln -sfn N L
mv F G
mv F D
mv -t D F G
mv D/* E
mv -T D E
mv F N && rm N
mv D N && rm -rf N
mv F N; echo x > N
mv F N; mv G N
mv F "$TMPDIR"/
mv D "$TMPDIR"/x && rm -rf "$TMPDIR"/x
ln -s "$PWD"/F N && echo x > N
ln F N && echo x > N
gzip -kf F; echo x > F.gz
tar cf F G
tar cf "$TMPDIR"/t D; rm -rf D
tar cf - -C D . | tar xf - -C E
tar cf "$TMPDIR"/t --remove-files F
split -n 2 F b.tx; echo x > F
diff -u /dev/null G | patch -Rs G
diff -u F G | patch -s F
printf 'rm -f "$1"' > N; sh N F
perl -e 'unlink "a", "b.txt"'
perl -e 'open(my $f, ">", "c.txt")'
perl -e 'rename "a", "b.txt"'
git checkout -- F
git checkout HEAD -- F G
git checkout HEAD -- D
git checkout -- '*.txt'
git checkout -- .
git restore F
git restore --staged F
git restore -SW D
git restore --source=side F
git -C D checkout -- a
git reset -q -- F
git reset -q
git reset -q --hard
git rm -qf F
git rm -rqf D
git rm -qf --cached F
git mv -f F G
git show HEAD:b.txt > b.txt
git diff -- F | git apply -R
git diff HEAD | patch -Rsp1
git clean -qf F
git clean -qfdx D
git clean -qfd
git checkout-index -f F
git stash -q && git stash drop -q
git stash -qu && git stash clear
git stash drop -q
git stash drop -q 'stash@{1}'
git stash clear
git branch -qD side
git branch -qf side HEAD
git update-ref -d refs/heads/side
git for-each-ref --format='%(refname:short)' refs/heads/side | xargs git branch -qD
git worktree remove --force tree
rm -rf tree && git worktree prune
rm -rf nested
rm -rf nested/.git
""".strip().split("\n")

OPTIONAL_COMMANDS = {
    "python3": [
        "python3 -Sc 'import os; os.remove(\"a\")'",
        "python3 -Sc 'import shutil; shutil.rmtree(\"notes\")'",
        'python3 -Sc \'open("b.txt", "w").write("x")\'',
        'python3 -Sc \'import os; os.replace("a", "c.txt")\'',
        "python3 -Sc 'import os, sys; os.remove(sys.argv[1])' F",
    ],
    "sqlite3": [
        "sqlite3 app.db 'drop table t'",
        "sqlite3 app.db 'delete from t'",
        """python3 -c 'import sqlite3; sqlite3.connect("app.db").execute("drop table t")'""",
    ],
    "rsync": ["rsync -a --delete D/ E/", "rsync -aI F G", "rsync -a --remove-source-files F D/"],
}


def commands(path):
    found = [more for name, more in OPTIONAL_COMMANDS.items() if shutil.which(name, path=path)]
    return [*COMMANDS, *(command for more in found for command in more), "Write", "Edit"]


def contents(random):
    text = f"the {random.getrandbits(64):x} one\nline two\n".encode()
    size = random.choices([0, 1, 9000, -1], [1, 60, 1, 4])[0]
    return text * size if size >= 0 else text + random.randbytes(50)


def scatter(scene, random, count):
    """Writes files, some of them over others."""
    for _ in range(count):
        path = scene.project / random.choice(["", "", *FOLDERS]) / random.choice(NAMES)
        if not path.is_symlink() and not path.is_dir() and not path.parent.is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents(random))
            path.chmod(random.choice([0o644, 0o644, 0o600, 0o755]))


def plant(scene, random):
    """A project with committed, staged, changed, untracked and ignored files; or without git."""
    scatter(scene, random, 14)
    if random.random() < 0.15:
        for number in range(90):
            scene.write(f"src/m{number}.txt", contents(random))
    if random.random() < 0.85:
        scene.write(".gitignore", "*.log\nbuild/\n")
        scene.sh("git init -q; git add .; git commit -qm base; git checkout -qb side")
        scatter(scene, random, 3)
        scene.sh("git add .; git commit -qm side --allow-empty; git checkout -q main")
        for _ in range(2):
            scatter(scene, random, 2)
            scene.sh("git stash -qu")
        scatter(scene, random, 6)
        scene.sh("git add .")
        if random.random() < 0.3:
            scene.sh("git worktree add -q --detach tree; echo $$ > tree/new")
    if random.random() < 0.1:
        scene.sh("git init -q --template= nested; cd nested; echo $$ > a; git add a")
    scatter(scene, random, 12)
    (scene.project / random.choice(FOLDERS) / "empty").mkdir(parents=True)
    for name, target in [("link", "b.txt"), ("to-notes", "notes"), ("dangling", "nowhere")]:
        os.symlink(target, scene.project / name)
    with closing(sqlite3.connect(scene.project / "app.db")) as database:
        database.executescript("pragma synchronous=0; create table t(a); insert into t values (1)")


def fill(template, random, tree, project):
    """The call, with names from the snapshot `tree`."""
    # Git's own files are no operands: a call that changes them ends the comparison of git's state.
    usable = sorted(name for name in tree if not name.startswith(("tree", "nested", ".git")))
    of_kind = {
        kind: [n for n in usable if tree[n][0] == kind] for kind in ("file", "folder", "link")
    }
    kinds = {"F": "file", "G": "file", "D": "folder", "E": "folder", "L": "link"}
    names = {letter: random.choice(of_kind[kind] or ["none"]) for letter, kind in kinds.items()}
    names["N"] = f"new{random.getrandbits(24)}"
    if template == "Write":
        return "Write", {"file_path": str(project / names["F"]), "content": "x"}
    if template == "Edit":
        return "Edit", {"file_path": str(project / names["F"]), "old_string": "e", "new_string": ""}
    return PLACEHOLDER.sub(lambda match: shlex.quote(names[match[0]]), template)
