import re
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from berrypick.evaluation.intervals import Estimate
from berrypick.evaluation.metrics import Bin
from berrypick.evaluation.report import (
    CalibrationPlot,
    IntervalPlot,
    Report,
    Section,
    Table,
    render_html,
    render_text,
)

MARKUP = '<script>"[bold]:smile:'


def build_report(text):
    table = Table([text, "b"], [[text, Estimate(0.5, 0.25, 0.75)], ["none", None]], text)
    rows = {text: {text: Estimate(0.7, 0.6, 0.8), "bare": Estimate(0.4), "absent": Estimate(None)}}
    plots = IntervalPlot(text, rows, 0.5), CalibrationPlot({text: [Bin(0.2, 0.3, 4)]})
    return Report(text, text, [Section(text, text, [table], plot) for plot in plots])


def test_markup_is_rendered_as_text():
    assert "<script" not in render_html(build_report(MARKUP))
    assert f"{MARKUP} 0.500 (0.25 to 0.75)" in render_text(build_report(MARKUP), 80)


def test_plots_are_valid_xml_and_omit_undefined_estimates():
    svg_elements = re.findall(r"<svg.*?</svg>", render_html(build_report(MARKUP)), re.S)
    intervals, calibration = map(ElementTree.fromstring, svg_elements)
    high, low = (float(dot.get("cx")) for dot in intervals.iter("circle"))
    assert high > low
    assert len(list(calibration.iter("circle"))) == 1


@given(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6))
def test_an_axis_spans_its_values_with_a_few_ticks(value, reference):
    ticks = IntervalPlot("", {"": {"": Estimate(value)}}, reference).ticks
    assert 2 <= len(set(ticks)) == len(ticks) <= 9
    assert ticks[0] - 1e-6 <= min(value, reference) <= max(value, reference) <= ticks[-1] + 1e-6
