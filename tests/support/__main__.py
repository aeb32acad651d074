"""Runs one test module for ctest: python3 -m support FILE [unittest's arguments].

A skip exits with 77, which ctest shows as skipped. With CI=true it is a failure.
"""

import os
import sys
import unittest
from pathlib import Path

module = Path(sys.argv[1]).resolve()
sys.path.insert(0, str(module.parent))
result = unittest.main(module.stem, argv=[module.name, *sys.argv[2:]], exit=False).result

for test, reason in result.skipped:
    print(f"SKIP {test}: {reason}", file=sys.stderr)
if not result.wasSuccessful() or not (result.testsRun or result.skipped):
    sys.exit(1)
if result.skipped:
    sys.exit(1 if os.environ.get("CI") == "true" else 77)
