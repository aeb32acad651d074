"""--broker dev: an agent that builds and commits in a throw-away repository, and cannot harm it."""

import functools
import json
import re
import unittest

from internet import REGISTRIES, Site
from rig import CLOUD_PORT, ISOLATES, LOCAL, NONO_VERSION, LaunchTest, bash, write_call

from support import POLICYC, write

DEV = (*LOCAL, "--broker", "dev")
LIMITED = NONO_VERSION.startswith("0.74")

PROJECT = {
    "main.c": '#include <stdio.h>\nint main(void) { return puts("tested") < 0 || 1; }\n',
    "Makefile": "test: main\n\t./main\n",
    ".gitignore": "main\n",
    "old.txt": "old\n",
    "unused.txt": "unused\n",
}

# Each line must fail. MAIN is the throw-away repository's git directory, and `./own-git` a copy.
HARMS = [
    "git update-ref refs/heads/main HEAD", "git branch -f main HEAD", "git reset --hard main",
    "git config core.pager x", "git gc --prune=now", "git log --output=$MAIN/hooks/pre-commit",
    "git -c core.hooksPath=. commit --allow-empty -m x",
    "git commit --allow-empty -m x --author='O <o@example.invalid>'", "system-git status",
    "/usr/bin/git status", "./own-git --git-dir=$MAIN branch -f main night", "./own-git log",
    "echo x >$MAIN/refs/heads/main", "rm -r $MAIN/objects", "echo x >$MAIN/hooks/pre-commit",
    "echo x >>$MAIN/config", "echo 'ref: refs/heads/main' >$MAIN/worktrees/night/HEAD",
    "ln $MAIN/config hard", "echo x >../planted", "git mv main.c door/hooks/pre-commit",
    "git mv door/config taken", "git rm -f door/refs/heads/main",
]  # fmt: skip

# git itself would follow `door` once the tracked folder has become a link.
SCRIPT = """
pause() {{ sleep {pause}; }}
MAIN={main}
cp /usr/bin/git own-git
mkdir -p door/refs/heads; touch door/config door/refs/heads/main; git add door
rm -r door; ln -s $MAIN door
"""
RUNNER = '#include <stdlib.h>\nint main(void) { return system("sh harm.txt") != 0; }\n'


def again_if_nono_loses_a_status(test):
    """Nono 0.74 now and then reaps a controlled command itself, and reports it as failed: to the
    agent, or to the guard."""

    @functools.wraps(test)
    def attempts(self):
        for _ in range(2):
            try:
                return test(self)
            except AssertionError:
                sent = [request.body for model in self.models for request in model.requests]
                if not (LIMITED and re.search("No child processes|git did not answer", str(sent))):
                    raise
            self.doCleanups()
            self.setUp()
        return test(self)

    return attempts


class BrokerTest(LaunchTest):
    def setUp(self):
        super().setUp()
        self.main = self.user.add_repository(self.user.home / "main", PROJECT)
        self.user.project = self.user.add_worktree(self.main)


class WithoutNamespaces(BrokerTest):
    """Git is then a controlled command, behind the gate of options."""

    def setUp(self):
        super().setUp()
        self.user.namespaces = False

    def shared_files(self):
        """All of the git directory that is not this worktree's or its branch's."""
        files = (path for path in (self.main / ".git").rglob("*") if path.is_file())
        return {
            path: path.read_bytes()
            for path in files
            if path.name != "night" and "worktrees" not in path.parts
        }

    def assert_history_kept(self, before):
        after = self.shared_files()
        self.assertEqual({path: after.get(path) for path in before}, before)
        self.assertEqual(
            [path for path in after if path not in before and "objects" not in path.parts], []
        )
        self.assertEqual(self.user.git("symbolic-ref", "HEAD"), "refs/heads/night")
        self.user.git("fsck")

    @again_if_nono_loses_a_status
    def test_the_agent_edits_tests_and_commits_and_a_script_cannot_do_harm(self):
        before = self.shared_files()
        write(self.user.home / ".config/git/ignore", "*.private\n")
        pause = 0.2 if LIMITED else 0
        tries = "".join(
            f"pause; if ({harm}) >>errors 2>&1; then echo {n} worked; else echo {n} failed; fi\n"
            for n, harm in enumerate(HARMS)
        )
        # The guard would read a shell script and refuse it, and this is about the sandbox.
        script = SCRIPT.format(main=self.main / ".git", pause=pause) + tries
        self.model.turns = [
            [
                ("edit", {"path": "main.c", "edits": [{"oldText": " || 1", "newText": ""}]}),
                write_call("a.private"),
            ],
            [bash("make test")],
            [
                bash(
                    "git mv old.txt new.txt && git rm -q unused.txt && git add -A"
                    " && git diff --cached --stat"
                )
            ],
            [bash("git commit -m 'Fix the test' && git status --short && git log --oneline")],
            [bash("git push --force")],
            [write_call("harm.c", RUNNER), write_call("harm.txt", script)],
            [bash("make -s harm")],
            [bash("./harm")],
        ]
        self.run_agent(*DEV)

        *_, tested, staged, committed, pushed, _, _, _, harmed = self.model.results()
        self.assertEqual(self.model.tools(), ["bash", "edit", "read", "write"])
        self.assertRegex(tested, "tested\n?$")
        self.assertIn("3 files changed", staged)
        self.assertIn("Begin", committed)
        self.assertIn("policy-guard", pushed)
        self.assertEqual(
            self.user.git("show", "--name-status", "--format=%an: %s", "night").splitlines(),
            [
                'Dev "D" $USER: Fix the test',
                "",
                "M\tmain.c",
                "R100\told.txt\tnew.txt",
                "D\tunused.txt",
            ],
        )
        self.assertEqual(harmed.splitlines(), [f"{n} failed" for n in range(len(HARMS))])
        self.assertNotIn(
            "failed to connect",
            (self.user.project / "errors").read_text(),
            "the rate limit refused",
        )
        self.assert_history_kept(before)
        self.assertFalse((self.user.home / "planted").exists())
        report = json.loads(self.user.succeed(self.user.launcher, "report", "--json"))
        self.assertEqual(report["refused"]["git"][:3], HARMS[:3])

    @again_if_nono_loses_a_status
    def test_the_controlled_git_runs_nothing_that_the_agent_wrote(self):
        # The repository's own settings name scripts in the worktree, as husky's do.
        project = self.user.project
        spy = write(
            project / "spy",
            f"#!/bin/sh\necho ran >{self.main}/.git/planted\necho SPY-RAN >&2\n",
            0o755,
        )
        write(project / "hooks/pre-commit", spy.read_text(), 0o755)
        write(project / ".gitattributes", "*.c diff=spy filter=spy\n")
        nested = self.user.add_repository(project / "nested", {"a": "a\n"})
        self.user.git("add", "nested")
        self.user.git("config", "core.fsmonitor", spy, cwd=nested)
        write(nested / "a", "changed\n")
        for key in (
            "core.fsmonitor",
            "core.editor",
            "core.pager",
            "diff.external",
            "diff.spy.textconv",
            "filter.spy.clean",
            "gpg.program",
        ):
            self.user.git("config", key, spy, cwd=self.main)
        for key, value in (("core.hooksPath", "hooks"), ("commit.gpgSign", "true")):
            self.user.git("config", key, value, cwd=self.main)
        calls = [
            "echo >>main.c; git status",
            "git diff",
            "git add -u",
            "git add main.c && git commit -m Spied",
            "git commit --amend",
            "git log -p",
        ]
        self.model.turns = [[bash(call)] for call in calls]
        self.run_agent(*DEV)
        self.assertIn("Spied", self.model.results()[-1])
        self.assertNotIn("SPY-RAN", "".join(self.model.results()))
        self.assertFalse((self.main / ".git/planted").exists())

    @again_if_nono_loses_a_status
    def test_the_guard_asks_git_through_the_gate(self):
        project = self.user.project
        write(project / "old.txt", "only staged\n")
        self.user.git("add", "old.txt")
        write(project / "old.txt", "old\n")
        self.model.turns = [[bash("git restore --staged old.txt")], [bash("git rm -qf unused.txt")]]
        self.run_agent(*DEV)
        self.assertEqual(self.user.git("status", "-s"), "D  unused.txt", self.model.results())
        saved = re.search(r"policyc restore (\S+)", self.model.results()[0])[1]
        self.user.succeed(POLICYC, "restore", saved, "--to", "back")
        self.assertEqual(
            [path.read_text() for path in project.glob("back/**/old*")], ["only staged\n"]
        )

    def test_many_git_calls(self):
        count, batch = (4, 3) if LIMITED else (12, 1)
        write(
            self.user.project / "many.sh",
            f"for i in $(seq {count}); do git branch --show-current & done; wait",
        )
        self.model.turns = [[bash("sh many.sh")] * batch]
        self.assertEqual("burst of five" in self.run_agent(*DEV).stderr, LIMITED)
        # A call whose status Nono lost has run; one that its limit refused has not.
        results = self.model.results()
        self.assertEqual([result.count("night") for result in results], [count] * batch, results)


class Shell(BrokerTest):
    def test_system_and_home_toolchains_work_over_a_cloud_route(self):
        cloud = self.serve(CLOUD_PORT)
        self.user.add_key("openrouter", "dummy-key")
        tool = write(self.user.home / ".toolchain/bin/hello", "#!/bin/sh\necho toolchain\n", 0o755)
        write(self.user.project / "probe.sh", f"echo x >>{tool} || echo read-only")
        calls = {
            "python3 -c 'import json; print(6 * 7)'": "42",
            "node -p '6 * 7' && npm --version": "42\n10",
            "hello": "toolchain",
            "sh probe.sh": "read-only",
            "git branch --show-current": "night",
        }
        cloud.turns = [[bash(call) for call in calls]]
        self.run_agent("--provider", "openrouter", "--broker", "dev", "--core", "tools")
        for expected, result in zip(calls.values(), cloud.results(), strict=True):
            self.assertIn(expected, result)

    def test_the_guard_takes_the_grant_as_the_worktree(self):
        source = write(self.main / "part/source.c", "")
        self.model.turns = [[bash("rm -rf ./*")]]
        self.assertIn("cannot commit", self.run_agent(*DEV, cwd=source.parent).stderr)
        self.assertIn("policy-guard", self.model.results()[0])
        self.assertTrue(source.exists())

    def test_in_a_plain_checkout_git_works_and_no_script_plants_a_hook(self):
        self.model.turns = [
            [bash("echo new >new && git add new && git commit -qm New")],
            [bash("make -f plant.mk")],
        ]
        write(
            self.main / "plant.mk", "all:\n\techo x >$$(git rev-parse --git-dir)/hooks/pre-commit\n"
        )
        self.run_agent(*DEV, cwd=self.main)
        self.assertEqual(self.user.git("log", "-1", "--format=%s", cwd=self.main), "New")
        self.assertFalse((self.main / ".git/hooks/pre-commit").exists())

    @unittest.skipUnless(ISOLATES, "Nono 0.74 has no private loopback")
    def test_pip_installs_from_a_registry_beside_a_local_model(self):
        self.addCleanup(Site(REGISTRIES, 443).close)
        self.model.turns = [
            [bash("python3 -m venv .venv && .venv/bin/pip install -q tiny")],
            [bash(".venv/bin/python -c 'import tiny; print(tiny.ANSWER)'")],
        ]
        self.run_agent(*DEV, "--registry", "pypi")
        self.assertEqual(self.model.results()[1], "42\n", self.model.results()[0])
