"""The commands of docs/recipes.md, so that tests run just what a reader would type."""

import re

from support import ROOT


def blocks(heading, language="sh"):
    page = (ROOT / "docs/recipes.md").read_text()
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


def recipe(heading, language="sh"):
    (block,) = blocks(heading, language)
    return block
