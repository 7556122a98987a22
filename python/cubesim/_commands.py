"""A function for each command. Keyword arguments are named after the command's options."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, overload

from . import _core, _inputs
from ._inputs import Lines, Names, Path, Scenario, Scenarios, Settings, axis_flags, flags_of, repeated, setting_flags
from ._result import Result
from ._studies import Comparison, ImportedOperators, ImportedSteps, Sweep, Tuning
from ._turns import turn


def _selected(
    scenarios: Scenarios, settings: Settings, only: Names, step: str | None, allow_source: bool
) -> list[_core.Document]:
    flags = setting_flags("set", settings) + repeated("only", only) + flags_of(step=step, allow_source=allow_source)
    return _core.select(_inputs.documents_of(scenarios), flags)


@overload
def run(
    scenario: Mapping[str, Any],
    *, advise: bool = ..., jobs: int | None = ..., set: Settings = ..., only: Names = ..., step: str | None = ...,
    allow_source: bool = ...,
) -> Result: ...  # fmt: skip
@overload
def run(
    scenario: list[Any] | tuple[Any, ...],
    *, advise: bool = ..., jobs: int | None = ..., set: Settings = ..., only: Names = ..., step: str | None = ...,
    allow_source: bool = ...,
) -> list[Result]: ...  # fmt: skip
@overload
def run(
    scenario: Path,
    *, advise: bool = ..., jobs: int | None = ..., set: Settings = ..., only: Names = ..., step: str | None = ...,
    allow_source: bool = ...,
) -> Any: ...  # fmt: skip
def run(
    scenario: Scenarios,
    *,
    advise: bool = False,
    jobs: int | None = None,
    set: Settings = None,
    only: Names = None,
    step: str | None = None,
    allow_source: bool = False,
) -> Result | list[Result]:
    """Simulates a mapping, YAML text or a path. A list, or a file of several scenarios, gives a list of results.

    `set` changes dotted keys, `only` picks scenarios by name, and `step` one step of a list. A scenario with a
    `source` runs that program, and so needs `allow_source`. `advise` also simulates each change that applies.
    """
    with turn:
        documents = _selected(scenario, set, only, step, allow_source)
        results = [Result(_core.simulate(document, flags_of(advise=advise, jobs=jobs))) for document in documents]
    return results if len(results) > 1 or isinstance(scenario, (list, tuple)) else results[0]


def compare(
    *scenarios: Scenarios,
    toggle: Settings = None,
    library: bool = False,
    set: Settings = None,
    only: Names = None,
    step: str | None = None,
    allow_source: bool = False,
) -> Comparison:
    """Runs scenarios side by side; a single one beside the vendor's library.

    `toggle` is a key to turn off and on, such as "k_stagger", or maps keys to their values.
    """
    with turn:
        documents = _selected(scenarios, set, only, step, allow_source)
        return Comparison(_core.compare(documents, axis_flags("toggle", toggle) + flags_of(library=library)))


def sweep(
    scenario: Scenarios,
    vary: Settings,
    *,
    jobs: int | None = None,
    shard: tuple[int, int] | str | None = None,
    set: Settings = None,
    only: Names = None,
    step: str | None = None,
    allow_source: bool = False,
) -> Sweep:
    """Simulates every combination of values, on `jobs` processes. A point that is refused has its `error` in its row.

    `vary` maps dotted keys to their values, or to a range such as "128..8192:x2".
    """
    flags = axis_flags("vary", vary) + flags_of(jobs=jobs, shard=_inputs.span_text(shard, "/"))
    with turn:
        return Sweep(_core.sweep(_selected(scenario, set, only, step, allow_source), flags))


def tune(
    scenario: Scenario,
    vary: Settings = None,
    *,
    trials: int | None = None,
    budget: float | None = None,
    top: int | None = None,
    tries: Iterable[Settings] = (),
    candidates: Scenarios = (),
    jobs: int | None = None,
    set: Settings = None,
    only: Names = None,
    step: str | None = None,
    allow_source: bool = False,
) -> Tuning:
    """Searches what a scenario leaves open, and the values in `vary`, for `trials` simulations or `budget` seconds.

    Each of `tries` is a mapping of keys to change, and `candidates` are scenarios of the same task. Both are simulated
    whatever the budget.
    """
    flags = axis_flags("vary", vary) + flags_of(trials=trials, budget=budget, top=top, jobs=jobs)
    for changes in [tries] if isinstance(tries, (str, Mapping)) else tries:
        flags.append(("try", ";".join(setting for _, setting in setting_flags("try", changes))))
    with turn:
        documents = _selected(scenario, set, only, step, allow_source)
        others = _selected(candidates, None, None, None, allow_source) if candidates else []
        return Tuning(_core.tune(documents, flags, others))


@overload
def import_profile(
    profile: Path, chip: Scenario, *, steps: Literal[False] = ...,
    all: bool = ..., lines: Lines = ..., confidence: str | None = ..., top: int | None = ..., jobs: int | None = ...,
) -> ImportedOperators: ...  # fmt: skip
@overload
def import_profile(
    profile: Path, chip: Scenario, *, steps: Literal[True],
    all: bool = ..., lines: Lines = ..., confidence: str | None = ..., top: int | None = ..., jobs: int | None = ...,
) -> ImportedSteps: ...  # fmt: skip
def import_profile(
    profile: Path,
    chip: Scenario,
    *,
    steps: bool = False,
    all: bool = False,
    lines: Lines = None,
    confidence: str | None = None,
    top: int | None = None,
    jobs: int | None = None,
) -> ImportedOperators | ImportedSteps:
    """Turns the profiler's CSV file, or its text, into a scenario for each Matmul, or with `all` for each operator.

    With `steps` it gives the whole profile as one scenario.
    """
    flags = [("chip", _inputs.yaml_of(chip))]
    flags += flags_of(
        steps=steps, all=all, lines=_inputs.span_text(lines, ".."), confidence=confidence, top=top, jobs=jobs
    )
    with turn:
        if isinstance(profile, str) and "\n" in profile:
            report = _core.import_profile_text(profile.encode(errors="replace"), flags)
        else:
            report = _core.import_profile(_inputs.path_of(profile), flags)
    return ImportedSteps(report) if steps else ImportedOperators(report)


def chips(name: Path | None = None) -> dict[str, Any]:
    """The built-in chips by name, each with its parameters. With a name or a chip file, that chip's parameters."""
    with turn:
        if name is None:
            return {builtin: chips(builtin) for builtin in _core.chip_names()}
        parameters = _core.chip_parameters(_inputs.path_of(name))
    return {key: int(value) if value.is_integer() else value for key, value in parameters}
