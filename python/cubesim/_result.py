from __future__ import annotations

import html
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Optional

from . import _core
from ._inputs import Flags, Path, flags_of, path_of, span_text
from ._turns import turn

Window = tuple[Optional[float], Optional[float]]


class Page:
    """An HTML report, which a notebook shows with its charts."""

    def __init__(self, text: str) -> None:
        self.text = text

    def _repr_html_(self) -> str:
        # The frame keeps the report's styles and scripts apart from the notebook's.
        return f'<iframe srcdoc="{html.escape(self.text)}" style="width: 100%; height: 48em; border: 0"></iframe>'


def notebook_text(text: str, warnings: list[str]) -> str:
    remarks = "".join(f"warning: {warning}\n" for warning in warnings)
    return f'<pre style="white-space: pre; overflow-x: auto">{html.escape(remarks + text)}</pre>'


def save(path: Path, text: str, flag: str) -> None:
    _core.save(path_of(path), text, flag)


def _timeline_flags(window: Window | str | None, cores: Iterable[int] | str | None, limit: int | None) -> Flags:
    listed = ",".join(map(str, cores)) if isinstance(cores, Iterable) and not isinstance(cores, str) else cores
    return flags_of(trace_window=span_text(window, ":"), trace_cores=listed, trace_limit=limit)


@dataclass
class _Texts:
    json: str
    printed: str
    yaml: str
    step: str | None


class Result:
    """One run. Its attributes are the keys of the result file."""

    # A loop over candidates reads only the summary, so the rest is made when it is first needed.
    _run: _core.Run | None = None
    _made_texts: _Texts | None = None
    _parsed: Any = None

    def __init__(self, run: _core.Run) -> None:
        self._run = run
        self.summary: dict[str, Any] = json.loads(run.summary_json())

    def _live_run(self) -> _core.Run:
        if self._run is None:  # It was unpickled. The same scenario gives the same run.
            (document,) = _core.select(_core.parse_all(self._texts.yaml, ""), flags_of(step=self._texts.step))
            self._run = _core.simulate(document, flags_of(advise=self.advice is not None))
        return self._run

    @property
    def _texts(self) -> _Texts:
        if self._made_texts is None:
            with turn:
                run = self._live_run()
                self._made_texts = _Texts(run.json(), run.text(False), run.yaml(), run.step())
        return self._made_texts

    @property
    def _keys(self) -> Any:
        if self._parsed is None:
            self._parsed = json.loads(self._texts.json)
        return self._parsed

    def __getstate__(self) -> dict[str, Any]:
        return {"summary": self.summary, "_made_texts": self._texts}

    def __str__(self) -> str:
        return self._texts.printed

    def _repr_html_(self) -> str:
        return notebook_text(str(self), self.warnings)

    def __repr__(self) -> str:
        return f"<cubesim.Result {self.name!r}: {self.summary['task_duration_us']:.2f} us, {self.summary['bound']}>"

    @property
    def name(self) -> str:
        return str(self._keys["name"])

    @property
    def scenario(self) -> dict[str, Any]:
        """With every choice filled in. It can be run again."""
        return dict(self._keys["scenario"])

    @property
    def expected_error_pct(self) -> float | None:
        """How far silicon may be from this time, in four cases of five. None where nothing like it was measured."""
        error: float | None = self._keys["expected_error_pct"]
        return error

    @property
    def critical_path(self) -> dict[str, float]:
        return dict(self._keys["critical_path"])

    @property
    def cores(self) -> list[dict[str, Any]]:
        return list(self._keys["cores"])

    @property
    def steps(self) -> list[dict[str, Any]]:
        """Each step's `name` and `summary`. Empty unless the scenario has `steps`."""
        return list(self._keys.get("steps", []))

    @property
    def lines(self) -> list[dict[str, Any]]:
        """What each line of Ascend C cost on each pipe. Empty unless the scenario has `source`."""
        return list(self._keys.get("lines", []))

    @property
    def warnings(self) -> list[str]:
        return list(self._keys["warnings"])

    @property
    def advice(self) -> dict[str, Any] | None:
        """None unless the run was made with advise=True."""
        advice: dict[str, Any] | None = self._keys.get("advice")
        return advice

    def details(self) -> str:
        """What --details prints."""
        with turn:
            return self._live_run().text(True)

    def to_json(self) -> str:
        """What --json writes."""
        return self._texts.json

    def to_yaml(self) -> str:
        """The scenario, with every choice filled in."""
        return self._texts.yaml

    def report(
        self, *, window: Window | str | None = None, cores: Iterable[int] | str | None = None, limit: int | None = None
    ) -> Page:
        """The HTML report. The arguments are those of save_trace()."""
        with turn:
            return Page(self._live_run().html(_timeline_flags(window, cores, limit)))

    def save_html(self, path: Path) -> None:
        save(path, self.report().text, "--html")

    def save_trace(
        self,
        path: Path,
        *,
        window: Window | str | None = None,
        cores: Iterable[int] | str | None = None,
        limit: int | None = None,
    ) -> str | None:
        """Writes a timeline for Perfetto or MindStudio Insight, and returns what it leaves out, if anything.

        It keeps the microseconds of `window`, the AICs in `cores` with their AIVs, and at most `limit` events.
        """
        with turn:
            return self._live_run().save_trace(path_of(path), _timeline_flags(window, cores, limit))
