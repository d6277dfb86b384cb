"""SciPy's sparse matrices as the Matrix package's, and back."""

from typing import Any

import numpy as np
import scipy.sparse

from . import _arrays
from ._nodes import LARGEST_INTEGER, NULL, Encoder, Node, strings

FROM_PARTS = """function(i, p, x, dim, dimnames) methods::new(
    methods::getClass(if (is.logical(x)) "lgCMatrix" else "dgCMatrix", where = loadNamespace("Matrix")),
    i = i, p = p, x = if (is.logical(x)) x else as.double(x), Dim = dim, Dimnames = dimnames)"""
TO_PARTS = """function(m) {
    loadNamespace("Matrix")
    m <- methods::as(methods::as(m, "generalMatrix"), "CsparseMatrix")
    x <- if (methods::.hasSlot(m, "x")) m@x else rep(TRUE, length(m@i))
    list(m@i, m@p, if (anyNA(x)) as.double(x) else x, m@Dim, m@Dimnames[[1]], m@Dimnames[[2]])
}"""


def encode(matrix: Any, inner: Encoder) -> list[Node]:
    """The arguments of `FROM_PARTS`."""
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise TypeError(f"a sparse array of {matrix.dtype} and shape {matrix.shape} has no counterpart in R")
    if max(*matrix.shape, matrix.nnz) > LARGEST_INTEGER:
        raise OverflowError(f"R's sparse matrices have at most {LARGEST_INTEGER} rows, columns and entries")
    columns = matrix.tocsc(copy=True)
    # This also sorts the rows of each column, as R needs.
    columns.sum_duplicates()
    dimnames = [NULL if names is None else strings(names) for names in getattr(matrix, "dimnames", (None, None))]
    parts = (columns.indices, columns.indptr, columns.data, np.array(columns.shape))
    return [*(_arrays.encode_flat(part, None, inner) for part in parts), ("list", dimnames, {})]


def decode(parts: list[Node]) -> Any:
    """From the result of `TO_PARTS`."""
    rows, ends, values, shape = (np.require(_arrays.decode_flat(part)[0], requirements="W") for part in parts[:4])
    matrix = scipy.sparse.csc_array((values, rows, ends), shape=tuple(shape.tolist()))
    matrix.dimnames = tuple(None if names is None else tuple(names) for _, names, _ in parts[4:])
    return matrix
