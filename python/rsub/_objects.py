"""R values that stay in R."""

from __future__ import annotations

import keyword
import operator
import weakref
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ._nodes import Node, texts_of
from .lib._native import Handle, arrow_stream

if TYPE_CHECKING:
    import inspect

    from ._runtime import Runtime

_NAMES = """function(x) as.character(
    if (typeof(x) == "S4" && !is.environment(x)) setdiff(names(attributes(x)), "class")
    else if (is.environment(x)) ls(x) else names(x))"""
_ELEMENT = """function(x, key) if (typeof(x) == "S4" && !is.environment(x)) methods::slot(x, key) else x[[key]]"""
_PRINT = """function(x) { if (isS4(x)) methods::show(x) else print(x); NULL }"""
_DEFAULTS = """function(f) vapply(as.list(formals(args(f) %||% function(...) NULL)), deparse1, "")"""
_METHOD_ARGUMENTS = """function(f, name) {
    homes <- c(environment(f), baseenv(), lapply(loadedNamespaces(), asNamespace))
    methods <- lapply(homes, function(home) mget(names(home)[startsWith(names(home), paste0(name, "."))], home))
    as.character(unlist(lapply(Filter(is.function, unlist(methods, FALSE)), function(m) names(formals(m)))))
}"""
# These often reach another function through `...`, where a wrong spelling would be ignored.
_COMMON_ARGUMENTS = ("na.rm", "na.action", "na.last", "length.out", "row.names", "check.names", "conf.level")


def python_name(name: str) -> str:
    """`na.rm` is `na_rm`, and `lambda` is `lambda_`."""
    return name.replace(".", "_") + "_" * keyword.iskeyword(name)


class Object:
    """An R value with no counterpart in Python, such as a fitted model. It indexes, prints and pickles.

    It belongs to the runtime that made it, and any other that it is given to gets a copy.
    """

    classes: tuple[str, ...]
    """Its class attribute."""
    type: str
    """What `typeof` says."""

    def __init__(self, type: str, classes: tuple[str, ...], source: tuple[Runtime, Handle] | bytes) -> None:
        self.type, self.classes, self._source = type, classes, source
        self._copies: weakref.WeakKeyDictionary[Runtime, Node] | None = None

    def _serialized(self) -> bytes:
        if isinstance(self._source, bytes):
            return self._source
        return bytes(self._home()._apply("function(x) serialize(x, NULL)", self))

    def _detached(self) -> Object:
        """A copy that needs no runtime to be open."""
        return type(self)(self.type, self.classes, self._serialized())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.type, self.classes, self._serialized())

    def _home(self) -> Runtime:
        from ._runtime import spare_runtime

        return spare_runtime() if isinstance(self._source, bytes) else self._source[0]

    def _node(self, runtime: Runtime) -> Node:
        if not isinstance(self._source, bytes):
            home, handle = self._source
            return ("object", handle, {}) if home is runtime else self._detached()._node(runtime)
        if self._copies is None:
            self._copies = weakref.WeakKeyDictionary()
        if runtime not in self._copies:
            call: Node = ("call", [("symbol", "unserialize", {}), ("symbol", "bytes", {})], {})
            self._copies[runtime] = runtime._run(call, {"bytes": ("raw", self._source, {})}, "object")
        return self._copies[runtime]

    def keys(self) -> list[str]:
        """The names of its elements, variables or slots."""
        return self._home()._texts(_NAMES, self)

    def __contains__(self, name: object) -> bool:
        return name in self.keys()

    def __len__(self) -> int:
        return int(self._home()._apply("function(x) length(x)", self))

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, key: str | int) -> Any:
        """An element by its name, or by its position from 0."""
        if isinstance(key, str):
            if key not in self:
                raise KeyError(key)
            return self._home()._apply(_ELEMENT, self, key)
        return self._home()._apply(_ELEMENT, self, range(len(self))[operator.index(key)] + 1)

    def __iter__(self) -> Iterator[Any]:
        """Its elements, or an environment's or S4 object's names."""
        return iter(self.keys()) if self.type in ("environment", "S4") else (self[i] for i in range(len(self)))

    def attribute(self, name: str) -> Any:
        """One of its attributes, or `None`."""
        return self._home()._apply("function(x, name) attr(x, name, exact = TRUE)", self, name)

    def _contents(self) -> Node:
        return self._home()._run(self._node(self._home()), None, "contents")

    def to_python(self) -> Any:
        """Its data whatever its class: a dict for a model, an array for a table."""
        from ._decode import without_class

        value = self._home()._decode(without_class(self._contents()))
        if isinstance(value, Object):
            raise TypeError(f"this {self.type} has no counterpart in Python")
        return value

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        if self.type in ("logical", "integer", "double", "complex", "character"):
            return numpy.array(self.to_python(), dtype, ndmin=1)
        holder = numpy.empty((), object)
        holder[()] = self
        return holder

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """A data frame or a vector, for pyarrow, polars and DuckDB."""
        from ._arrow_export import lay_out

        return arrow_stream(lay_out(self._contents()))

    def __str__(self) -> str:
        """What R prints."""
        with self._home()._capturing() as printed:
            self._home()._apply(_PRINT, self)
        return b"".join(printed).decode(errors="replace").rstrip("\n")

    def __repr__(self) -> str:
        label = f"<rsub.{type(self).__name__} {', '.join(self.classes) or self.type}>"
        return label if not isinstance(self._source, bytes) and self._source[0].closed else f"{label}\n{self}"


class _Code(str):
    """A default in a signature, which is R code."""

    def __repr__(self) -> str:
        return str(self)


class RFunction(Object):
    """An R function. A keyword such as `na_rm` stands for `na.rm`."""

    __name__ = "py_function"

    def __init__(self, type: str, classes: tuple[str, ...], source: tuple[Runtime, Handle] | bytes) -> None:
        super().__init__(type, classes, source)
        self._spellings: dict[str, str] = {}

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._home()._decode(self._call(args, kwargs, "data"))

    def object(self, /, *args: Any, **kwargs: Any) -> Object:
        """Calls it, and leaves the result in R."""
        return self._home()._object(self._call(args, kwargs, "object"))

    def _call(self, args: tuple[Any, ...], kwargs: Mapping[str, Any], form: str) -> Node:
        named = {self._spelling(key): value for key, value in kwargs.items()}
        if len(named) < len(kwargs):
            raise TypeError("an argument was given twice, in R's spelling and in Python's")
        return self._home()._call(self, self.__name__, args, named, form)

    def _defaults(self) -> dict[str, str]:
        home = self._home()
        _, defaults, attributes = home._call(home._function(_DEFAULTS), "defaults", (self,), {}, "data")
        return dict(zip(texts_of(attributes, "names"), defaults, strict=True))

    def _spelling(self, key: str) -> str:
        """The argument of the function or of one of its S3 methods that a keyword means. Others stay as they are."""
        if "_" not in key:
            return key
        if key not in self._spellings:
            for names in self._argument_names():
                found = key if key in names else next((name for name in names if python_name(name) == key), None)
                if found:
                    return self._spellings.setdefault(key, found)
            return key[:-1] if key.endswith("_") and keyword.iskeyword(key[:-1]) else key
        return self._spellings[key]

    def _argument_names(self) -> Iterator[list[str]]:
        yield list(self._defaults())
        yield self._home()._texts(_METHOD_ARGUMENTS, self, self.__name__)
        yield list(_COMMON_ARGUMENTS)

    @property
    def __signature__(self) -> inspect.Signature:
        from inspect import Parameter, Signature

        parameters: dict[str, Parameter] = {}
        kind: Any = Parameter.POSITIONAL_OR_KEYWORD
        defaults, has_default = self._defaults(), False
        for name, default in defaults.items():
            if name == "...":
                parameters["args"], kind = Parameter("args", Parameter.VAR_POSITIONAL), Parameter.KEYWORD_ONLY
            elif python_name(name).isidentifier() and python_name(name) not in (*parameters, "args", "kwargs"):
                # R lets an argument with no default follow one that has a default, and Python does not.
                has_default |= bool(default)
                shown = _Code(default or "...") if has_default else Parameter.empty
                parameters[python_name(name)] = Parameter(python_name(name), kind, default=shown)
        rest = [Parameter("kwargs", Parameter.VAR_KEYWORD)] if "..." in defaults else []
        return Signature([*parameters.values(), *rest])
