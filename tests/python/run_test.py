import array
import html
import json
import pickle
import types
from pathlib import Path

import cubesim
from support import SCENARIOS, SMALL_TEXT, TWO_STEPS, InScratchFolder, matmul, printed


class Inputs(InScratchFolder):
    def test_a_mapping_text_and_a_path_give_the_commands_result(self):
        expected = printed("run", "small.yaml", "--json", "-")
        for scenario in (matmul(), SMALL_TEXT, json.dumps(matmul()), "small.yaml", Path("small.yaml")):
            self.assertEqual(cubesim.run(scenario).to_json(), expected)

    def test_several_scenarios_give_a_list(self):
        Path("pair.yaml").write_text(SMALL_TEXT + "---\n" + SMALL_TEXT.replace("small", "other"))
        self.assertEqual([result.name for result in cubesim.run("pair.yaml")], ["small", "other"])
        self.assertEqual([result.name for result in cubesim.run(".")], ["small", "other", "small", "two"])
        self.assertEqual([result.name for result in cubesim.run([matmul()])], ["small"])
        self.assertEqual(cubesim.run("pair.yaml", only="other").name, "other")

    def test_any_mapping_sequence_or_array_stands_for_its_values(self):
        shape = array.array("i", [8, 1024])
        vector = types.MappingProxyType({"op": "add", "shape": shape, "other": (1, 1024)})
        result = cubesim.run({"chip": "910B2", "vector": vector})
        self.assertEqual(result.summary["gm_write_bytes"], 8 * 1024 * 2)

    def test_set_takes_values_or_the_flags_text(self):
        for settings in ({"matmul.m": 512}, "matmul.m=512", ["matmul.m=64", "matmul.m=512"]):
            self.assertEqual(cubesim.run(matmul(), set=settings).summary["gm_write_bytes"], 512 * 256 * 2)

    def test_a_changed_kernel_loses_its_measurement(self):
        measured = {**matmul(), "measured": {"task_duration_us": 5}}
        self.assertIn("measured", cubesim.run(measured).scenario)
        self.assertNotIn("measured", cubesim.run(measured, set={"matmul.m": 512}).scenario)

    def test_text_stays_text(self):
        for name in ("<b>矩阵 😀</b>", 'a: [b, "c"] # d', "null", "0123"):
            for result in (cubesim.run({**matmul(), "name": name}), cubesim.run(matmul(), set={"name": name})):
                self.assertEqual(result.name, name)
                self.assertIn(html.escape(name), result._repr_html_())
                self.assertNotIn("<b>", result._repr_html_())

    def test_a_chip_file_is_found_from_the_working_folder(self):
        Path("half.yaml").write_text("base: Ascend910B1\naics: 12\naivs: 24\n")
        result = cubesim.run({**matmul(2048, 2048), "chip": Path("half.yaml")})
        self.assertEqual(len(result.cores), 12)


class Results(InScratchFolder):
    def test_attributes_are_the_keys_of_the_result_file(self):
        expected = json.loads(printed("run", SCENARIOS / "rms-norm.yaml", "--json", "-"))
        result = cubesim.run(SCENARIOS / "rms-norm.yaml")
        for key in ("name", "scenario", "summary", "cores", "critical_path", "warnings", "expected_error_pct"):
            self.assertEqual(getattr(result, key), expected[key])
        self.assertEqual(result.steps, [])

    def test_steps_are_listed_and_one_can_be_picked(self):
        result = cubesim.run(TWO_STEPS)
        self.assertEqual([step["name"] for step in result.steps], ["up", "act", "wait"])
        self.assertAlmostEqual(result.steps[2]["summary"]["task_duration_us"], 41.5, places=2)
        self.assertEqual(cubesim.run(TWO_STEPS, step="act").summary["gm_write_bytes"], 64 * 512 * 2)

    def test_it_prints_as_the_command_does(self):
        result = cubesim.run(matmul())
        self.assertEqual(str(result), printed("run", "small.yaml").split("\nAdd --advise")[0])
        self.assertEqual(result.details(), printed("run", "small.yaml", "--details").split("\nAdd --advise")[0])

    def test_advice_is_the_commands(self):
        expected = json.loads(printed("run", "small.yaml", "--advise", "--json", "-"))
        self.assertEqual(cubesim.run(matmul(), advise=True).advice, expected["advice"])

    def test_files_are_the_commands(self):
        printed("run", "small.yaml", "--html", "expected.html")
        printed("run", "small.yaml", "--trace", "expected.json", "--trace-window", "1:", "--trace-cores", "0")
        result = cubesim.run("small.yaml")
        result.save_html("report.html")
        result.save_trace(Path("trace.json"), window=(1, None), cores=[0])
        self.assert_same_files("report.html", "expected.html")
        self.assert_same_files("trace.json", "expected.json")
        self.assertIn(html.escape(Path("expected.html").read_text("utf-8")), result.report()._repr_html_())

    def test_a_pickled_result_can_do_all_that_the_first_could(self):
        for result in (cubesim.run(matmul()), cubesim.run(TWO_STEPS), cubesim.run(TWO_STEPS, step="act")):
            copy = pickle.loads(pickle.dumps(result))
            self.assertEqual((copy.summary, copy.to_json(), str(copy)), (result.summary, result.to_json(), str(result)))
            result.save_trace("first.json")
            copy.save_trace("second.json")
            self.assert_same_files("first.json", "second.json")

    def test_chips_have_their_published_figures(self):
        self.assertEqual(cubesim.chips()["Ascend910B1"]["aics"], 24)
        self.assertEqual(cubesim.chips("910B4")["aics"], 20)
        self.assertEqual(
            list(cubesim.chips()), [word for word in printed("chips").split() if word.startswith("Ascend")]
        )
