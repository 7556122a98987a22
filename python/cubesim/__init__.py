"""Predicts how long a kernel takes on a Huawei Ascend NPU, and what limits it.

>>> result = cubesim.run({"chip": "Ascend910B1", "matmul": {"m": 768, "n": 2048, "k": 6144}})
>>> result.summary["task_duration_us"]
"""

from ._commands import chips, compare, import_profile, run, sweep, tune
from ._core import version as __version__
from ._errors import InputError, KernelFault
from ._result import Page, Result
from ._studies import Comparison, ImportedOperators, ImportedSteps, Sweep, Tuning

__all__ = [
    "Comparison",
    "ImportedOperators",
    "ImportedSteps",
    "InputError",
    "KernelFault",
    "Page",
    "Result",
    "Sweep",
    "Tuning",
    "__version__",
    "chips",
    "compare",
    "import_profile",
    "run",
    "sweep",
    "tune",
]
