"""R values that stay in R."""

from __future__ import annotations

import functools
import keyword
import operator
import os
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ._decode import has_known_class, without_class
from ._encode import Encoding, Reference
from ._errors import RError
from ._nodes import ATOMIC, NoCounterpart, Node, python_name, texts_of
from ._pictures import drawing
from ._session import Session
from .lib._native import Handle, arrow_stream

if TYPE_CHECKING:
    import inspect

_NAMES = """function(x) as.character(
    if (typeof(x) == "S4" && !is.environment(x)) setdiff(names(attributes(x)), "class")
    else if (is.environment(x)) ls(x) else names(x))"""
_ELEMENT = """function(x, key) if (typeof(x) == "S4" && !is.environment(x)) methods::slot(x, key) else x[[key]]"""
# A class may store its numbers in any form, as periods and big integers do.
_IS_STORED_AS_IT_READS = """function(x) tryCatch(
    identical(as.vector(as.double(x)), as.double(unclass(x))), error = function(e) FALSE)"""
_VARIABLES = "function(x) ls(x, all.names = TRUE)"
_MEMBER = """function(x, name) eval(call("$", quote(x), name))"""
_SET_MEMBER = """function(x, name, value) { eval(call("<-", call("$", quote(x), name), quote(value))); NULL }"""
_PRINT = """function(x) { if (isS4(x)) methods::show(x) else print(x); NULL }"""
_PLOTS = frozenset({"ggplot", "trellis", "recordedplot"})
_DEFAULTS = """function(f) vapply(as.list(formals(args(f) %||% function(...) NULL)), deparse1, "")"""
_METHOD_ARGUMENTS = """function(f, name) {
    homes <- c(environment(f), baseenv(), lapply(loadedNamespaces(), asNamespace))
    methods <- lapply(homes, function(home) mget(names(home)[startsWith(names(home), paste0(name, "."))], home))
    as.character(unlist(lapply(Filter(is.function, unlist(methods, FALSE)), function(m) names(formals(m)))))
}"""
# These often reach another function through `...`, where a wrong spelling would be ignored.
_COMMON_ARGUMENTS = ("na.rm", "na.action", "na.last", "length.out", "row.names", "check.names", "conf.level")


class Object(Reference):
    """An R value with no counterpart in Python, such as a fitted model. It indexes, prints and pickles.

    It belongs to the runtime that made it, and any other that it is given to gets a copy.
    """

    type: str
    """What `typeof` says."""

    def __init__(self, type: str, classes: tuple[str, ...], source: tuple[Session, Handle] | bytes) -> None:
        self.type, self.classes, self._source = type, classes, source
        self._copies: weakref.WeakKeyDictionary[Session, Node] | None = None

    def _serialized(self) -> bytes:
        if isinstance(self._source, bytes):
            return self._source
        return bytes(self._home().apply("function(x) serialize(x, NULL)", self))

    def _detached(self) -> Object:
        """A copy that needs no runtime to be open."""
        return type(self)(self.type, self.classes, self._serialized())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.type, self.classes, self._serialized())

    def _home(self) -> Session:
        return _spare_session() if isinstance(self._source, bytes) else self._source[0]

    def _node(self, session: Session) -> Node:
        if not isinstance(self._source, bytes):
            home, handle = self._source
            return ("object", handle, {}) if home is session else self._detached()._node(session)
        if self._copies is None:
            self._copies = weakref.WeakKeyDictionary()
        if session not in self._copies:
            call: Node = ("call", [("symbol", "unserialize", {}), ("symbol", "bytes", {})], {})
            self._copies[session] = session.run(call, {"bytes": ("raw", self._source, {})}, "object")
        return self._copies[session]

    def keys(self) -> list[str]:
        """The names of its elements, variables or slots."""
        return self._home().texts(_NAMES, self)

    def __contains__(self, name: object) -> bool:
        return name in self.keys()

    def __len__(self) -> int:
        return int(self._home().ask("function(x) length(x)", self)[1][0])

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, key: str | int) -> Any:
        """An element by its name, or by its position from 0."""
        if isinstance(key, str):
            if key not in self:
                raise KeyError(key)
            return self._home().apply(_ELEMENT, self, key)
        return self._home().apply(_ELEMENT, self, range(len(self))[operator.index(key)] + 1)

    def __iter__(self) -> Iterator[Any]:
        """Its elements, or an environment's or S4 object's names."""
        return iter(self.keys()) if self.type in ("environment", "S4") else (self[i] for i in range(len(self)))

    def attribute(self, name: str) -> Any:
        """One of its attributes, or `None`."""
        return self._home().apply("function(x, name) attr(x, name, exact = TRUE)", self, name)

    def to_python(self) -> Any:
        """Its data whatever its class: a dict for a model, an array for a table."""
        home = self._home()
        if (matrix := home.sparse(self)) is not None:
            return matrix
        value = home.decode(without_class(home.run(self._node(home), None, "contents")))
        if isinstance(value, Object):
            raise TypeError(f"this {self.type} has no counterpart in Python")
        return value

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        from ._arrays import decode_plain

        home = self._home()
        if (matrix := home.sparse(self)) is not None:
            return numpy.asarray(matrix.toarray(), dtype)
        if self.type not in ATOMIC:
            holder = numpy.empty((), object)
            holder[()] = self
            return holder
        try:
            return decode_plain(_contents(home, self._node(home)), dtype)
        except NoCounterpart:
            raise TypeError(f"this {self.classes[0]} has no counterpart in NumPy") from None

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """A data frame or a vector, for pyarrow, polars and DuckDB."""
        from ._arrow_export import lay_out

        home = self._home()
        return arrow_stream(lay_out(self._node(home), functools.partial(_contents, home)))

    def __str__(self) -> str:
        """What R prints."""
        with self._home().capturing() as printed:
            self._home().apply(_PRINT, self)
        return b"".join(printed).decode(errors="replace").rstrip("\n")

    def _repr_png_(self) -> bytes | None:
        """How Jupyter shows a plot."""
        if _PLOTS.isdisjoint(self.classes):
            return None
        with drawing(self._home(), "png", 7, 5, 96) as picture:
            self._home().apply(_PRINT, self)
        return picture._repr_png_()

    def __repr__(self) -> str:
        label = f"<rsub.{type(self).__name__} {', '.join(self.classes) or self.type}>"
        is_gone = not isinstance(self._source, bytes) and self._source[0].closed
        # Printing a plot would draw it.
        return label if is_gone or not _PLOTS.isdisjoint(self.classes) else f"{label}\n{self}"


def _contents(session: Session, node: Node) -> Node:
    """The data of a value that stayed in R, provided that they mean what they seem to."""
    if node[0] != "object":
        return node
    contents = session.run(node, None, "contents")
    is_plain = contents[0] in ("character", "list") or "class" not in contents[2] or has_known_class(contents)
    if contents[0] == "object" or not (is_plain or session.holds(_IS_STORED_AS_IT_READS, session.object(node))):
        raise NoCounterpart
    return contents


class Environment(Object):
    """An environment, or an object of R6 or a reference class. `model.add_rows(x)` is R's `model$add_rows(x)`.

    A member that has the name of one of `Object`'s, such as `type` or `keys`, is reached by indexing.
    """

    def __init__(self, type: str, classes: tuple[str, ...], source: tuple[Session, Handle] | bytes) -> None:
        vars(self).update(type=type, classes=classes, _source=source, _copies=None)

    def _home(self) -> Session:
        # From here on it may change, so a copy that was unpickled must be the one that is passed on.
        if isinstance(self._source, bytes):
            self._source = (_spare_session(), self._node(_spare_session())[1])
        return self._source[0]

    def _spelling(self, name: str) -> str | None:
        names = self._home().texts(_VARIABLES, self)
        return name if name in names else next((own for own in names if python_name(own) == name), None)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, map(python_name, self.keys()))]

    def __getattr__(self, name: str) -> Any:
        absent = AttributeError(f"the R object has no member {name!r}", name=name, obj=self)
        if name.startswith("_"):
            raise absent
        if found := self._spelling(name):
            return self._home().apply(_MEMBER, self, found)
        if self.type != "S4":
            raise absent
        # A reference class puts a method in its object only when asked for it.
        try:
            return self._home().apply(_MEMBER, self, name)
        except RError as error:
            raise absent from error

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            super().__setattr__(name, value)
        elif name in vars(self) or hasattr(type(self), name):
            raise AttributeError(f"{name!r} is Python's own attribute of this object: assign to [{name!r}]")
        else:
            self[self._spelling(name) or name] = value

    def __setitem__(self, name: str, value: Any) -> None:
        self._home().ask(_SET_MEMBER, self, name, value)


class _Code(str):
    """A default in a signature, which is R code."""

    def __repr__(self) -> str:
        return str(self)


class RFunction(Object):
    """An R function. A keyword such as `na_rm` stands for `na.rm`."""

    __name__ = "py_function"

    def __init__(self, type: str, classes: tuple[str, ...], source: tuple[Session, Handle] | bytes) -> None:
        super().__init__(type, classes, source)
        self._spellings: dict[str, str] = {}

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._value(args, kwargs)

    def object(self, /, *args: Any, **kwargs: Any) -> Object:
        """Calls it, and leaves the result in R."""
        value: Object = self._home().object(self._call(args, kwargs, "object", Encoding(self._home())))
        return value

    def _value(
        self, args: tuple[Any, ...], kwargs: Mapping[str, Any], finish: Callable[[Object], Object] | None = None
    ) -> Any:
        encode = Encoding(self._home())
        return self._home().decode(self._call(args, kwargs, "data", encode), encode.indexes, finish)

    def _call(self, args: tuple[Any, ...], kwargs: Mapping[str, Any], form: str, encode: Encoding) -> Node:
        named = {self._spelling(key): value for key, value in kwargs.items()}
        if len(named) < len(kwargs):
            raise TypeError("an argument was given twice, in R's spelling and in Python's")
        return self._home().call(self._node(self._home()), self.__name__, args, named, form, encode)

    def _defaults(self) -> dict[str, str]:
        _, defaults, attributes = self._home().ask(_DEFAULTS, self)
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
        yield self._home().texts(_METHOD_ARGUMENTS, self, self.__name__)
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


def wrap(session: Session, handle: Handle) -> Object:
    is_function = handle.type_name in ("closure", "builtin", "special")
    kind = RFunction if is_function else Environment if handle.is_environment else Object
    return kind(handle.type_name, tuple(handle.classes), (session, handle))


@functools.cache
def _spare_session() -> Session:
    """Where an object that was unpickled is indexed and printed."""
    return Session(wrap)


os.register_at_fork(after_in_child=_spare_session.cache_clear)
