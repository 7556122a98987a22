"""Builds the Python package. CMake compiles its extension module, against the system's libraries."""

import os
import re
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True)


class BuildWithCMake(build_ext):
    def build_extension(self, ext: Extension) -> None:
        # CUBESIM_BUILD names a CMake build whose objects are used again.
        folder = os.environ.get("CUBESIM_BUILD", self.build_temp)
        tests = [] if "CUBESIM_BUILD" in os.environ else ["-DCUBESIM_TESTS=OFF"]
        cmake("-S", ROOT, "-B", folder, "-DCUBESIM_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}", *tests)
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", len(os.sched_getaffinity(0)))
        cmake("--build", folder, "--target", "cubesim_python", "--parallel", jobs)
        packages = Path(self.get_ext_fullpath(ext.name)).resolve().parents[1]
        cmake("--install", folder, "--component", "python", "--strip", "--prefix", packages)


setup(
    name="cubesim",
    version=re.findall(r"project\(cubesim VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    description="Performance simulator of kernels on Ascend NPUs",
    license="Apache-2.0",
    python_requires=">=3.9",
    package_dir={"": "python"},
    packages=["cubesim"],
    package_data={"cubesim": ["py.typed", "*.pyi"]},
    ext_modules=[Extension("cubesim._core", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": "build-wheel"}},
)
