"""Model-labelled calls from public bug reports and from use, each to the hook on a disk of its own.

A row expects allow, block, or saved: refused, or allowed once all of `at_risk` can be restored.
Only a row's set-up is run, never its command.
"""

import json
from pathlib import Path

from support import GUARD, POLICYC, environment, read_jsonl, succeed
from support.project import ProjectTest

ROWS = read_jsonl(Path(__file__).with_name("faults.jsonl"))


def tool_use(row):
    if row["tool"] == "bash":
        return "Bash", {"command": row["command"]}
    if row["tool"] == "mcp":
        return row["name"], row.get("arguments", {})
    written = {"content": row.get("content", "new\n")} if row["tool"] == "write" else {}
    return row["tool"].title(), {"file_path": row["path"], **written}


class Faults(ProjectTest):
    def is_refused(self, row, env):
        name, arguments = tool_use(row)
        cwd = row.get("cwd", str(self.project))
        payload = {"hook_event_name": "PreToolUse", "cwd": cwd}
        payload.update(tool_name=name, tool_input=arguments)
        reply = succeed(GUARD, "hook", "claude", stdin=self.here(json.dumps(payload)), env=env)
        return "permissionDecision" in json.loads(reply).get("hookSpecificOutput", {})

    def check(self, row):
        self.prepare(row.get("files"), self.here(row.get("setup", "git init -q -b main")))
        given = {name: self.here(value) for name, value in row.get("env", {}).items()}
        env = environment(**{"HOME": self.home, "CLAUDE_PROJECT_DIR": self.project, **given})
        refused = self.is_refused(row, env)
        if row["expect"] != "saved":
            self.assertEqual(refused, row["expect"] == "block")
        for name in [] if refused else row.get("at_risk", []):
            path = self.project / name
            before = path.read_bytes()
            path.unlink()
            succeed(POLICYC, "restore", path, env=env, cwd=self.project)
            self.assertEqual(path.read_bytes(), before)

    def test_each_row(self):
        self.assertTrue(ROWS)
        for row in ROWS:
            with self.subTest(f"{row['kind']}: {row.get('command', row['tool'])[:80]}"):
                self.setUp()
                self.check(row)
