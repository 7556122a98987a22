import json
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cubesim
from support import DEADLOCK, InScratchFolder, matmul, printed, python

SHAPES = [matmul(m, 512, k) for m in (64, 200, 512) for k in (64, 300, 512, 1024)]
# Each of these would take minutes.
LONG = {**matmul(16384, 16384, 16384), "tiling": {"base": [64, 64, 64]}}
LONG_KERNEL = "chip: 910B1\nkernel: |\n  aic(24) { for i in 0..9000000 { scalar(1) } }\n"


def summary_of(scenario):
    return cubesim.run(scenario).summary


def sweep_time(scenario):
    return cubesim.sweep(scenario, {"name": ["a", "b"]})[1]["task_duration_us"]


class Concurrency(InScratchFolder):
    def setUp(self):
        super().setUp()
        Path("shapes.json").write_text(json.dumps(SHAPES))
        self.expected = [result["summary"] for result in json.loads(printed("run", "shapes.json", "--json", "-"))]

    def test_threads_get_the_commands_results(self):
        with ThreadPoolExecutor(6) as pool:
            summaries, times = pool.map(summary_of, SHAPES * 4), pool.map(sweep_time, SHAPES)
            self.assertEqual(list(summaries), self.expected * 4)
            self.assertEqual(list(times), [summary["task_duration_us"] for summary in self.expected])

    def test_a_call_leaves_its_thread_free_to_use_every_cpu(self):
        finished = python(
            "import cubesim, os\n"
            "allowed = os.sched_getaffinity(0)\n"
            f"cubesim.run({SHAPES})\n"
            "assert os.sched_getaffinity(0) == allowed"
        )
        self.assertEqual((finished.returncode, finished.stderr), (0, ""))

    def test_workers_return_results_and_errors_however_they_start(self):
        cubesim.run(matmul())  # So that a fork inherits an engine.
        for method in multiprocessing.get_all_start_methods():
            with self.subTest(method), multiprocessing.get_context(method).Pool(2) as pool:
                self.assertEqual([result.summary for result in pool.map(cubesim.run, SHAPES)], self.expected)
                self.assertEqual(pool.apply(sweep_time, [SHAPES[0]]), self.expected[0]["task_duration_us"])
                self.assertRaises(cubesim.KernelFault, pool.apply, cubesim.run, [DEADLOCK])
                self.assertRaises(cubesim.InputError, pool.apply, cubesim.run, [{}])

    def test_a_fork_while_another_thread_runs_gets_a_sound_engine(self):
        with ThreadPoolExecutor(1) as threads:
            busy = threads.map(summary_of, SHAPES * 10)
            with multiprocessing.get_context("fork").Pool(2) as pool:
                self.assertEqual(pool.map_async(summary_of, SHAPES).get(120), self.expected)
            self.assertEqual(list(busy), self.expected * 10)

    def signal_soon(self, handler):
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, handler))
        timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
        self.addCleanup(timer.cancel)
        timer.start()

    def test_ctrl_c_ends_a_call_and_leaves_the_package_sound(self):
        calls = {
            "run": lambda: cubesim.run([LONG] * 100),
            "kernel": lambda: cubesim.run(LONG_KERNEL),
            "compare": lambda: cubesim.compare([LONG] * 100),
            "sweep": lambda: cubesim.sweep(LONG, {"name": range(200)}),
            "tune": lambda: cubesim.tune(matmul(4096, 4096, 4096), trials=100_000, budget=10_000),
        }
        for name, call in calls.items():
            with self.subTest(name):
                self.signal_soon(signal.default_int_handler)
                self.assertRaises(KeyboardInterrupt, call)
                self.assertEqual(summary_of(SHAPES[-1]), self.expected[-1])

    def test_a_handler_that_returns_lets_the_run_go_on(self):
        seen = []
        self.signal_soon(lambda number, frame: seen.append(number))
        while not seen:
            self.assertEqual([result.summary for result in cubesim.run(SHAPES)], self.expected)

    def test_the_interpreter_ends_cleanly_during_a_daemon_threads_run(self):
        finished = python(
            "import cubesim, threading, time\n"
            f"threading.Thread(target=cubesim.run, args=[[{LONG}] * 100], daemon=True).start()\n"
            "time.sleep(0.3)"
        )
        self.assertEqual((finished.returncode, finished.stderr), (0, ""))
