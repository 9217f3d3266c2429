"""The opt-in compiled wheel: `HATCH_BUILD_HOOKS_ENABLE=1 pip install .` needs a C compiler.

hatch-mypyc is not used, because it takes packages from one folder only, and builds in place.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_SETUP = """
from mypyc.build import mypycify
from setuptools import setup
modules = mypycify({files!r}, opt_level="2", debug_level="0", group_name="brg_engine.compiled")
setup(name="compiled", packages=[], ext_modules=modules)
"""


class MypycHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        self._folder = tempfile.TemporaryDirectory()
        folder = Path(self._folder.name)
        for package in self.build_config.packages:
            shutil.copytree(Path(self.root, package), folder / Path(package).name)
        chosen = {path for pattern in self.config["include"] for path in folder.glob(pattern)}
        skipped = {path for pattern in self.config["exclude"] for path in folder.glob(pattern)}
        files = sorted(path.relative_to(folder).as_posix() for path in chosen - skipped)
        (folder / "setup.py").write_text(_SETUP.format(files=["--follow-imports=silent", *files]))
        subprocess.run(
            [sys.executable, "setup.py", "build_ext", "--inplace"], cwd=folder, check=True
        )
        for suffix in ("so", "pyd"):
            for built in folder.glob(f"brg_*/**/*.{suffix}"):
                build_data["force_include"][str(built)] = built.relative_to(folder).as_posix()
        build_data |= {"pure_python": False, "infer_tag": True}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._folder.cleanup()
