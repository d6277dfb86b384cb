"""Factors and zoned times with R's names.

They are not `Series`, which a frame would align by label: a prediction's names are R's row names and not the frame's
index, so every value would be lost.
"""

from collections.abc import Sequence
from typing import Any

import pandas as pd


class Named:
    """Its names index it too. What is copied, computed or cut from it is pandas's own array, with no names."""

    names: tuple[str, ...] = ()

    @property
    def _plain(self: Any) -> Any:
        return _view(self, pd.Categorical, pd.arrays.DatetimeArray)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str) and key not in self.names:
            raise KeyError(key)
        return self._plain[self.names.index(key) if isinstance(key, str) else key]

    def _from_backing_data(self, data: Any) -> Any:
        return self._plain._from_backing_data(data)

    def copy(self, *order: Any) -> Any:
        return self._plain.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return with_names, (self._plain, self.names)

    def to_dict(self) -> dict[str, Any]:
        if len(set(self.names)) < len(self.names):
            raise ValueError("the elements do not each have a name of their own")
        return dict(zip(self.names, self._plain, strict=True))

    def to_pandas(self) -> Any:
        """A `Series` whose index is the names."""
        return pd.Series(self._plain, list(self.names))


class NamedCategorical(Named, pd.Categorical):
    pass


class NamedTimes(Named, pd.arrays.DatetimeArray):
    pass


def with_names(values: Any, names: Sequence[str]) -> Named:
    named: Named = _view(values, NamedCategorical, NamedTimes)
    named.names = tuple(names)
    return named


def _view(values: Any, categorical: Any, times: Any) -> Any:
    """The same data in whichever of these classes is of its kind."""
    kind = categorical if isinstance(values, pd.Categorical) else times
    return kind._simple_new(values._ndarray, dtype=values.dtype)
