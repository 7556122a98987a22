"""What compare, sweep, tune and import_profile return."""

from __future__ import annotations

import json
from typing import Any

from . import _core
from ._inputs import Path
from ._result import Page, Result, notebook_text, save
from ._turns import turn


class _Printed:
    def __init__(self, report: _core.Report) -> None:
        self._text = report.text
        self._json = report.json
        self.warnings: list[str] = report.warnings

    def __str__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return notebook_text(self._text, self.warnings)


class _Study(_Printed):
    def __init__(self, report: _core.Report) -> None:
        super().__init__(report)
        self._page: _core.Report | Page = report

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_page": self.report()}

    def to_json(self) -> str:
        """What the command's --json writes."""
        return self._json

    def report(self) -> Page:
        """The HTML report."""
        if not isinstance(self._page, Page):
            with turn:
                return Page(self._page.html())
        return self._page

    def save_html(self, path: Path) -> None:
        save(path, self.report().text, "--html")


class Comparison(_Study, list[Result]):
    """A list of results, in groups that each start with their baseline."""

    def __init__(self, report: _core.ComparisonReport) -> None:
        super().__init__(report)
        self.extend(map(Result, report.runs))
        times = [result.summary["task_duration_us"] for result in self]
        baselines = [times[index - index % report.group_size] for index in range(len(times))]
        #: For each result, the share of its baseline's time that it saves.
        self.gains: list[float] = [1 - time / baseline if baseline else 0.0 for time, baseline in zip(times, baselines)]


class Sweep(_Study, list[dict[str, Any]]):
    """A list with a row for each point, which pandas.DataFrame takes. The columns are those of the CSV file."""

    def __init__(self, report: _core.SweepReport) -> None:
        super().__init__(report)
        self._csv = report.csv
        points = json.loads(self._json)
        no_summary = dict.fromkeys(next((point["summary"] for point in points if "summary" in point), ()))
        for point in points:
            row = {"point": point["point"], "name": point["name"], **point["values"]}
            row.update(point.get("summary", no_summary))
            row.update({key: point.get(key) for key in ("error", "warnings", "expected_error_pct")})
            self.append(row)

    def to_csv(self) -> str:
        """What --csv writes."""
        return self._csv


class Tuning(_Study):
    """What a search found."""

    def __init__(self, report: _core.TuningReport) -> None:
        super().__init__(report)
        #: Kernels that differ, the fastest first.
        self.best: list[Result] = [Result(run) for run in report.best]
        self.winner: Result = self.best[0]
        #: The scenario as run() would simulate it.
        self.baseline: Result = Result(report.baseline)
        #: What the vendor's library would run, unless that is the baseline.
        self.library: Result | None = None if report.library is None else Result(report.library)
        #: No candidate can be faster.
        self.lower_bound_us: float = report.lower_bound_us
        #: Every candidate was simulated, or shown to be no faster than the winner.
        self.is_exhaustive: bool = report.is_exhaustive

    def __repr__(self) -> str:
        return f"<cubesim.Tuning won by {self.winner!r}>"


class _Imported(_Printed):
    def __init__(self, report: _core.ImportReport) -> None:
        super().__init__(report)
        self._yaml = report.yaml

    def to_yaml(self) -> str:
        """What --out writes."""
        return self._yaml


class ImportedOperators(_Imported, list[dict[str, Any]]):
    """A list of measured scenarios, which prints as the ranking of the profile's operators."""

    def __init__(self, report: _core.ImportReport) -> None:
        super().__init__(report)
        self.extend(json.loads(self._json))


class ImportedSteps(_Imported, dict[str, Any]):
    """A whole profile as one scenario of steps."""

    def __init__(self, report: _core.ImportReport) -> None:
        super().__init__(report)
        self.update(json.loads(self._json)[0])
