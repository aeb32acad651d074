"""What the guard finds that a call would destroy."""

from support.project import COMMIT, ProjectTest


class Losses(ProjectTest):
    def assert_saves(self, expected):
        work = "echo s >> a.txt; git stash -q; mkdir notes; echo x | tee -a a.txt b notes/{m,n}"
        self.prepare({"a.txt": "a\n"}, f"{COMMIT}; {work}")
        found = {
            command: sorted(p.replace(str(self.project), ".") for p in answer.get("saves", []))
            for command, answer in zip(expected, self.batch(list(expected)))
        }
        self.assertEqual(found, expected)

    def test_writes_that_lose_nothing(self):
        commands = ["echo x >> b", "tee -a b", "touch b", "chmod -R u+w notes", "rmdir notes"]
        commands += ["prettier --write notes", "mv b c", "echo x > new", "ssh host rm b"]
        self.assert_saves({command: [] for command in commands})

    def test_a_move_counts_once_its_file_may_be_destroyed(self):
        self.assert_saves(
            {
                "mv b c && rm c": ["./b"],
                "mv notes old; mv old older; rm older/m": ["./notes"],
                "mv b /tmp/": ["./b"],
                'for f in notes/*; do mv "$f" sorted; done': ["./notes/m", "./notes/n"],
            }
        )

    def test_paths_that_are_not_spelled_out(self):
        self.assert_saves(
            {
                "rm notes/[m]": ["./notes/m"],
                'rm -f "notes/$x"': ["./notes"],
                'echo > "a$x"': ["./a.txt"],
                "ls notes | xargs -I{} rm notes/{}": ["./notes/m", "./notes/n"],
                "docker compose exec app rm -r notes": ["./notes"],
            }
        )

    def test_programs_that_name_their_files_themselves(self):
        self.assert_saves(
            {
                "npx rimraf 'notes/{m,x}*'": ["./notes/m"],
                "render -o b notes/m": ["./b"],
                "python3 report.py --output=notes/m b": ["./notes/m"],
                "render --out notes -o new": ["./notes"],
                "render --output-dir . --dest /tmp": [],
                "rewrite --in-place old new b 'notes/m'": ["./b", "./notes/m"],
                "rewrite old new b": [],
                "python3 -m json.tool a.txt b": ["./b"],
                "python3 -m json.tool b": [],
                "mkdocs build -d notes": ["./notes"],
                "rails new notes --force": ["./notes"],
                "gunzip -f b.gz": ["./b"],
                "gunzip b.gz": [],
                "mlr -I --csv sort -f name b": ["./b"],
                "mlr --csv sort -f name b": [],
                "tidy -o b a.txt": ["./b"],
                "tidy -output b a.txt": ["./b"],
                "nbstripout b": ["./b"],
                "fdupes -rdN notes": ["./notes"],
                "python3 -c \"import zipfile; zipfile.ZipFile('b', 'w')\"": ["./b"],
                "python3 -c \"import zipfile; zipfile.ZipFile('b').extractall('notes')\"": [
                    "./notes"
                ],
                "python3 -c \"import nbformat; nbformat.write(book, 'b')\"": ["./b"],
                "xz -f a": ["./a.txt"],
                "rename 's/m/n/' notes/m": ["./notes/m"],
                "ditto /opt/notes notes": ["./notes"],
                "pwsh -c 'Set-Location notes; Remove-Item m'": ["./notes/m"],
                "python3 -c \"torch.save(model, 'b')\"": ["./b"],
                "python3 -c \"frame.to_csv('b')\"": ["./b"],
                "python3 -c \"shutil.unpack_archive('a.zip', 'notes')\"": ["./notes"],
                "python3 -c \"for f in pick(): open(f, 'w')\"": ["./a.txt"],
                "python3 -c 'for f in pick(): open(f)'": [],
                "ast-grep run -p a -r b -U notes": ["./notes"],
                "ast-grep -p a notes": [],
                "mogrify -resize 10% notes/m": ["./notes/m"],
                "uv venv --clear notes": ["./notes"],
                "npx create-vite notes --overwrite": ["./notes"],
                "git rm $words": ["./a.txt"],
            }
        )

    def test_git(self):
        everything = [".", "refs/stash"]
        self.assert_saves(
            {
                "git restore '*.txt'": ["./a.txt"],
                "git checkout-index -f a.txt": ["./a.txt"],
                "git clean -fd notes": ["./notes"],
                "git merge --abort": everything,
                "git apply -R fix.diff": everything,
                "git stash -u && git stash drop": everything,
            }
        )

    def test_a_guess_does_not_save_a_large_folder(self):
        self.prepare(setup="mkdir few many; touch few/{1..999} many/{1..1000}")
        few, many = self.batch(["render -o few", "render -o many"])
        self.assertEqual(few["saves"], [str(self.project / "few")])
        self.assertEqual((many["rule"], many.get("saves", [])), ("", []))
