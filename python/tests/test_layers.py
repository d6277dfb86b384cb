import ast
import graphlib
from pathlib import Path

import rsub


def test_no_module_imports_one_that_imports_it() -> None:
    imports: dict[str, set[str]] = {}
    for path in Path(rsub.__file__).parent.glob("*.py"):
        nodes = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)]
        imports[path.stem] = {node.module or alias.name for node in nodes if node.level for alias in node.names}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("_session") < order.index("_runtime")
