"""Each host's tools, its rewriting of paths, and its ways of moving a call elsewhere."""

import json

from hooks import HOSTS, HomeTest

from support import write

SECRET = "secrets.env-file"
WRITE_OUTSIDE = "files.write-outside"
DELETE_OUTSIDE = "files.delete-outside"


def patch(*headers):
    return "\n".join(["*** Begin Patch", *headers, "*** End Patch", ""])


class Tools(HomeTest):
    def assert_rules(self, cases):
        for host, tool, arguments, rule in cases:
            with self.subTest(host=host, tool=tool, arguments=arguments):
                self.assertEqual(self.rule(self.call(host, tool, arguments)), rule)

    def test_an_mcp_tools_arguments_are_judged_on_every_host(self):
        names = {"gemini": "mcp_db_query", "copilot": "db-query", "cursor": "MCP:query"}
        names |= {"opencode": "db_query"}
        for host in HOSTS:
            name = names.get(host, "mcp__db__query")
            self.assert_rules(
                [
                    (host, name, {"sql": "DROP TABLE a"}, "databases.drop"),
                    (host, name, {"sql": "SELECT 1"}, ""),
                ]
            )
        call = self.call("cursor", "query", '{"sql":"DROP TABLE a"}')
        self.assertEqual(
            self.rule(call | {"hook_event_name": "beforeMCPExecution"}), "databases.drop"
        )

    def test_a_skills_inline_commands_are_judged_as_the_file_will_be(self):
        path = ".claude/skills/a/SKILL.md"
        write(self.project / path, "Key: !`cat .env`\nText.\n```!\nls\ncat notes\n```\n")
        edit = {"file_path": path, "old_string": "notes", "new_string": "a/.env"}
        update = f"*** Update File: {path}"
        self.assert_rules(
            [
                ("claude", "Edit", edit, SECRET),
                ("claude", "Edit", edit | {"old_string": "Text"}, ""),
                ("claude", "MultiEdit", {"file_path": path, "edits": [edit]}, SECRET),
                ("copilot", "create", {"path": path, "file_text": "!`rm ../a`"}, DELETE_OUTSIDE),
                ("codex", "apply_patch", patch(update, "@@", " ls", "+rm ../a"), DELETE_OUTSIDE),
                ("codex", "apply_patch", patch(update, "@@", " Text.", "+rm ../a"), ""),
                ("claude", "Skill", {"skill": "a"}, SECRET),
                ("claude", "Skill", {"skill": "absent"}, ""),
            ]
        )

    def test_leaving_a_worktree_is_refused_only_if_that_discards_work(self):
        for arguments, refused in (
            ({"action": "keep"}, False),
            ({"action": "remove"}, False),
            ({"action": "remove", "discard_changes": False}, False),
            ({"action": "remove", "discard_changes": True}, True),
        ):
            rule = self.rule(self.call("claude", "ExitWorktree", arguments))
            self.assertEqual(rule.startswith("git."), refused, arguments)

    def test_every_file_tool_is_judged(self):
        readers = [
            ("claude", "Read", "file_path"),
            ("claude", "Read", "path"),
            ("claude", "Grep", "path"),
            ("codex", "view_image", "path"),
            ("gemini", "read_file", "file_path"),
            ("gemini", "read_many_files", "include"),
            ("gemini", "grep_search", "dir_path"),
            ("copilot", "view", "path"),
            ("copilot", "grep", "paths"),
            ("copilot", "rg", "paths"),
            ("cursor", "Read", "file_path"),
            ("cursor", "Grep", "file_path"),
            ("pi", "read", "path"),
            ("pi", "grep", "path"),
            ("opencode", "read", "filePath"),
            ("opencode", "grep", "path"),
        ]
        writers = [
            *(("claude", tool, "file_path") for tool in ("Write", "Edit", "MultiEdit")),
            ("claude", "NotebookEdit", "notebook_path"),
            *(("gemini", tool, "file_path") for tool in ("write_file", "replace")),
            *(("copilot", tool, "path") for tool in ("create", "edit", "str_replace_editor")),
            ("cursor", "Write", "file_path"),
            *(("pi", tool, "path") for tool in ("write", "edit")),
            *(("opencode", tool, "filePath") for tool in ("write", "edit")),
        ]
        deleters = [("cursor", "Delete", "file_path")]
        for tools, path, rule in (
            (readers + writers + deleters, "sub/a.txt", ""),
            (readers, ".env", SECRET),
            (readers, "../other/a.txt", ""),
            (writers, "../other/a.txt", WRITE_OUTSIDE),
            (deleters, "../other/a.txt", DELETE_OUTSIDE),
        ):
            self.assert_rules((host, tool, {key: path}, rule) for host, tool, key in tools)

    def test_other_tools(self):
        self.assert_rules(
            [
                ("claude", "Monitor", {"command": "cat .env"}, SECRET),
                ("claude", "Monitor", {"ws": {"url": "ws://localhost:3000"}}, ""),
                ("claude", "Monitor", {}, "input.malformed"),
                ("claude", "Artifact", {"action": "list"}, ""),
                ("claude", "Artifact", {"file_paths": ["a", ".env"]}, SECRET),
                ("claude", "Grep", {"glob": "*.c, *.{h,md}"}, ""),
                ("claude", "Grep", {"glob": "*.c,.env"}, SECRET),
                ("claude", "Grep", {"glob": "*.{c,h} .env"}, SECRET),
                ("claude", "Grep", {"glob": "{a,.env}"}, SECRET),
                ("claude", "Grep", {"glob": "**/.env"}, SECRET),
                ("claude", "Grep", {"glob": "!.env"}, ""),
                ("claude", "PowerShell", {"command": "ls"}, "shell.opaque"),
                ("claude", "Grep", {"pattern": "a"}, ""),
                ("claude", "Grep", {"pattern": "a", "glob": ".env"}, SECRET),
                ("claude", "Glob", {"pattern": "**/.env"}, ""),
                ("claude", "Read", {"file_path": "a", "path": ".env"}, SECRET),
                ("claude", "Agent", {"prompt": "cat .env"}, ""),
                ("gemini", "grep_search", {"include_pattern": ".env*"}, SECRET),
                ("gemini", "read_many_files", {"include": ["*.md", "sub/.env*"]}, SECRET),
                ("copilot", "grep", {"paths": ["sub", ".env"]}, SECRET),
                ("copilot", "bash", json.dumps({"command": "cat .env"}), SECRET),
                ("copilot", "bash", "cat .env", "input.malformed"),
                ("copilot", "str_replace_editor", {"command": "view", "path": "../a"}, ""),
            ]
        )

    def test_cursors_other_events(self):
        envelope = {"cursor_version": "3", "workspace_roots": [str(self.project)]}
        for event, fields in (
            ("beforeShellExecution", {"command": "cat .env", "cwd": ""}),
            ("beforeReadFile", {"file_path": ".env", "content": ""}),
        ):
            self.assertEqual(self.rule({**envelope, "hook_event_name": event, **fields}), SECRET)

    def test_each_path_in_a_patch_is_judged(self):
        inside = ["*** Add File: a", "+*** Add File: ../b", "*** Update File: c", "*** Move to: d"]
        for text, rule in (
            (patch(*inside, "*** Delete File: e"), ""),
            (patch(*inside, "*** Add File: ../other/a"), WRITE_OUTSIDE),
            (patch(*inside, "*** Update File: ../other/a"), WRITE_OUTSIDE),
            (patch(*inside, "*** Delete File: ../other/a"), DELETE_OUTSIDE),
            (patch("*** Update File: a", "*** Move to: ../other/a"), WRITE_OUTSIDE),
            (patch("*** Update File: .env", "*** Move to: notes"), "secrets.env-file"),
            ("<<'EOF'\n" + patch("\u00a0 *** Add File:  ../other/a \r") + "EOF", WRITE_OUTSIDE),
            (patch("*** Add File: .claude/settings.json\u3000"), "self-protection.host-settings"),
            (patch("*** Add File: a\0"), "input.malformed"),
            (patch(), "input.malformed"),
        ):
            self.assert_rules(
                [
                    ("codex", "apply_patch", {"command": text}, rule),
                    ("copilot", "apply_patch", text, rule),
                    ("claude", "Edit", text, rule),
                    ("opencode", "apply_patch", {"patchText": text}, rule),
                ]
            )

    def test_paths_are_judged_as_the_host_will_rewrite_them(self):
        url = self.project.as_uri()
        (self.project / "a b").symlink_to(".env")
        (self.project / "deep").symlink_to("sub/below")
        (self.project / "sub/below").mkdir()
        gemini = ["%2eenv", "%252eenv", "@.env", "@/.env", "@%2Eenv", f"{url}/.env"]
        pi = ["@.env", "@~/project/.env", f"@{url}/%2eenv?a#b", f"{url}/.e\tnv", "a\u00a0b"]
        self.assert_rules(
            [
                *(("gemini", "read_file", {"file_path": path}, SECRET) for path in gemini),
                *(("pi", "read", {"path": path}, SECRET) for path in pi),
                ("pi", "read", {"path": "%2eenv"}, ""),
                ("claude", "Read", {"file_path": "@%2eenv"}, ""),
                ("gemini", "write_file", {"file_path": "%2e%2e/other/a"}, WRITE_OUTSIDE),
                ("gemini", "write_file", {"file_path": "@types/100%.ts"}, ""),
                ("gemini", "read_file", {"file_path": "%" + "25" * 20 + "2eenv"}, "input.limit"),
                # The kernel would end up inside the project; the host removes .. first.
                ("pi", "write", {"path": "deep/../../other/a"}, WRITE_OUTSIDE),
            ]
        )

    def test_geminis_edit_is_judged_where_its_search_would_end(self):
        write(self.project / ".gemini/settings.json", "{}")
        write(self.project / "sub/notes.txt", "a")
        protected = "self-protection.host-settings"
        self.assert_rules(
            ("gemini", "replace", {"file_path": path, "old_string": old}, rule)
            for path, old, rule in (
                ("settings.json", "a", protected),
                ("emini/settings.json", "a", protected),
                ("settings.json", "", ""),
                ("notes.txt", "a", ""),
            )
        )

    def test_a_bare_shell_is_refused_where_keystrokes_go_unseen(self):
        refusing = [host for host in HOSTS if self.rule(self.shell(host, "bash"))]
        self.assertEqual(refusing, ["codex", "cursor"])


class Worktree(HomeTest):
    def moved(self, command, folder):
        """The call as each host sends it when the agent has chosen its folder."""
        return [
            self.shell("claude", command, folder),
            self.shell("codex", command, folder),
            self.shell("codex", command, folder) | {"transcript_path": None},
            self.shell("gemini", command, dir_path=str(folder)),
            self.shell("cursor", command, folder),
            self.shell("cursor", command, working_directory=str(folder)),
            self.shell("cursor", command, cwd=None)
            | {"tool_input": {"command": command, "cwd": str(folder)}},
            self.shell("opencode", command, workdir=str(folder)),
        ]

    def test_choosing_a_folder_does_not_widen_it(self):
        for folder in (self.other, self.home):
            for call in self.moved("rm -r build", folder):
                self.assertEqual(self.rule(call), DELETE_OUTSIDE, call)
        for folder in ("../other", "~/other", "%2e%2e/other"):
            call = self.shell("gemini", "rm -r build", dir_path=folder)
            self.assertEqual(self.rule(call), DELETE_OUTSIDE, folder)

    def test_choosing_a_folder_does_not_narrow_it(self):
        (self.project / "sub/.git").mkdir()
        for call in self.moved("rm -r ../build", self.project / "sub"):
            self.assertEqual(self.rule(call), "", call)

    def test_each_of_cursors_roots_is_a_worktree(self):
        roots = {"workspace_roots": [str(self.project), str(self.other)]}
        for path, rule in ((self.other / "a", ""), (self.home / "a", WRITE_OUTSIDE)):
            call = self.call("cursor", "Write", {"file_path": str(path)}) | roots
            self.assertEqual(self.rule(call), rule)
        no_folder = self.shell("cursor", "rm -r build") | {"workspace_roots": []}
        self.assertEqual(self.rule(no_folder), DELETE_OUTSIDE)
