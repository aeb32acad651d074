#!/bin/sh
# Everyday git in the worktree's own repository. It leaves three commits on a new branch.
set -e
git shortlog -s HEAD >/dev/null
git switch -qc work
echo mistake >>b.txt
git restore b.txt
git add package.json package-lock.json
git commit -qm 'Add tiny'
git stash -q
for name in Dropped Wrong; do
  echo "$name" >"$name.txt"
  git add "$name.txt"
  git commit -qm "$name"
done
git rebase -q --onto HEAD~2 HEAD~1
git revert --no-edit HEAD >/dev/null
git stash pop -q
git log --format=%s
