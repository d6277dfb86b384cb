"""What R draws, as bytes."""

import contextlib
from collections.abc import Iterator
from typing import Literal

from ._session import Session

Format = Literal["png", "svg"]

# A device reads `%` in its file's name as the place of the page number.
_OPEN = """function(folder, format, width, height, dpi) {
    before <- grDevices::dev.cur()
    file <- file.path(gsub("%", "%%", folder, fixed = TRUE), "%06d")
    if (format == "png") grDevices::png(file, width, height, units = "in", res = dpi, type = "cairo")
    else grDevices::svg(file, width, height, onefile = FALSE)
    as.character(c(grDevices::dev.cur(), before))
}"""
_CLOSE = """function(own, before) {
    if (own %in% grDevices::dev.list()) grDevices::dev.off(own)
    if (before %in% grDevices::dev.list()) grDevices::dev.set(before)
    NULL
}"""


class Picture:
    """What was drawn in a `with runtime.picture()` block. It is filled in when the block ends."""

    pages: list[bytes]
    """Each page, as the contents of a file."""

    def __init__(self, format: Format) -> None:
        self.format, self.pages = format, []

    @property
    def data(self) -> bytes:
        """The only page."""
        if len(self.pages) != 1:
            raise ValueError(f"the picture has {len(self.pages)} pages, and not one: see `pages`, after the block")
        return self.pages[0]

    def _repr_png_(self) -> bytes | None:
        return self.pages[-1] if self.pages and self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.pages[-1].decode() if self.pages and self.format == "svg" else None


@contextlib.contextmanager
def drawing(session: Session, format: Format, width: float, height: float, dpi: float) -> Iterator[Picture]:
    # These take longer to import than R does to start.
    import tempfile
    from pathlib import Path

    if format not in ("png", "svg"):
        raise ValueError(f"the format must be 'png' or 'svg', not {format!r}")
    picture = Picture(format)
    with tempfile.TemporaryDirectory(prefix="rsub-picture-") as folder:
        own, before = map(int, session.texts(_OPEN, folder, format, width, height, dpi))
        try:
            yield picture
        finally:
            session.ask(_CLOSE, own, before)
        picture.pages = [page.read_bytes() for page in sorted(Path(folder).iterdir())]
