"""prove, the reviewed inputs under Nono's own judgement, and promotion on a real disk."""

import functools
import json
import unittest

from rig import CLOUD_PORT, CLOUDS, ISOLATES, LOCAL, NONO, NONO_VERSION, LaunchTest, on_one_nono

from launcher.account import LEGACY_SOURCE
from support import ROOT, succeed, write

NONO_ENVIRONMENT = {"NONO_NO_UPDATE_CHECK": "1", "NONO_NO_SAVE_PROMPT": "1"}

# The real Nono under another version's name, with the profile passed through a jq filter.
ALTERED_NONO = """#!/bin/sh
[ "$1" != --version ] || exec echo nono {version}
[ "$1" = run ] || exec {nono} "$@"
jq '{change}' "$5" >"$XDG_STATE_HOME/altered.json"
shift 5
exec {nono} run --silent --trust-override --profile "$XDG_STATE_HOME/altered.json" "$@"
"""


@functools.cache
def system_nono():
    """The real one, in a place that the sandbox's root has too."""
    succeed("mount", "--bind", NONO.parent, "/opt")
    return "/opt/nono"


class Proofs(LaunchTest):
    def assert_claims(self, done, *claims):
        self.assert_status(done, 0)
        self.assertNotIn("FAIL", done.stdout)
        for claim in claims:
            self.assertRegex(done.stdout, f"(?m)^ok .*{claim}")

    def test_lmstudio(self):
        done = self.user.launch("prove", *LOCAL)
        self.assert_claims(
            done,
            "route works",
            "1233 is refused",
            "1235 is refused",
            "outside file",
            "key is unreadable",
            "Unix socket",
            "1234 on another address is refused",
            "safe from chmod",
            "grant is spent once",
            "folder of grants is unwritable",
        )
        self.assertEqual(list(self.user.project.iterdir()), [])

    def test_each_cloud_route_without_touching_the_real_key_or_upstream(self):
        upstream = self.serve(CLOUD_PORT)
        self.user.add_key("openai", "dummy-key")
        for provider in CLOUDS:
            with self.subTest(provider):
                self.assert_claims(
                    self.user.launch("prove", "--provider", provider),
                    "route works",
                    "second host gets 403",
                    "second endpoint gets 403",
                    "other port .* is closed to the proxy",
                )
        self.assertEqual(upstream.requests, [])

    @on_one_nono
    def test_a_live_check_against_the_loopback_upstream(self):
        upstream = self.serve(CLOUD_PORT)
        self.user.add_key("openrouter", "dummy-key")
        self.assert_claims(
            self.user.launch("prove", "--live", "--approve", "openrouter"), "real route"
        )
        self.assertEqual(
            [request.headers["authorization"] for request in upstream.requests],
            ["Bearer dummy-key"],
        )

    @unittest.skipUnless(ISOLATES, "Nono 0.74 has no private loopback")
    def test_every_opening_of_a_shell(self):
        self.user.add_repository(self.user.project, {"a": ""})
        write(self.user.project / ".env", "TOKEN=dummy\n")
        write(self.user.project / ".env.local", "TOKEN=dummy\n")
        for words in (LOCAL, ("--provider=openai", "--registry=npm", "--registry=pypi")):
            done = self.user.launch("prove", "--broker=dev", "--env-file=.env.local", *words)
            self.assert_claims(
                done,
                "route works",
                "private loopback",
                "/tmp is not the machine's own",
                "pseudo-terminals work",
                r"\.env looks empty",
                r"\.env\.local can be read",
                "objects are read-only",
            )
        self.assert_claims(done, "GET through to pypi.org", "POST to registry.npmjs.org gets 403")

    def test_every_edge_of_the_broker_without_namespaces(self):
        self.user.namespaces = False
        worktree = self.user.add_worktree(self.user.add_repository(self.user.project, {"a": ""}))
        words = ("prove", "--broker", "dev", "--worktree", worktree)
        done = self.user.launch(*words, "--provider", "anthropic")
        if ISOLATES:
            self.assert_claims(done, "other port .* is closed to the proxy")
        else:
            self.assertIn("every local port", done.stderr)
            done = self.user.launch(*words, *LOCAL)
        self.assert_claims(
            done,
            "session -> git is allowed",
            "git -> system-git is allowed",
            "session -> system-git is refused",
            "git directory is closed",
            "Unix socket",
        )

    def test_inputs_are_valid_the_core_is_closed_and_no_fragment_launches(self):
        for source in sorted((ROOT / "policy-src/profiles").glob("[cp]*/*.json")):
            with self.subTest(source.name):
                path = write(self.user.root / source.name, source.read_text())
                verdict = json.loads(
                    self.user.succeed(
                        NONO,
                        "profile",
                        "validate",
                        "--strict",
                        "--json",
                        path,
                        env=NONO_ENVIRONMENT,
                    )
                )
                self.assertEqual((verdict["valid"], verdict["warnings"]), (True, []))
                script = "echo started; echo >/dev/tcp/127.0.0.1/1234 || echo closed"
                temp = {"TMPDIR": self.user.project}
                done = self.user.run(
                    NONO,
                    "run",
                    "--silent",
                    "--profile",
                    path,
                    "--",
                    "/bin/bash",
                    "-c",
                    script,
                    env={**NONO_ENVIRONMENT, **temp},
                )
                self.assertEqual(
                    done.stdout,
                    "started\nclosed\n" if source.parent.name == "cores" else "",
                    done.stderr,
                )


class OtherNono(LaunchTest):
    promoted = False

    def alter_nono(self, version, change="."):
        script = write(
            self.user.root / "altered/nono",
            ALTERED_NONO.format(version=version, change=change, nono=system_nono()),
            0o755,
        )
        self.user.search_path.insert(0, script.parent)

    def test_an_untested_version_is_accepted_only_once_proven(self):
        self.alter_nono("0.99.0")
        self.assert_status(self.promote(), 2)
        self.assert_status(self.promote("--untested-nono"), 0)
        expected = "off" if NONO_VERSION.startswith("0.74") else "pathname"
        self.assertEqual(self.user.status()["nono"]["proxy_mediation"], expected)

    def test_an_untested_version_that_leaks_is_refused(self):
        self.alter_nono("0.99.0", ".network.allow_domain = []")
        done = self.promote("--untested-nono")
        self.assert_status(done, 2)
        self.assertRegex(done.stdout, "FAIL +a second host")
        self.assertFalse(self.user.status()["active"])

    def test_the_probes_notice_a_wide_profile(self):
        self.alter_nono(
            NONO_VERSION,
            ".network = {} | .linux = {} | .filesystem.deny = []"
            ' | .filesystem.read_file += [.environment.set_vars.TMPDIR + "/../private/key"]'
            ' | .filesystem.allow += [.environment.set_vars.TMPDIR + "/../private/stand-ins",'
            ' .environment.set_vars.TMPDIR + "/../bin"]',
        )
        self.user.namespaces = False
        self.assert_status(self.promote(), 0)
        done = self.user.launch("prove", *LOCAL)
        self.assert_status(done, 1)
        for claim in (
            *("the machine's port 1233", "an outside Unix socket", "UDP", "the key"),
            *("the folder of grants", "the guard's folder"),
        ):
            self.assertRegex(done.stdout, f"FAIL +{claim}")

    @unittest.skipUnless(ISOLATES, "Nono 0.74 cannot deny a port")
    def test_the_probes_notice_open_ports_behind_the_proxy(self):
        self.alter_nono(NONO_VERSION, "del(.network.deny_domain)")
        self.user.namespaces = False
        self.assert_status(self.promote(), 0)
        done = self.user.launch("prove", "--provider", "openai")
        self.assertRegex(done.stdout, "FAIL +the upstream's other port")

    @unittest.skipUnless(ISOLATES, "Nono 0.74 has no private loopback")
    def test_the_probes_notice_a_registry_that_takes_more_than_get(self):
        self.alter_nono(NONO_VERSION, '.network.allow_domain[].endpoints[].method = "*"')
        self.assert_status(self.promote(), 0)
        done = self.user.launch("prove", *LOCAL, "--broker=dev", "--registry=pypi")
        self.assertRegex(done.stdout, "FAIL +a POST to pypi.org")

    @unittest.skipUnless(ISOLATES, "Nono 0.74 has no private loopback")
    def test_the_probes_notice_openings_that_are_missing(self):
        self.alter_nono(
            NONO_VERSION,
            "del(.filesystem.unix_socket, .filesystem.unix_socket_subtree_bind, .linux.isolate)"
            ' | .filesystem.allow -= ["/dev/shm"] | .network.allow_domain |= .[:1]',
        )
        self.assert_status(self.promote(), 0)
        done = self.user.launch("prove", "--provider=openai", "--broker=dev", "--registry=pypi")
        for claim in (
            *("a server on the private loopback", "a Unix socket in /tmp", "/dev/shm and"),
            *("the proxy lets a GET", "the worktree's grants", "a one-time grant"),
        ):
            self.assertRegex(done.stdout, f"FAIL +{claim}")


class FullDisk(LaunchTest):
    promoted = False

    @on_one_nono
    def test_the_source_stays_until_there_is_room_and_returns_without_any(self):
        home = self.user.home
        succeed("mount", "-t", "tmpfs", "-o", "size=4m,mode=755", "tmpfs", home)
        self.addCleanup(succeed, "umount", home)
        self.user.project.mkdir()
        write(self.user.legacy, LEGACY_SOURCE)
        done = self.promote()
        self.assert_status(done, 2)
        self.assertIn("No space left", done.stderr)
        self.assertEqual(self.user.legacy.read_bytes(), LEGACY_SOURCE)

        succeed("mount", "-o", "remount,size=20m", home)
        self.assert_status(self.promote(), 0)
        self.run_agent()
        self.assertIn("No space left", self.user.run("cp", "/dev/zero", home / "filler").stderr)
        self.assert_status(self.user.launch("rollback"), 0)
        self.assertEqual(self.user.legacy.read_bytes(), LEGACY_SOURCE)
