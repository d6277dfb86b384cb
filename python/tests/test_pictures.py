import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import rsub


def test_a_block_gives_its_pages(r: rsub.Runtime) -> None:
    with r.picture(width=4, height=3, dpi=100) as picture:
        r.eval("plot(1:3)")
    assert picture.data[1:4] == b"PNG" and struct.unpack(">II", picture.data[16:24]) == (400, 300)
    with r.picture("svg") as picture:
        r.eval("plot(1:3); plot(3:1)")
    assert [b"</svg>" in page for page in picture.pages] == [True, True]
    with pytest.raises(ValueError, match="2 pages"):
        _ = picture.data


def test_an_error_closes_the_device(r: rsub.Runtime) -> None:
    with pytest.raises(rsub.RError, match="midway"), r.picture():
        r.eval("plot(1:3); stop('midway')")
    assert r.eval("dev.list()") is None


def test_only_plots_show_themselves_as_pictures(r: rsub.Runtime) -> None:
    assert (r.object("lattice::xyplot(1:3 ~ 1:3)")._repr_png_() or b"")[1:4] == b"PNG"
    assert r.object("1:3")._repr_png_() is None


def test_the_default_device_writes_nothing(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    with rsub.Runtime() as r:
        assert r.eval("plot(1:3); names(dev.cur())") == "pdf"
    assert list(tmp_path.iterdir()) == []


def test_threads_draw_what_each_would_alone() -> None:
    def draw(number: int) -> bytes:
        with rsub.Runtime() as r:
            # The drawing systems get their numbers in a different order.
            r.eval("loadNamespace(name); NULL", name=["grid", "graphics"][number % 2])
            with r.picture() as picture:
                r.eval("plot(1:30, main = quote(sqrt(x))); grid::grid.circle(); NULL")
            return picture.data

    alone = draw(0)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(draw, range(6))) == [alone] * 6
