"""`promote` from nothing, with the shipped programs and the real npm. It needs the registry."""

import os
import shutil
import unittest

from rig import CACHE, NONO

from launcher.account import Account, open_folder
from support import GUARD, LAUNCH, succeed


class Download(unittest.TestCase):
    def test_the_lockfile_yields_the_pinned_files(self):
        root = open_folder(self.addCleanup)
        for program in (LAUNCH, GUARD):
            shutil.copy(program, root)
        user = Account(root, root, [CACHE / "node/bin", NONO.parent])
        network = {
            name: value
            for name, value in os.environ.items()
            if name == "NODE_EXTRA_CA_CERTS" or name.lower().endswith("_proxy")
        }
        registry = succeed("npm", "config", "get", "registry", env=os.environ).strip()
        done = user.launch("promote", env={**network, "npm_config_registry": registry}, timeout=900)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("downloading Pi", done.stderr)
        self.assertTrue(user.status()["active"])
