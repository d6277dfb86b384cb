import pickle
from typing import Any

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import rsub

DENSE = np.array([[0, 2, 0], [5, 0, 1]])


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "dok", "lil", "dia", "bsr"])
def test_every_form_comes_back_with_its_cells(r: rsub.Runtime, form: str) -> None:
    for dense, r_class in ((DENSE, "dgCMatrix"), (DENSE / 2, "dgCMatrix"), (DENSE > 0, "lgCMatrix")):
        matrix = scipy.sparse.csr_matrix(dense).asformat(form)
        assert r.eval("as.vector(class(m))", m=matrix) == r_class
        np.testing.assert_array_equal(r.eval("Matrix::t(m)", m=matrix).toarray(), dense.T)


def test_entries_that_are_repeated_or_out_of_order(r: rsub.Runtime) -> None:
    matrix = scipy.sparse.csc_array(([1.0, 2.0, 4.0], [1, 0, 1], [0, 3]), shape=(2, 1))
    assert r.eval("m[, 1]", m=matrix).tolist() == [2, 5] and matrix.indices.tolist() == [1, 0, 1]
    assert r.eval("m", m=scipy.sparse.csr_array((0, 3))).shape == (0, 3)


@pytest.mark.parametrize(
    "code",
    [
        "sparseMatrix(1, 2, x = 3, dims = c(2, 2), symmetric = TRUE)",
        "sparseMatrix(1:2, 2:1, x = c(TRUE, NA), repr = 'T')",
        "sparseMatrix(1:2, 2:1)",
        "Diagonal(2)",
    ],
)
def test_every_class_gives_all_its_cells(r: rsub.Runtime, code: str) -> None:
    cells = r.eval(f"library(Matrix); m <- {code}; unname(as.matrix(m)) + 0")
    np.testing.assert_array_equal(r["m"].toarray(), cells)
    np.testing.assert_array_equal(np.asarray(r.object("m")), cells)
    np.testing.assert_array_equal(r.object("m").to_python().toarray(), cells)


def test_names_go_with_it(r: rsub.Runtime) -> None:
    matrix: Any = pickle.loads(pickle.dumps(r.eval("Matrix::sparseMatrix(1, 2, x = 3, dimnames = list('a', NULL))")))
    assert matrix.dimnames == (("a",), None) and r.eval("m['a', 2]", m=matrix) == 3


def test_what_matrix_cannot_hold_is_refused(r: rsub.Runtime) -> None:
    with pytest.raises(TypeError, match="complex"):
        r.eval("m", m=scipy.sparse.csr_array(DENSE * 1j))
    with pytest.raises(OverflowError):
        r.eval("m", m=scipy.sparse.csr_array(DENSE + 2**53))


def test_sparse_columns_of_a_frame(r: rsub.Runtime) -> None:
    frame = pd.get_dummies(pd.Series(["a", "b", "a"]), sparse=True, dtype=float)
    assert r.eval("colSums(d)", d=frame).to_dict() == {"a": 2, "b": 1}
