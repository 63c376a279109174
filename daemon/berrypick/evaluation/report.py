"""A report's data model, and its rendering as terminal text or self-contained HTML."""

import textwrap
from dataclasses import dataclass, field

from jinja2 import Environment, PackageLoader, StrictUndefined
from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable

from berrypick import __version__
from berrypick.evaluation.intervals import Estimate
from berrypick.evaluation.metrics import Bin

_MAX_LABEL_WIDTH = 24


@dataclass
class Table:
    """Each row begins with its name. In a `heat` table, numbers from -1 to 1 are shaded."""

    header: list[str]
    rows: list[list[object]]
    caption: str = ""
    heat: bool = False


@dataclass
class IntervalPlot:
    """A point and an error bar for each series of each row. `reference` marks no effect."""

    axis: str
    rows: dict[str, dict[str, Estimate]]
    reference: float

    @property
    def series(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows.values() for name in row))

    @property
    def ticks(self) -> list[float]:
        """Round axis values that span all estimates and `reference`."""
        values = [self.reference] + [
            value
            for row in self.rows.values()
            for estimate in row.values()
            for value in (estimate.value, estimate.low, estimate.high)
            if value is not None
        ]
        low, high = min(values), max(values)
        steps = (size * 10.0**power for power in range(-3, 12) for size in (1, 2, 5))
        step = next(step for step in steps if high - low <= 7 * step)
        first, last = int(low // step), -int(-high // step)
        return [round(n * step, 3) for n in range(first, max(last, first + 1) + 1)]


@dataclass
class CalibrationPlot:
    """Observed against predicted for each series. Perfect calibration is the diagonal."""

    curves: dict[str, list[Bin]]


@dataclass
class Section:
    title: str
    text: str
    tables: list[Table] = field(default_factory=list)
    plot: IntervalPlot | CalibrationPlot | None = None


@dataclass
class Report:
    title: str
    summary: str
    sections: list[Section]


def _format_cell(value: object) -> str:
    return "–" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)


def _wrap_label(name: str) -> list[str]:
    return textwrap.wrap(name, _MAX_LABEL_WIDTH)


def _count_plot_lines(name: str, plot: IntervalPlot) -> int:
    """Return the height of the row `name` in lines, which fits its label and its series."""
    return max(len(plot.rows[name]), len(_wrap_label(name))) + 1


def render_html(report: Report) -> str:
    """Return `report` as one HTML page without scripts or external resources."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        cell=_format_cell, wrap_label=_wrap_label, line_count=_count_plot_lines
    )
    return environment.get_template("report.html").render(report=report, version=__version__)


def render_text(report: Report, width: int) -> str:
    """Return `report` without its plots, with cells wrapped to fit `width` columns."""
    console = Console(width=width, markup=False, emoji=False, highlight=False, color_system=None)
    with console.capture() as captured:
        console.print(report.title, report.summary, sep="\n")
        for section in report.sections:
            console.print("", section.title.upper(), section.text, sep="\n")
            for table in section.tables:
                console.print("", _build_text_table(table))
    return "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())


def _build_text_table(table: Table) -> RichTable:
    first, *rest = table.header
    rich_table = RichTable(
        Column(first, overflow="fold"),
        *(Column(name, justify="right", overflow="fold") for name in rest),
        title=table.caption,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=0,
    )
    for row in table.rows:
        rich_table.add_row(*map(_format_cell, row))
    return rich_table
