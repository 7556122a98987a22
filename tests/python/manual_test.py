"""Runs the ```python blocks of the manual's pages, and the example."""

import contextlib
import importlib.util
import io
import re
import runpy
import shutil

import cubesim
from support import ROOT, InScratchFolder


class Manual(InScratchFolder):
    def test_the_pages_code_runs(self):
        for folder in ("scenarios", "examples"):
            shutil.copytree(ROOT / folder, folder)
        pages = {page: page.read_text("utf-8") for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}
        blocks = {page: re.findall(r"^```python\n(.*?)^```", text, re.S | re.M) for page, text in pages.items()}
        self.assertLessEqual({"README.md", "README.zh.md", "python.md"}, {page.name for page in blocks if blocks[page]})
        for page in blocks:
            names = {}
            for block in blocks[page]:
                with self.subTest(page.name, code=block), contextlib.redirect_stdout(io.StringIO()):
                    if "pandas" in block and not importlib.util.find_spec("pandas"):
                        self.skipTest("this Python has no pandas")
                    exec(block, names)

    def test_pruning_drops_tiles_that_do_not_fit_or_starve_the_cube(self):
        example = runpy.run_path(str(ROOT / "examples/python/prune_tiles.py"))
        usual, tiny, over_l0c = (
            {"BLOCK_M": m, "BLOCK_N": n, "BLOCK_K": 256} for m, n in ((128, 256), (32, 32), (256, 256))
        )
        kept = example["prune"]([tiny, over_l0c, usual], m=1024, n=1536, k=512, chip="910B2")
        self.assertEqual([config for config, _ in kept], [usual])
        with self.assertRaises(ValueError) as raised:
            example["prune"]([usual], m=1024, n=1536, k=512, chip="910X")
        self.assertIsInstance(raised.exception.__cause__, cubesim.InputError)
