"""The trees that pass to and from the extension module, and the Python values that stand for R's own forms.

A node is a kind, data, and a dict of attributes that are nodes in turn.

| Kind | Data |
|---|---|
| `logical`, `integer`, `double`, `complex` | a list or an array of `int32` or `float64`; a complex number is two |
| `character` | a list of `str` and `None` |
| `raw` | bytes |
| `list`, `call` | a list of nodes |
| `object` | a handle to something that stays in R |
| `NULL` | `None` |

Other kinds go only inward, and are in `src/inward.rs`.
"""

import keyword
import struct
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

Node: TypeAlias = tuple[str, Any, "dict[str, Node]"]
Encoder: TypeAlias = Callable[[Any], Node]
Decoder: TypeAlias = Callable[[Node], Any]

NULL: Node = ("NULL", None, {})
ATOMIC = frozenset({"logical", "integer", "double", "complex", "character", "raw"})
NA_INTEGER = -(2**31)
LARGEST_INTEGER = 2**31 - 1
NA_REAL: float = struct.unpack("<d", struct.pack("<Q", 0x7FF80000000007A2))[0]
"""The NaN that R reads as `NA`."""


class NoCounterpart(Exception):
    """No Python value would hold all of this node, so it stays an `Object`."""


class ArrowColumn(NamedTuple):
    """A column in the layout of Arrow's C interface."""

    format: str
    name: str
    length: int
    validity: bytes | None
    buffers: Sequence[bytes] = ()
    children: Sequence["ArrowColumn"] = ()
    dictionary: Sequence["ArrowColumn"] = ()
    is_ordered: bool = False


class List(list[Any]):
    """An R list with no names. A plain list of scalars would become a vector."""


class Formula:
    """A model formula, which is parsed in whichever runtime it is given to."""

    def __init__(self, text: str) -> None:
        if "~" not in text:
            raise ValueError(f"{text!r} is not a formula: it has no '~'")
        self.text = text

    def __repr__(self) -> str:
        return f"rsub.formula({self.text!r})"


def formula(text: str) -> Formula:
    """A model formula, such as `formula("y ~ x + log(z)")`."""
    return Formula(text)


def python_name(name: str) -> str:
    """`na.rm` is `na_rm`, and `lambda` is `lambda_`."""
    return name.replace(".", "_") + "_" * keyword.iskeyword(name)


def strings(texts: Iterable[str | None]) -> Node:
    return ("character", list(texts), {})


def texts_of(attributes: dict[str, Node], name: str) -> list[str]:
    """An attribute's strings, or none if it is absent or of another type."""
    kind, data, _ = attributes.get(name, NULL)
    return data if kind == "character" else []


def classes_of(attributes: dict[str, Node]) -> list[str]:
    """With those of the S3 class that an S4 class extends."""
    return texts_of(attributes, "class") + texts_of(attributes, ".S3Class")


def factor(codes: Any, levels: Iterable[str], is_ordered: bool) -> Node:
    classes = ["ordered", "factor"] if is_ordered else ["factor"]
    levels = list(levels)
    if len(set(levels)) < len(levels):
        raise ValueError("two categories have the same text, so they cannot both be levels of a factor")
    return ("integer", codes, {"levels": strings(levels), "class": strings(classes)})


def frame(names: Iterable[str], columns: list[Node], rows: int | Node) -> Node:
    """`rows` is the row names, or their number if they are automatic."""
    row_names: Node = ("integer", [NA_INTEGER, -rows] if rows else [], {}) if isinstance(rows, int) else rows
    return ("list", columns, {"names": strings(names), "class": strings(["data.frame"]), "row.names": row_names})


def in_column(name: str, refusal: Exception) -> Exception:
    """The same refusal, saying where it arose."""
    kind = next(kind for kind in (OverflowError, TypeError, ValueError) if isinstance(refusal, kind))
    return kind(f"in the column {name!r}: {refusal}")


def automatic_rows(attributes: dict[str, Node]) -> int | None:
    """How many rows a data frame has, if their names are just their numbers."""
    kind, data, _ = attributes.get("row.names", ("integer", [], {}))
    if kind != "integer":
        return None
    if not isinstance(data, list):
        import numpy

        data = numpy.asarray(data)
    if len(data) == 2 and data[0] == NA_INTEGER:
        return abs(int(data[1]))
    return None if len(data) else 0
