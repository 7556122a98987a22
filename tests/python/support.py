"""What the Python tests share. The command line is their reference."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCENARIOS = ROOT / "scenarios"
PROFILE = SCENARIOS / "profiles/kernel_details.csv"
SMALL_TEXT = "name: small\nchip: Ascend910B1\nmatmul: {m: 256, n: 256, k: 256}\n"
TWO_STEPS = {
    "name": "two",
    "chip": "Ascend910B2",
    "steps": [
        {"name": "up", "matmul": {"m": 64, "n": 512, "k": 256}},
        {"name": "act", "vector": {"op": "gelu", "shape": [64, 512]}, "input": "up"},
        {"name": "wait", "fixed_us": 41.5},
    ],
}
DEADLOCK = "chip: Ascend910B1\nkernel: |\n  aic(1) {\n    wait_flag(MTE2_MTE1, 0)\n  }\n"


def matmul(m=256, n=256, k=256):
    return {"name": "small", "chip": "Ascend910B1", "matmul": {"m": m, "n": n, "k": k}}


def command(*words):
    return subprocess.run(["cubesim", *map(str, words)], capture_output=True, encoding="utf-8")


def printed(*words):
    finished = command(*words)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", timeout=300)


class InScratchFolder(unittest.TestCase):
    """Runs in an empty folder that has small.yaml and two.yaml."""

    def setUp(self):
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stack.callback(os.chdir, os.getcwd())
        os.chdir(folder)
        Path("small.yaml").write_text(SMALL_TEXT)
        Path("two.yaml").write_text(json.dumps(TWO_STEPS))

    def assert_same_files(self, one, other):
        self.assertTrue(Path(one).read_bytes() == Path(other).read_bytes(), f"{one} and {other} differ")
