"""Prunes an autotuner's list of tile sizes before anything is compiled.

Copy prune() into the hook that your autotuner has for this, and change as_scenario() to match your kernel.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import cubesim

Config = Mapping[str, int]
ERROR_PCT_WHERE_UNKNOWN = 25


def as_scenario(config: Config, m: int, n: int, k: int, chip: str) -> dict[str, Any]:
    """A kernel that deals tiles of C to the cores in turn, and brings BLOCK_K of each input to L1 at a time."""
    l0_k = min(config["BLOCK_K"], 64)
    steps = config["BLOCK_K"] // l0_k
    return {
        "chip": chip,
        "matmul": {"m": m, "n": n, "k": k},
        "tiling": {"base": [config["BLOCK_M"], config["BLOCK_N"], l0_k], "step_ka": steps, "step_kb": steps},
        "schedule": {"template": "catlass"},
    }


def prune(configs: Iterable[Config], m: int, n: int, k: int, chip: str) -> list[tuple[Config, float]]:
    """The configs that may be the fastest on silicon, with their predicted microseconds, the fastest first."""
    timed: list[tuple[Config, float, float]] = []
    refusal = None
    for config in configs:
        try:
            result = cubesim.run(as_scenario(config, m, n, k, chip))
        except cubesim.InputError as error:  # The tile does not fit the chip's buffers.
            refusal = error
            continue
        time = result.summary["task_duration_us"]
        timed.append((config, time, time * (result.expected_error_pct or ERROR_PCT_WHERE_UNKNOWN) / 100))
    if not timed:
        raise ValueError("no config can run") from refusal

    # Where the expected errors overlap, only the device can tell which is faster.
    to_beat = min(time + margin for _, time, margin in timed)
    kept = [(config, time) for config, time, margin in timed if time - margin <= to_beat]
    return sorted(kept, key=lambda row: row[1])


def main() -> None:
    configs = [
        {"BLOCK_M": block_m, "BLOCK_N": block_n, "BLOCK_K": block_k}
        for block_m, block_n, block_k in itertools.product((32, 64, 128, 256), (64, 128, 256), (64, 128, 256, 512))
    ]
    kept = prune(configs, m=1024, n=3072, k=2048, chip="Ascend910B2")
    print(f"{len(kept)} of {len(configs)} configs are worth compiling:")
    for config, time in kept:
        print(f"  {time:6.1f} us  {config}")


if __name__ == "__main__":
    main()
