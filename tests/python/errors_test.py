import os
from pathlib import Path
from unittest import mock

import cubesim
from support import DEADLOCK, PROFILE, ROOT, InScratchFolder, command, matmul


class Errors(InScratchFolder):
    def assert_fails_as(self, call, *words):
        finished = command(*words)
        with self.assertRaises({1: cubesim.KernelFault, 2: cubesim.InputError}[finished.returncode]) as raised:
            call()
        self.assertEqual(finished.stderr.partition("error: ")[2].rstrip(), str(raised.exception).rstrip())

    def test_bad_files_have_the_commands_message(self):
        texts = ("chip: 910B1\nmatmul: {m: 0, n: 1, k: 1}\n", "chip: 910B9\n", "matmul: [\n", "", "\0\1\2", DEADLOCK)
        for text in texts:
            Path("bad.yaml").write_text(text)
            self.assert_fails_as(lambda: cubesim.run("bad.yaml"), "run", "bad.yaml")
        self.assert_fails_as(lambda: cubesim.run("missing.yaml"), "run", "missing.yaml")

    def test_bad_options_have_the_commands_message(self):
        small = "small.yaml"
        self.assert_fails_as(lambda: cubesim.run(small, set={"matmul.mm": 1}), "run", small, "--set", "matmul.mm=1")
        self.assert_fails_as(lambda: cubesim.run(small, only="smal"), "run", small, "--only", "smal")
        self.assert_fails_as(lambda: cubesim.compare(small, toggle="chip"), "compare", small, "--toggle", "chip")
        self.assert_fails_as(lambda: cubesim.sweep(small, {"m": "9..1"}), "sweep", small, "--vary", "m=9..1")
        self.assert_fails_as(lambda: cubesim.tune(small, trials=0), "tune", small, "--trials", 0)
        self.assert_fails_as(lambda: cubesim.import_profile(PROFILE, "910X"), "import", PROFILE, "--chip", "910X")
        self.assert_fails_as(lambda: cubesim.import_profile(small, "910B2"), "import", small, "--chip", "910B2")
        self.assert_fails_as(lambda: cubesim.chips("910X"), "chips", "910X")
        self.assert_fails_as(lambda: cubesim.run(small).save_html("no/a.html"), "run", small, "--html", "no/a.html")

    def test_a_mapping_has_no_line_but_names_the_key(self):
        with self.assertRaisesRegex(cubesim.InputError, r"^matmul\.m: "):
            cubesim.run(matmul(m=-1))

    def test_what_is_no_scenario_is_bad_input(self):
        endless = {}
        endless["chip"] = endless
        values = (None, 5, b"chip", "", "-", "a\0b", "name: \ud800", os.fsdecode(b"\xff.yaml"), [], {}, endless)
        for value in (*values, matmul(m=object()), matmul(m=float("nan")), matmul(m=10**30), {(1, 2): 3}):
            with self.subTest(ascii(value)), self.assertRaises(cubesim.InputError):
                cubesim.run(value)

    def test_a_sweep_of_nothing_is_bad_input(self):
        for vary in ({}, {"matmul.m": []}, None):
            with self.subTest(vary), self.assertRaises(cubesim.InputError):
                cubesim.sweep(matmul(), vary)

    def test_a_failed_save_leaves_the_earlier_file(self):
        Path("trace.json").write_text("earlier")
        with self.assertRaisesRegex(cubesim.InputError, "does not use core 99"):
            cubesim.run(matmul()).save_trace("trace.json", cores=[99])
        self.assertEqual(Path("trace.json").read_text(), "earlier")
        self.assertEqual(sorted(os.listdir()), ["small.yaml", "trace.json", "two.yaml"])

    def test_a_fault_does_not_change_later_results(self):
        before = cubesim.run(matmul()).to_json()
        with self.assertRaisesRegex(cubesim.KernelFault, "deadlock"):
            cubesim.run(DEADLOCK)
        self.assertEqual(cubesim.run(matmul()).to_json(), before)

    def test_source_runs_only_when_it_is_allowed_or_named(self):
        examples = ROOT / "examples/ascendc"
        self.assert_fails_as(lambda: cubesim.run(examples / "add.yaml"), "run", examples / "add.yaml")
        with mock.patch.dict(os.environ, CUBESIM_CACHE_DIR="cache"):
            allowed = cubesim.run(examples / "add.yaml", allow_source=True)
            named = cubesim.run(examples / "matmul_one_tile.asc", set={"chip": "910B2"})
        self.assertEqual(allowed.summary["gm_write_bytes"], 48 * 65536 * 2)
        self.assertEqual(max(named.lines, key=lambda line: line["time_us"])["pipe"], "MTE2")
