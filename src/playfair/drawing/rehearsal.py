"""Charts that nobody sees, drawn while a process has no work.

V8 compiles Vega as it goes, and fonts load on first use, so a first chart takes twice as long.
"""

from playfair.base.cache import Cache
from playfair.drawing.engine.raster import rasterise
from playfair.drawing.engine.vega import Engine
from playfair.drawing.fitting.fitter import Fitter
from playfair.drawing.specs.locales import locale_of
from playfair.drawing.specs.rows import take_tables
from playfair.drawing.specs.theme import NARROW, WIDE
from playfair.drawing.writing.compact import SvgWriter, Tooltips
from playfair.drawing.writing.picture import standalone


def rehearse(engine: Engine, _cache: Cache, mark: str, rows: int) -> None:
    chart = {
        "data": {"values": [{"x": x / 7, "y": x * x % 101} for x in range(rows)]},
        "mark": {"type": mark},
        "encoding": {name: {"field": name, "type": "quantitative"} for name in "xy"},
    }
    fitter = Fitter(engine, chart, take_tables(chart, will_ship=False), locale_of("en"))
    for fitted in map(fitter.fit, (WIDE, NARROW)):
        body = SvgWriter(fitted.scene, Tooltips(), fitted.tooltip_labels, False).write()
    if mark == "line":
        rasterise(standalone(body, fitted.scene.width, fitted.scene.height, [])[0], 1)
