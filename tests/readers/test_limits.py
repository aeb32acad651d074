"""The readers at and past the limits in docs/inline-code.md, and on long or CRLF code."""

import unittest

from support import batch

DELETE = "files.delete-outside"


def heredoc(program, code):
    return f"{program} <<'CODE'\n{code}\nCODE"


def rules(*commands):
    return [answer["rule"] or "allow" for answer in batch(commands)]


class Limits(unittest.TestCase):
    def test_nesting(self):
        def python(levels):
            return heredoc("python3", "(" * (levels - 1) + "1" + ")" * (levels - 1))

        def sql(levels):
            return heredoc("psql", "SELECT " + "(" * levels + "1" + ")" * levels)

        def awk(levels):
            return "awk '{ x > " + "(" * (levels - 1) + "1" + ")" * (levels - 1) + " }'"

        for nested in (python, sql, awk):
            with self.subTest(nested.__name__):
                self.assertEqual(
                    rules(nested(64), nested(65), nested(200_000)),
                    ["allow", "input.limit", "input.limit"],
                )

    def test_sql_quoted_in_sql(self):
        def quoted(levels):
            code = "DROP TABLE users"
            for level in range(levels):
                code = f"DO $q{level}$ {code} $q{level}$"
            return heredoc("psql", code)

        self.assertEqual(rules(quoted(4), quoted(5)), ["databases.drop", "input.limit"])

    def test_work_on_values(self):
        def loops(count):
            names = "names = [" + "'a', " * 1000 + "]\n"
            return heredoc("python3", names + "for n in names: pass\n" * count)

        self.assertEqual(rules(loops(100), loops(1000)), ["allow", "input.limit"])

    def test_built_text(self):
        def command(length):
            start = "rm /srv/a #"
            return heredoc("python3", f"os.system('{start}' + '{'x' * (length - len(start))}')")

        self.assertEqual(rules(command(8192), command(8193)), [DELETE, "allow"])

    def test_long_code_is_read_to_its_end(self):
        scripts = {
            "python3": ("v{0} = f(a, 'b') + g[{0}]\n", "os.remove('/srv/a')"),
            "node": ("const v{0} = f(a, `b${{c}}`);\n", "fs.rmSync('/srv/a')"),
            "ruby": ('v{0} = f(a, "b#{{c}}")\n', "File.delete('/srv/a')"),
            "perl": ('my $v{0} = f($a, "b$c");\n', "unlink '/srv/a'"),
            "pwsh": ("Write-Host 'a' {0}\n", "Remove-Item /srv/a"),
            "psql": ("INSERT INTO t VALUES ({0});\n", "\\! rm /srv/a"),
        }
        for program, (line, last) in scripts.items():
            with self.subTest(program):
                body = "".join(line.format(number) for number in range(25_000))
                self.assertEqual(
                    rules(heredoc(program, body), heredoc(program, body + last)), ["allow", DELETE]
                )

    def test_crlf(self):
        scripts = {
            "python3": "# note\np = '/srv/a'\nos.remove(p)\n",
            "ruby": "puts <<~TEXT\n  it's\nTEXT\nFile.delete '/srv/a'\n",
            "pwsh": "$a = @'\nit's\n'@\nRemove-Item /srv/a\n",
            "sqlite3 app.db": ".mode list\n.shell rm /srv/a\n",
        }
        for program, code in scripts.items():
            with self.subTest(program):
                self.assertEqual(rules(heredoc(program, code.replace("\n", "\r\n"))), [DELETE])
