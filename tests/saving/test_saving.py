"""What the guard saves, what it leaves out, what it answers, and when it refuses."""

import json
import os
import stat
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scene import GUARD, NOTE, SceneTest, programs, snapshot

import support
from guard.hooks import HOSTS, SHELL_TOOLS, payload

OWN_GUARD = "own-guard"
OWN_POLICY = {
    "version": 1,
    "packs": "all",
    "saved_limit_mib": 1,
    "rebuilt_folders": ["gen-*"],
    "rebuilt_markers": ["out/.made"],
}


def setUpModule():
    with tempfile.TemporaryDirectory() as name:
        support.write(Path(name) / "unattended-policy.json", OWN_POLICY)
        support.succeed(support.POLICYC, "build", name, "-o", name)
        built = (Path(name) / "policy-guard").read_bytes()
    support.write(programs() / OWN_GUARD, built, 0o755)


class Store(SceneTest):
    def test_it_is_private_and_holds_equal_contents_once(self):
        large = os.urandom(600_000)
        for name, content in [("a", b"same"), ("b", b"same"), ("c", large), ("d", large)]:
            self.write(name, content, 0o777)
        self.ask("rm a c")
        self.store.chmod(0o755)
        self.ask("rm a b c d")
        self.assertEqual(sorted(self.contents(), key=len), [b"same", large])
        copies = {path.stat().st_ino for path in self.store.glob("entries/*/[0-9a-f]*")}
        self.assertEqual(len(copies), 2)
        for path in [self.store, *self.store.rglob("*")]:
            self.assertEqual(stat.S_IMODE(path.stat().st_mode) & 0o077, 0, path)

    def test_a_later_write_in_place_changes_no_copy(self):
        for size in (10, 600_000):
            before = os.urandom(size)
            self.write("a", before)
            self.lose("printf xxxx | dd of=a conv=notrunc 2>&1")
            self.policyc("restore", "a")
            self.assertEqual((self.project / "a").read_bytes(), before)

    def test_a_copy_that_a_power_cut_left_short_is_not_shared(self):
        self.write("a")
        self.ask("rm a")
        next(self.store.glob("contents/*")).write_text("")
        self.policyc("restore", self.lose("rm a"))
        self.assertEqual(self.read("a"), "only copy\n")

    def test_nothing_to_lose_makes_no_store(self):
        self.write("a")
        for command in ("cat a", "echo > new", "echo >> a", "rm -f absent", "mv a b", "touch a"):
            self.assertEqual(self.ask(command), (None, None), command)
        self.assertIsNotNone(self.ask("rm a; cat .env")[0])
        self.assertFalse(self.store.exists())

    def test_it_does_not_save_itself(self):
        self.env["XDG_STATE_HOME"] = str(self.project / "d/state")
        self.write("d/a")
        for _ in range(2):
            self.assertIsNotNone(self.ask("find . -name a -exec sed -i s/a/b/ {} +")[1])
        self.assertEqual([entry["files"] for entry in self.entries()], [1, 1])
        self.assertIsNotNone(self.ask("rm -r d")[0])

    def test_the_hook_tidies(self):
        self.write("a", "old")
        entry = self.lose("echo > a")
        (self.store / "entries" / entry).rename(self.store / "entries/5000000000000")
        os.utime(self.store / "tidied", (0, 0))
        entry = self.lose("echo > a")
        self.assertEqual([listed["id"] for listed in self.entries()], [entry])
        self.assertEqual(self.contents(), [b"\n"])

    def test_sixteen_hooks_at_once(self):
        large = os.urandom(400_000)
        for number in range(16):
            self.write(f"d{number}/large", large)
            for name in range(20):
                self.write(f"d{number}/{name}", f"{name} {number % 2}")
        before = snapshot(self.project)
        commands = [f"rm -r d{number}" for number in range(16)]
        with ThreadPoolExecutor(16) as pool:
            entries = [entry for _, entry in pool.map(self.ask, commands)]
        self.assertEqual(sorted(os.listdir(self.store / "entries")), sorted(entries))
        self.assertEqual(len(self.contents()), 41)
        self.sh("rm -r d*")
        for entry in entries:
            self.policyc("restore", entry)
        self.assertEqual(snapshot(self.project), before)


class LeftOut(SceneTest):
    def saved_names(self, command, **options):
        refusal, entry = self.ask(command, **options)
        self.assertIsNone(refusal)
        if not entry:
            return []
        self.policyc("restore", entry, "--to", self.home / entry)
        return sorted(name for name, it in snapshot(self.home / entry).items() if it[0] == "file")

    def test_rebuilt_folders_are_not_walked(self):
        marked = ["p/target/CACHEDIR.TAG", "p/build/CMakeCache.txt", "p/.venv/pyvenv.cfg"]
        for name in ["p/a", "p/node_modules/x/y", "p/s/__pycache__/z", *marked]:
            self.write(name)
        self.sh("git init -q; mkdir -m 0 p/node_modules/closed p/target/closed")
        self.assertEqual(self.saved_names("rm -rf p/node_modules"), [])
        self.assertEqual(self.saved_names("rm -rf p/node_modules/x p/target/closed"), [])
        self.assertFalse(self.store.exists())
        self.assertEqual(self.saved_names("rm -rf p"), ["p/a"])
        self.assertEqual(self.saved_names("rm p/node_modules/x/y"), ["p/node_modules/x/y"])

    def test_source_in_a_folder_of_such_a_name_is_saved(self):
        names = ["build/a.py", "dist/a", "node_modules/a", "src/CMakeCache.txt", "target/a"]
        for name in [*names, ".tox/.git/HEAD"]:
            self.write(name)
        self.sh("git init -q; echo build > .gitignore; git add node_modules")
        command = "rm -rf build dist node_modules src target .tox"
        self.assertEqual(self.saved_names(command), [".tox/.git/HEAD", *names])

    def test_a_policy_adds_names_and_markers(self):
        for name in ("p/gen-1/a", "p/out/.made", "p/own/.made"):
            self.write(name)
        self.assertEqual(self.saved_names("rm -r p", guard=OWN_GUARD), ["p/own/.made"])


class Refusals(SceneTest):
    def assert_refused(self, command, *words, **options):
        refusal, entry = self.ask(command, **options)
        self.assertIsNone(entry)
        for word in ("saving.incomplete", "Instead:", *words):
            self.assertIn(word, refusal or "")
        self.assertEqual(list(self.store.glob("*/*")), [])

    def test_what_cannot_be_read(self):
        self.write("d/a")
        self.write("d/e/b", mode=0o200)
        self.assert_refused("rm -rf d", "d/e/b cannot be read (Permission denied)")
        self.sh("chmod u+r d/e/b; chmod 300 d/e")
        self.assert_refused("rm -rf d", "d/e cannot be read")
        self.policyc("restore", self.lose("mv d/a a; rm a"))
        self.assertEqual(self.read("d/a"), "only copy\n")

    def test_at_and_past_the_cap(self):
        self.write("d/a", bytes(1 << 20))
        self.write("d/b", b"x")
        self.assert_refused("rm -r d", "larger than the store", guard=OWN_GUARD)
        self.assertEqual(self.ask("mv d d.old", guard=OWN_GUARD), (None, None))
        self.assertIsNotNone(self.ask("rm d/a", guard=OWN_GUARD)[1])

    def test_a_store_that_cannot_be_made(self):
        self.write("a")
        self.write("../.local/state")
        self.assert_refused("rm a", "cannot be written (Not a directory)")
        self.assertEqual(self.ask("mv a a.old"), (None, None))
        del self.env["HOME"]
        self.assert_refused("rm a", "neither XDG_STATE_HOME nor HOME")

    def test_a_path_that_is_too_long(self):
        self.sh("for _ in $(seq 20); do mkdir $(printf %0250d 0); cd 0*; done")
        self.assert_refused("rm -rf 0*", "too long")

    def test_a_git_that_fails(self):
        self.sh("git init -q; git commit -q --allow-empty -m a; git checkout -qb x")
        self.sh("git commit -q --allow-empty -m b; git checkout -q main")
        self.write("../bin/git", "#!/bin/sh\nexit 1\n", 0o755)
        self.env["PATH"] = f"{self.home}/bin:{self.env['PATH']}"
        self.assertIsNotNone(self.ask("git branch -D x")[0])


class Answers(SceneTest):
    def test_each_host_saves_and_none_is_told_to_skip_its_prompt(self):
        self.write("a")
        shapes = {
            "claude": ["hookSpecificOutput", "additionalContext"],
            "codex": ["hookSpecificOutput", "additionalContext"],
            "gemini": ["systemMessage"],
            "copilot": ["additionalContext"],
            "pi": ["note"],
            "opencode": ["note"],
        }
        for count, host in enumerate(HOSTS, 1):
            call = payload(host, SHELL_TOOLS.get(host, "bash"), {"command": "rm a"}, self.project)
            call["workspace_roots"] = [str(self.project)]
            text = self.start(GUARD, "hook", host, stdin=json.dumps(call)).stdout
            self.assertEqual(len(self.entries()), count, host)
            self.assertNotIn("ecision", text)
            note = json.loads(text)
            for key in shapes.get(host, []):
                note = note[key]
            if host == "cursor":
                self.assertEqual(note, {})
            else:
                self.assertIn("saved a before", note)
                self.assertEqual(NOTE.search(note)[1], self.entries()[-1]["id"])

    def test_an_ask_is_saved_only_if_a_person_may_allow_it(self):
        self.write("a")
        command = "rm a; claude --dangerously-skip-permissions"
        self.assertIn("refused", self.ask(command)[0])
        self.assertEqual(self.entries(), [])
        self.assertIn("asks", self.ask(command, "--attended")[0])
        self.assertEqual(len(self.entries()), 1)

    def answer(self, *arguments, stdin=""):
        answer = json.loads(self.start(GUARD, *arguments, stdin=stdin).stdout)
        return answer["decision"], answer.get("saves"), "saved" in answer

    def test_only_a_copy_changes_a_verdict(self):
        self.sh("git init -q; echo 1 > a; git add a; git commit -qm a; echo 2 > a")
        command, saves = "git checkout -- a", [str(self.project / "a")]
        line = json.dumps({"command": command})
        roads = [(["check", "--json"], [command], ""), (["explain", "--json"], [command], "")]
        roads.append((["batch"], [], line))
        for first, last, stdin in roads:
            self.assertEqual(self.answer(*first, *last, stdin=stdin), ("deny", saves, False))
        rehearsed = self.answer("hook", "--dry-run", stdin=self.payload(command))
        self.assertEqual(rehearsed, ("allow", saves, False))
        self.assertIn("At risk: a\n", self.start(GUARD, "check", command).stdout)
        self.assertFalse(self.store.exists())
        for first, last, stdin in roads:
            answer = self.answer(*first, "--save", *last, stdin=stdin)
            self.assertEqual(answer, ("allow", saves, True))
        self.assertEqual(len(self.entries()), len(roads))

    def test_a_dry_run_refuses_as_the_hook_would(self):
        self.write("a", mode=0o200)
        self.assertEqual(self.answer("hook", "--dry-run", stdin=self.payload("rm a"))[0], "deny")
        self.assertEqual(self.answer("check", "--json", "rm a")[0], "allow")
        self.assertEqual(self.answer("check", "--json", "--save", "rm a")[0], "deny")

    def test_replay_saves_nothing(self):
        self.sh("git init -q; echo 1 > a; git add a; git commit -qm a; echo 2 > a")
        use = {"type": "tool_use", "name": "Bash", "input": {"command": "git restore a"}}
        message = {"role": "assistant", "content": [use]}
        line = {"type": "assistant", "sessionId": "s", "cwd": str(self.project), "message": message}
        transcript = self.write("../t.jsonl", json.dumps(line) + "\n")
        installed = self.home / ".local/share/policy-guard/installed/user/policy-guard"
        support.write(installed, (programs() / GUARD).read_bytes(), 0o755)
        report = json.loads(self.policyc("replay", transcript, "--json"))
        self.assertEqual((report["calls"], report["refused"]), (1, 0))
        self.assertFalse(self.store.exists())

    def test_the_agent_may_list_and_restore_but_not_touch_the_store(self):
        self.write("a")
        entry = self.lose("rm a")
        for command in ("policyc saved --json", f"policyc restore {entry}", "policyc restore a"):
            self.assertIsNone(self.ask(command)[0], command)
        for state in ("~/.local/state", "/srv/state"):
            store = f"{state}/policy-guard/saved"
            for command in ("cat @/contents/*", "grep -r key @", "cp -r @ .", "rm -r @/entries"):
                refusal = self.ask(command.replace("@", store))[0]
                self.assertIn("self-protection", refusal or "", command)
        for command in (
            "policyc restore --last --to ~/other",
            "policyc restore --last --to .claude",
            "XDG_STATE_HOME=forged policyc restore --last",
        ):
            self.assertIsNotNone(self.ask(command)[0], command)
