import csv
import importlib.util
import io
import json
import pickle
import unittest

import cubesim
from support import PROFILE, SCENARIOS, TWO_STEPS, InScratchFolder, matmul, printed


class Compare(InScratchFolder):
    def test_a_toggle_gives_the_commands_outputs(self):
        text = printed(
            "compare", "small.yaml", "--toggle", "k_stagger", "--html", "expected.html", "--json", "expected"
        )
        comparison = cubesim.compare("small.yaml", toggle="k_stagger")
        comparison.save_html("report.html")
        self.assertEqual(str(comparison), text)
        self.assert_same_files("report.html", "expected.html")
        with open("expected") as expected:
            self.assertEqual(comparison.to_json(), expected.read())

    def test_each_scenario_is_the_baseline_of_its_own_gains(self):
        comparison = cubesim.compare(matmul(), matmul(m=512), toggle={"chip": ["910B4", "910B1"]})
        times = [result.summary["task_duration_us"] for result in comparison]
        self.assertEqual(comparison.gains, [0, 1 - times[1] / times[0], 0, 1 - times[3] / times[2]])
        self.assertGreater(comparison.gains[1], 0)

    def test_one_scenario_is_set_beside_the_library(self):
        self.assertEqual([result.name for result in cubesim.compare(matmul())], ["small", "small (library)"])


class Sweep(InScratchFolder):
    def test_rows_have_the_columns_of_the_csv_file(self):
        expected = printed(
            "sweep", "small.yaml", "--vary", "matmul.m=64..256:x2", "--vary", "chip=910B1,910B4", "--csv", "-"
        )
        sweep = cubesim.sweep("small.yaml", {"matmul.m": "64..256:x2", "chip": ("910B1", "910B4")})
        self.assertEqual(sweep.to_csv(), expected)
        self.assertEqual(list(sweep[0]), next(csv.reader(io.StringIO(expected))))
        self.assertEqual([row["gm_write_bytes"] for row in sweep], [m * 256 * 2 for m in (64, 64, 128, 128, 256, 256)])

    def test_a_point_that_is_refused_has_its_reason(self):
        fits, too_large = cubesim.sweep(matmul(1024, 1024), {"tiling.base": [[128, 256, 64], [512, 512, 64]]})
        self.assertEqual((fits["tiling.base"], fits["error"]), ([128, 256, 64], None))
        self.assertIsNone(too_large["task_duration_us"])
        self.assertIn("L0", too_large["error"])

    def test_a_value_with_quotes_and_commas_stays_one_value(self):
        values = ['a"b,c', "d\\", "1..3"]
        self.assertEqual([row["description"] for row in cubesim.sweep(matmul(), {"description": values})], values)

    def test_a_shard_takes_its_turn_of_the_points(self):
        rows = cubesim.sweep(matmul(), {"matmul.k": range(100, 600, 100)}, shard=(2, 2), jobs=1)
        self.assertEqual([row["matmul.k"] for row in rows], [200, 400])

    @unittest.skipUnless(importlib.util.find_spec("pandas"), "this Python has no pandas")
    def test_pandas_takes_the_rows_and_gives_values(self):
        import pandas

        table = pandas.DataFrame(cubesim.sweep(matmul(), {"matmul.m": pandas.Series([64, 128]).to_numpy()}))
        self.assertEqual(table["gm_write_bytes"].tolist(), [64 * 256 * 2, 128 * 256 * 2])
        self.assertEqual(table["task_duration_us"].dtype, float)
        again = cubesim.run(matmul(m=table["matmul.m"].iloc[1]))
        self.assertEqual(again.summary["task_duration_us"], table["task_duration_us"].iloc[1])


class Tune(InScratchFolder):
    def test_it_finds_what_the_command_finds(self):
        tuning = cubesim.tune("small.yaml", trials=12, top=2, budget=1000)
        flags = ("--trials", 12, "--top", 2, "--budget", 1000)
        self.assertEqual(tuning.to_json(), printed("tune", "small.yaml", *flags, "--json", "-"))
        self.assertEqual(cubesim.run(tuning.winner.scenario).summary, tuning.winner.summary)
        self.assertEqual(tuning.baseline.summary, cubesim.run("small.yaml").summary)
        self.assertLessEqual(tuning.lower_bound_us, tuning.winner.summary["task_duration_us"])

    def test_it_searches_a_kernels_constants(self):
        kernel = SCENARIOS / "kernels/step1.yaml"
        times = [cubesim.run(kernel, set={"constants.TM": rows}).summary["task_duration_us"] for rows in (32, 64, 128)]
        tuning = cubesim.tune(kernel, {"constants.TM": [32, 64, 128]})
        self.assertEqual(tuning.winner.summary["task_duration_us"], min(times))

    def test_ones_own_candidates_run_whatever_the_budget(self):
        slow = {**matmul(), "tiling": {"cores": 1, "base": [16, 16, 16]}}
        for own in ({"tries": [{"tiling.base": [128, 128, 64]}]}, {"candidates": [{**slow, "tiling": {"cores": 1}}]}):
            tuning = cubesim.tune(slow, budget=0, **own)
            self.assertEqual(tuning.winner.scenario["tiling"]["cores"], 1)
            self.assertLess(tuning.winner.summary["task_duration_us"], tuning.baseline.summary["task_duration_us"] / 2)

    def test_a_list_is_tuned_by_its_step(self):
        self.assertIn("the whole list takes", str(cubesim.tune(TWO_STEPS, step="up", trials=3)))


class ImportProfile(InScratchFolder):
    def test_matmuls_come_with_their_median_time(self):
        scenarios = cubesim.import_profile(PROFILE, "Ascend910B2")
        self.assertEqual([scenario["measured"]["task_duration_us"] for scenario in scenarios], [24.5, 14.5, 41.5, 60.5])
        self.assertEqual(scenarios.to_yaml(), printed("import", PROFILE, "--chip", "Ascend910B2"))
        self.assertIn(printed("import", PROFILE, "--chip", "Ascend910B2", "--out", "out.yaml"), str(scenarios))
        self.assertEqual(cubesim.run(scenarios[0]).summary, cubesim.run("out.yaml")[0].summary)

    def test_text_and_lines_are_taken(self):
        (scenario,) = cubesim.import_profile(PROFILE.read_text(), "910B2", all=True, lines=(3, 3), top=0)
        self.assertEqual(scenario["vector"]["op"], "rms_norm")

    def test_steps_give_one_scenario_of_every_row(self):
        result = cubesim.run(cubesim.import_profile(PROFILE, "Ascend910B2", steps=True))
        self.assertEqual(len(result.steps), 7)


class Pickling(unittest.TestCase):
    def test_every_study_keeps_its_outputs(self):
        for study in (
            cubesim.compare(matmul()),
            cubesim.sweep(matmul(), "matmul.k=64,128"),
            cubesim.tune(matmul(), trials=3),
        ):
            copy = pickle.loads(pickle.dumps(study))
            self.assertEqual((str(copy), json.loads(copy.to_json())), (str(study), json.loads(study.to_json())))
            self.assertEqual(copy.report().text, study.report().text)
        imported = cubesim.import_profile(PROFILE, "910B2", steps=True)
        self.assertEqual(pickle.loads(pickle.dumps(imported)), imported)
