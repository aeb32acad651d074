"""The lint of include directions accepts the layout, and names each include that breaks it."""

import sys
import unittest

from support import ROOT, run, temp_folder, write

LAYOUT = {
    "runtime/policyguard.h": "#include <stddef.h>",
    "runtime/core/text.h": '#include "policyguard.h"\n#include <string.h>',
    "runtime/core/writer.h": '#include "core/text.h"',
    "runtime/core/writer.c": '#include "core/writer.h"\n#include <unistd.h>',
    "runtime/tables/tables.h": '#include "core/text.h"',
    "runtime/syntax/syntax.h": '#include "core/text.h"',
    "runtime/judge/judge.h": '#include "syntax/syntax.h"\n#include "tables/tables.h"',
    "runtime/store/log.h": '#include "core/writer.h"\n#include <stdio.h>',
    "runtime/hosts/hosts.h": '#include "judge/judge.h"',
    "runtime/guard/guard.h": '#include "hosts/hosts.h"\n#include "store/log.h"',
    "grammar/shell.y": '#include "syntax/syntax.h"',
    "grammar/sql.re": '#include "judge/judge.h"',
    "base/files.h": '#include "core/text.h"\n#include <stdlib.h>',
    "compiler/policy.h": '#include "base/files.h"\n#include "tables/tables.h"',
    "manage/build.h": '#include "compiler/policy.h"',
    "launcher/plan.h": '#include "base/files.h"',
}

WRONG = [
    ("runtime/core/new.c", '"tables/tables.h"', "core may not include runtime/tables/"),
    ("runtime/syntax/new.c", '"tables/tables.h"', "syntax may not include runtime/tables/"),
    ("runtime/judge/rules/new.c", '"../../hosts/hosts.h"', "judge may not include runtime/hosts/"),
    ("runtime/store/new.c", "<guard/guard.h>", "store may not include runtime/guard/"),
    ("runtime/guard/new.c", '"base/files.h"', "guard may not include base/"),
    ("grammar/shell_new.re", '"judge/judge.h"', "syntax may not include runtime/judge/"),
    ("compiler/new.c", '"judge/judge.h"', "compiler may not include runtime/judge/"),
    ("compiler/new.c", '"manage/build.h"', "compiler may not include manage/"),
    ("manage/new.c", '"launcher/plan.h"', "manage may not include launcher/"),
    ("runtime/judge/new.c", "<stdlib.h>", "reaches <stdlib.h>"),
    ("grammar/new.re", "<stdio.h>", "reaches <stdio.h>"),
    ("runtime/judge/new.c", '"core/writer.h"', "reaches <unistd.h> through core/writer.h"),
    ("runtime/new/new.c", "<stddef.h>", "does not say what new may include"),
]


class Includes(unittest.TestCase):
    def lint(self, files):
        root = temp_folder(self.addCleanup)
        for name, text in files.items():
            write(root / name, text + "\n")
        return run(sys.executable, ROOT / ".ci/lint/includes.py", root)

    def test_the_layout_passes(self):
        done = self.lint(LAYOUT)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_each_wrong_include_fails(self):
        for name, header, problem in WRONG:
            with self.subTest(name=name, header=header):
                done = self.lint({**LAYOUT, name: f"#include {header}"})
                self.assertEqual(done.returncode, 1)
                self.assertRegex(done.stderr, rf"\A{name}:1: .*{problem}.*\n\Z")

    def test_a_folder_without_sources_fails(self):
        self.assertIn("has no sources", self.lint({}).stderr)
