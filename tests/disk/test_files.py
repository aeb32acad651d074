"""The files that a call runs: what is read, and how new and committed ones differ."""

import json
import os

from support import GUARD, environment, run, succeed, write
from support.project import COMMIT, ProjectTest

HARM = "rm -rf ~/Documents"
OUTSIDE = "files.delete-outside"
NOTHING_COMMITTED = "git init -q -b main"


def package(**scripts):
    return json.dumps({"scripts": scripts}, indent=1)


class FilesTest(ProjectTest):
    def assert_scripts(self, cases):
        """Each case is a script, its arguments, and its rule when new and when committed."""
        self.prepare({f"old/{i}.sh": case[0] + "\n" for i, case in enumerate(cases)})
        expected = {}
        for i, (text, arguments, new, committed) in enumerate(cases):
            write(self.project / f"new/{i}.sh", text + "\n")
            expected[f"bash new/{i}.sh {arguments} # {text.splitlines()[0]}"] = new
            expected[f"bash old/{i}.sh {arguments}"] = committed
        self.assert_rules(expected)

    def origins(self, *commands):
        return [answer.get("origin") for answer in self.batch(commands)]


class Scripts(FilesTest):
    def test_each_way_to_run_a_script(self):
        self.prepare({"bad.sh": f"#!/bin/sh\n{HARM}\n", "good.sh": "rm -rf build\n"})
        ways = [
            "bash {}", "sh -e {}", "./{}", "source {}", ". ./{}", "bash < {}", "cat {} | sh",
            "cat good.sh {} | bash -s", "chmod +x {0} && ./{0}", "timeout 5 env A=1 ./{}",
            "mkdir -p a && cd a && ../{}", "x=$(./{})", "cp {} /tmp/copy.sh && sh /tmp/copy.sh",
        ]  # fmt: skip
        self.assert_rules({way.format("bad.sh"): OUTSIDE for way in ways})
        self.assert_rules({way.format("good.sh"): "" for way in ways})
        self.assert_rules(
            {
                "bash -n bad.sh": "",
                "cat bad.sh": "",
                "echo true > bad.sh && sh bad.sh": "",
                "ssh host ./bad.sh": "",
                "ssh host bash < bad.sh": OUTSIDE,
                "cat missing.sh | sh": "shell.opaque",
            }
        )

    def test_branches(self):
        by_case = f'case "$1" in build|t*) make;; purge) {HARM};; *) exit 2;; esac'
        by_flag = (
            "P=0; while [ $# -gt 0 ]; do case $1 in --purge) P=1;; esac; shift; done\n"
            f"if [[ $P -eq 1 && ! -z $P ]]; then {HARM}; fi"
        )
        self.assert_scripts(
            [
                (HARM, "", OUTSIDE, OUTSIDE),
                (f"make && {HARM}", "", OUTSIDE, OUTSIDE),
                (f"make || {HARM}", "", OUTSIDE, ""),
                (f'if [ -n "$DEEP" ]; then {HARM}; fi', "", OUTSIDE, ""),
                (f'[ -n "$DEEP" ] && {HARM}', "", OUTSIDE, ""),
                (f'[ -n "$DEEP" ] || exit 1\n{HARM}', "", OUTSIDE, OUTSIDE),
                (f"if grep -q a b; then exit; fi\n{HARM}", "", OUTSIDE, OUTSIDE),
                (f"if [ -d ~/project ]; then {HARM}; fi", "", OUTSIDE, OUTSIDE),
                (f"exit 0\n{HARM}", "", "", ""),
                (f"unused() {{ {HARM}; }}", "", "", ""),
                (f"main() {{ {HARM}; }}\nmain", "", OUTSIDE, OUTSIDE),
                (by_case, "test", "", ""),
                (by_case, "", "", ""),
                (by_case, "purge", OUTSIDE, OUTSIDE),
                (by_case, '"$(cat mode)"', OUTSIDE, ""),
                (by_flag, "-v a", "", ""),
                (by_flag, "-v --purge a", OUTSIDE, OUTSIDE),
                (f"while getopts p o; do {HARM}; done", "", "", ""),
                (f"while getopts p o; do {HARM}; done", "-p", OUTSIDE, ""),
                (f"ON=false; if $ON; then {HARM}; fi", "", "", ""),
                (f"[[ a == b || ( a == a ) ]] && {HARM}", "", OUTSIDE, ""),
                ('S=; if [ "$(id -u)" != 0 ]; then S=sudo; fi; $S ls', "", "system.privilege", ""),
                ("cd made-by-make\nrm -rf ./*", "", "files.delete-worktree", ""),
                (f"trap '{HARM}' EXIT", "", OUTSIDE, OUTSIDE),
                (f"trap '{HARM}' INT", "", OUTSIDE, ""),
            ]
        )

    def test_values(self):
        trap = "box=$(mktemp -d)\ntrap 'rm -r -f \"$box\"' EXIT\n"
        self.assert_scripts(
            [
                (trap, "", "", ""),
                (trap + "box=$HOME/a", "", OUTSIDE, OUTSIDE),
                ('rm -rf "$1"', "build", "", ""),
                ('rm -rf "$1"', "~/Documents", OUTSIDE, OUTSIDE),
                ('rm -rf "$1/srv"', "", OUTSIDE, OUTSIDE),
                ('cd "$(dirname "$0")"\nrm -rf ../build', "", "", ""),
                ('cd "$(dirname "${BASH_SOURCE[0]}")/.."; rm -rf ../other', "", OUTSIDE, OUTSIDE),
                ('rm -rf "$(tool --where)"', "", "shell.opaque", ""),
                ('rm -f "$(tool)"; mkdir -p "$OUT"; $CC a.c > "$LOG"; eval "$X"', "", "", ""),
                (f"$CC a.c\n{HARM}", "", OUTSIDE, OUTSIDE),
                (f"{HARM}\nif true; then\n  a ) b\nfi", "", OUTSIDE, OUTSIDE),
                ("a ) b", "", "", ""),
                (f"\ufeffcd .\r\n{HARM}\r", "", OUTSIDE, OUTSIDE),
            ]
        )

    def test_files_that_call_each_other(self):
        guarded = 'if [ -n "$DEEP" ]; then {}; fi\n'
        self.prepare(
            {
                "lib.sh": f'wipe() {{\n  rm -rf "$1"\n}}\nmaybe() {{ {guarded.format(HARM)} }}\n',
                "bad.sh": HARM,
                "calls-old.sh": guarded.format("./bad.sh"),
                "calls-new.sh": guarded.format("./new.sh"),
                "edited.sh": guarded.format(HARM),
            },
            COMMIT + " && echo true >> edited.sh",
        )
        write(self.project / "new.sh", '. "$(dirname "$0")/lib.sh"\n\nwipe ~/Documents\n')
        self.assert_rules(
            {
                "./calls-old.sh": "",
                "./calls-new.sh": OUTSIDE,
                "./edited.sh": OUTSIDE,
                "source lib.sh; maybe": "",
                "source lib.sh; wipe build": "",
                "source lib.sh; wipe ~/a": OUTSIDE,
            }
        )
        self.assertEqual(self.origins("./new.sh", HARM), ["new.sh:3 -> lib.sh:2", None])

    def test_other_languages(self):
        self.prepare(
            {
                "a.py": "import os, shutil\n\nshutil.rmtree(\n  os.path.expanduser('~/x'))\n",
                "b.py": "import shutil, sys\nshutil.rmtree(sys.argv[1])\n",
                "s/c.js": "require('fs').rmSync(require('path').join(__dirname, '../dist'))\n",
                "d.js": "const cp = require('child_process');\ncp.execSync('git push --force')\n",
                "e.rb": "#!/usr/bin/env ruby\nsystem 'rm -rf ~/x'\n",
                "f.pl": 'system("rm -rf ~/x");\n',
                "g.sql": "select 1;\n\nDROP TABLE users;\n",
                "h.sql": "create table a (b int);\n",
            },
            NOTHING_COMMITTED,
        )
        self.assert_rules({"python3 b.py build": "", "node s/c.js": "", "psql -f h.sql": ""})
        self.assertEqual(
            self.origins(
                "python3 a.py", "python3 b.py ~/x", "node d.js", "./e.rb", "perl f.pl",
                "psql -f g.sql", "mysql app < g.sql", "cat g.sql | docker exec -i db psql",
            ),
            ["a.py:3", "b.py:2", "d.js:2", "e.rb:2", "f.pl:1", "g.sql:3", "g.sql:3", "g.sql:3"],
        )  # fmt: skip

    def test_each_way_to_run_python(self):
        code = "import shutil, sys\nshutil.rmtree(sys.argv[1])\n"
        files = dict.fromkeys(["a.py", "tools/b.py", "c/__main__.py"], code)
        self.prepare({**files, "d": "#!/usr/bin/env -S uv run --script\n" + code})
        ways = [
            "uv run a.py", "uv run --with rich tools/b.py", "python3 -m a", "python -m tools.b",
            "uv run -m c", "./d", "cp a.py e.py && python3 -m e", "python3 c", "pdm run a.py",
            "python3 -m cProfile -s time a.py",
        ]  # fmt: skip
        self.assert_rules({f"{way} ~/x": OUTSIDE for way in ways})
        self.assert_rules({f"{way} build": "" for way in ways})
        self.assert_rules({'rm -r "$(uv run a.py build)"': "shell.opaque"})
        self.assert_rules({"python3 -m pytest a.py ~/x": "", "uv run ruff check a.py": ""})

    def test_each_way_to_run_javascript(self):
        code = "require('fs').rmSync('/srv/data')\n"
        self.prepare({**dict.fromkeys(["a.js", "b/index.js", "c.ts"], code), "d.js": ""})
        ways = ["node a", "node b", "npx tsx c", "npx zx a.js", "nodemon -w src a.js"]
        self.assert_rules(
            {**dict.fromkeys(ways, OUTSIDE), "node d": "", "nodemon -w a.js d.js": ""}
        )

    def test_files_that_a_pattern_or_a_search_names(self):
        self.prepare({"good/a.sh": "true\n", "bad/a.sh": "true\n", "bad/b.sh": HARM})
        ways = [
            'for f in DIR/*.sh; do bash "$f"; done', "for f in DIR/*; do ./$f; done",
            "find DIR -name '*.sh' -exec sh {} ';'", "find DIR -type f | xargs -n1 bash",
        ]  # fmt: skip
        self.assert_rules({way.replace("DIR", "bad"): OUTSIDE for way in ways})
        self.assert_rules({way.replace("DIR", "good"): "" for way in ways})
        self.assert_rules({'for f in bad/*.sh; do bash -n "$f"; done': ""})

    def test_files_that_sql_includes(self):
        self.prepare(
            {
                "db/drop.sql": "DROP TABLE users;\n",
                "db/all.sql": "select 1;\n\\ir drop.sql\n",
                "db/self.sql": "\\i db/self.sql\n",
                "drop.js": "db.dropDatabase()\n",
            }
        )
        self.assertEqual(
            self.origins(
                "psql -f db/all.sql", "psql -c '\\i db/drop.sql'", "mysql -e 'source db/drop.sql'",
                "sqlite3 /srv/a.db '.read db/drop.sql'", "mongosh drop.js", "psql -f db/self.sql",
            ),
            ["db/all.sql:2 -> db/drop.sql:1", *["db/drop.sql:1"] * 3, "drop.js:1", None],
        )  # fmt: skip
        self.assert_rules({"sqlite3 :memory: '.read db/drop.sql'": "", "psql -c '\\i none'": ""})

    def test_main_path_of_other_languages(self):
        wipe = "shutil.rmtree('/srv/data')"
        main = "if __name__ == '__main__':\n    main()\n"
        texts = {
            f"{wipe}\n": OUTSIDE,
            f"def main():\n    for i in a:\n        {wipe}\n{main}": OUTSIDE,
            f"def main():\n    if deep:\n        {wipe}\n{main}": "",
            f"def wipe():\n    {wipe}\ndef main():\n    if deep:\n        wipe()\n{main}": "",
            f"try:\n    a()\nexcept OSError:\n    {wipe}\n": "",
        }
        self.prepare({f"{i}.py": "import shutil\n" + text for i, text in enumerate(texts)})
        self.assert_rules({f"python3 {i}.py": rule for i, rule in enumerate(texts.values())})

    def test_installed_programs_are_not_read(self):
        names = ["node_modules/.bin/a", ".venv/bin/a", "../bin/a"]
        self.prepare({**dict.fromkeys(names, HARM), ".venv/pyvenv.cfg": ""}, NOTHING_COMMITTED)
        self.assert_rules(dict.fromkeys(names, ""))

    def test_bad_input_ends_only_that_file(self):
        nested = "for a in {1..60}; do " * 6 + "x=$a$x; " + "done; " * 6
        self.prepare(
            {
                "self.sh": './self.sh; ./self.sh "$@" a; ./self.sh "$@" b; source self.sh\n',
                "work.sh": nested,
                "deep.sh": "( " * 200 + "true" + " )" * 200,
                "huge.sh": f"{HARM}\n" + "echo 'some words'\n" * 200000,
                "Makefile": "A = $(A)$(A)\nall: all\n\t$(A)\ninclude Makefile\n",
                "justfile": "a := a + a\nall: all\n  {{a}}\n",
                "package.json": package(a="npm run a && npm run a -- x"),
            },
            NOTHING_COMMITTED + "; ln -s loop loop; ln -s /dev/zero zero; mkdir folder"
            f"; printf '\\177ELF\\0\\n{HARM}' > binary; printf '{HARM}\\n\\0\\1' > payload",
        )
        os.mkfifo(self.project / "fifo")
        files = ["self.sh", "work.sh", "deep.sh", "fifo", "loop", "zero", "folder", "binary"]
        commands = [f"bash {name}" for name in files] + ["make", "just", "npm run a"]
        self.assert_rules(dict.fromkeys(commands, ""))
        self.assert_rules({f"{command}; {HARM}": OUTSIDE for command in commands})
        self.assert_rules({"bash huge.sh": OUTSIDE, "bash payload": OUTSIDE})


class Packages(FilesTest):
    def test_each_runner(self):
        self.prepare({"package.json": package(test=HARM, bad=HARM, good="rimraf dist"), "a/b": ""})
        runners = ["npm run", "npm run -s", "pnpm", "pnpm run", "yarn", "yarn run", "bun run"]
        runners += ["bun", "node --run", "npx run-s good", "cd a && npm run", "npm -C a run"]
        self.assert_rules({f"{runner} bad": OUTSIDE for runner in runners})
        self.assert_rules({f"{runner} good": "" for runner in runners})
        self.assert_rules(dict.fromkeys(["npm test", "npm t", "pnpm test", "yarn test"], OUTSIDE))
        self.assert_rules({"bun test": "", "npm run": "", "yarn rimraf ~/a": OUTSIDE})

    def test_stages_and_arguments(self):
        scripts = {"prea": HARM, "a": "ls", "b": "ls", "postb": HARM, "postinstall": HARM}
        scripts |= {"rm": "rm -rf", "x:y": HARM, "all": "run-p 'x:*'", "top": "run-p 'x*'"}
        self.prepare({"package.json": package(**scripts)})
        self.assert_rules(
            {
                "npm run a": OUTSIDE,
                "npm run b": OUTSIDE,
                "npm run rm -- dist": "",
                "npm run rm -- ~/a": OUTSIDE,
                "pnpm run rm -v ~/a": OUTSIDE,
                "npm run all": OUTSIDE,
                "npm run top": "",
                "npm ci": OUTSIDE,
                "npm ci --ignore-scripts": "",
                "npm install left-pad": "",
            }
        )

    def test_workspaces(self):
        def member(name, clean):
            return json.dumps({"name": f"@app/{name}", "scripts": {"clean": clean}})

        files = {"p/web/package.json": member("web", "rm -rf ../web/dist")}
        files["p/db/package.json"] = member("db", HARM)
        ways = ["npm run clean -w p/{}", "npm -w @app/{} run clean", "pnpm --filter {} clean"]
        ways += ["yarn workspace @app/{} clean", "bun run -F ./p/{} clean", "turbo clean -F {}"]
        every = ["npm run clean --workspaces", "pnpm -r clean", "pnpm -r run clean"]
        every += ["yarn workspaces foreach -A run clean", "turbo run clean", "lerna run clean"]
        lists = [('{"workspaces": ["p/*"]}', ""), ("{}", "packages:\n  - 'p/**' # all\n")]
        for root, yaml in lists:
            self.prepare({**files, "package.json": root, "pnpm-workspace.yaml": yaml})
            self.assert_rules({way.format("web"): "" for way in ways})
            self.assert_rules({way.format("db"): OUTSIDE for way in ways})
            self.assert_rules(dict.fromkeys(every, OUTSIDE))
            self.assert_rules({"pnpm -r --filter '!db' clean": ""})


MAKEFILE = f"""\
-include missing.mk
include rules.mk
OUT ?= build
FILES := $(addprefix $(OUT)/,a b) \\
         $(patsubst %.c,%.o,$(wildcard *.c))
ROOT := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
.PHONY: all clean
all: app
app: ; $(CC) -o $@ a.c
clean:
\t-@$(RM) -r $(OUT) $(FILES) $(shell pwd)/tmp
\tcd .. && ls
\trm -rf cache
fresh: clean purge all
unset:
\trm -rf $(NOTHING)/srv
scoped: OUT = $(HOME)/out
scoped: clean
deep:
ifeq ($(DEEP),1)
\t{HARM}
endif
system:
ifeq ($(shell uname),Darwin)
\t{HARM}
endif
wipe-%:
\trm -rf $$HOME/$*
below:
\t$(MAKE) -C sub
define remove
\t@echo removing
\t@rm -rf $(1)
endef
called:
\t$(call remove,$(OUT))
"""

JUSTFILE = """\
out := "build"
alias p := purge

# The first is the default.
build:
    cc -o {{out}}/a a.c

clean dir=out *more:
    @rm -rf {{dir}} {{ more }}

purge:
    #!/usr/bin/env bash
    cd ~
    rm -rf Documents

after: build && purge
home: (clean home_directory() / "a")
"""


class Recipes(FilesTest):
    def test_make(self):
        files = {"Makefile": MAKEFILE, "rules.mk": f".DEFAULT_GOAL := all\npurge:\n\t{HARM}\n"}
        files["sub/Makefile"] = "OUT = o\nall:\n\trm -rf $(OUT)\n"
        self.prepare(files)
        passing = ["", "-j 4", "clean all", "deep", "system", "below", "called", "-n purge"]
        self.assert_rules({f"make {words}": "" for words in passing})
        refused = ["purge", "fresh", "clean OUT=/srv", "unset", "scoped", "deep DEEP=1", "wipe-a"]
        refused += ["below OUT=/srv", "called OUT=/srv", "-f rules.mk purge", "-C sub OUT=../../a"]
        self.assert_rules({f"make {words}": OUTSIDE for words in refused})
        self.assert_rules({"OUT=/srv make clean": OUTSIDE})
        self.assertEqual(
            self.origins("make fresh", "make below OUT=/srv"),
            ["make fresh -> rules.mk:3", "make below -> Makefile:30 -> make -> sub/Makefile:3"],
        )
        write(self.project / "Makefile", MAKEFILE + "# edited\n")
        self.assert_rules({"make system": OUTSIDE, "make deep": "", "make clean": ""})
        self.assert_rules({f"printf 'a:\\n\\t{HARM}\\n' > m && make -f m": OUTSIDE})
        self.assert_rules({f"make -f - <<'EOF'\na:\n\t{HARM}\nEOF": OUTSIDE})
        self.assert_rules({"make -f - purge < rules.mk": OUTSIDE, "./generate | make -f -": ""})

    def test_just(self):
        self.prepare({"justfile": JUSTFILE, "a/b": ""})
        passing = ["", "clean", "build clean a b", "--list", "-n purge", "--show purge"]
        self.assert_rules({f"just {words}": "" for words in passing})
        refused = ["purge", "p", "build purge", "clean /srv", "clean a b /srv", "out=/srv clean"]
        refused += ["--set out /srv clean", "after", "home", "-d /srv clean"]
        self.assert_rules({f"just {words}": OUTSIDE for words in refused})
        self.assertEqual(self.origins("cd a && just clean /srv"), ["just clean -> justfile:9"])


class Refusals(FilesTest):
    def test_what_a_script_destroys_is_saved(self):
        self.prepare({"tidy.sh": 'if [ -n "$DEEP" ]; then rm -r notes; fi\n'})
        write(self.project / "notes/a", "only copy")
        saves = self.batch(["sh tidy.sh"])[0]["saves"]
        self.assertEqual(saves, [str(self.project / "notes")])

    def test_the_chain_is_named_everywhere(self):
        chain = "npm run fresh -> scripts/db.sh:12"
        script = "\n" * 11 + HARM
        self.prepare({"package.json": package(fresh="sh scripts/db.sh"), "scripts/db.sh": script})
        self.assertEqual(self.origins("npm run fresh"), [chain])
        env = environment(HOME=self.home, XDG_STATE_HOME=self.home / "state")
        for mode in ["check", "explain"]:
            shown = run(GUARD, mode, "--", "npm run fresh", cwd=self.project, env=env).stdout
            self.assertIn(f"In {chain}\n", shown)
        shown = run(GUARD, "explain", "--json", "npm run fresh", cwd=self.project, env=env).stdout
        self.assertEqual(
            json.loads(shown)["effects"][-1]["origin"], f"{self.project}/scripts/db.sh:12"
        )
        payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": str(self.project)}
        payload["tool_input"] = {"command": "npm run fresh"}
        self.assertIn(chain, succeed(GUARD, "hook", "claude", stdin=json.dumps(payload), env=env))
        log = self.home / "state/policy-guard/audit.jsonl"
        self.assertEqual(json.loads(log.read_text())["origin"], chain)
