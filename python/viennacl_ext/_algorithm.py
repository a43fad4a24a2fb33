"""What the algorithms share: a context, keyword parameters, warnings and streams."""

import functools
import inspect
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NoReturn, TypeVar

from . import _core
from .errors import InputWarning

Documented = TypeVar("Documented", bound=Callable[..., object])
Pair = TypeVar("Pair")


@functools.cache
def default_context() -> _core.Context:
    """The context on the best device, which serves all that is not given another."""
    return _core.Context()


def context_or_default(given: object) -> _core.Context:
    if given is not None and not isinstance(given, _core.Context):
        raise TypeError(f"context must be a Context, such as Context(devices()[0]), not {given!r}")
    return default_context() if given is None else given


def group_or_none(given: object) -> _core.Group | None:
    if given is not None and not isinstance(given, _core.Group):
        raise TypeError(f"a group must be a Group, such as Group(devices()), not {given!r}")
    return given


def taking(parameters: type) -> Callable[[Documented], Documented]:
    """Adds the help of one of the tables in parameters.py to a docstring."""

    def extend(target: Documented) -> Documented:
        parts = (inspect.cleandoc(each.__doc__ or "") for each in (target, parameters))
        target.__doc__ = "\n\n".join(parts)
        return target

    return extend


def warn_of(sentences: Iterable[str], calls_below_user: int) -> None:
    for sentence in sentences:
        warnings.warn(sentence, InputWarning, stacklevel=calls_below_user + 2)


class Algorithm:
    """Holds programs and memory on a device, so keep it from call to call."""

    def __init__(
        self, context: _core.Context | None, given: Mapping[str, object], values: Mapping[str, Any]
    ) -> None:
        self._context = context_or_default(context)
        self._given = given
        self._values = values

    @property
    def context(self) -> _core.Context:
        """Where it runs."""
        return self._context

    @property
    def parameters(self) -> dict[str, Any]:
        """The value of each keyword parameter; None if it follows from the input."""
        return dict(self._values)

    def _workers(self, group: _core.Group | None) -> _core.Group:
        return group_or_none(group) or _core.Group([self._context.device])

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in self._given.items() if value is not None)
        return f"<{type(self).__name__}({', '.join(given)}) on {self._context.device.name}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            f"a {type(self).__name__} holds a device's memory and cannot be copied or pickled: "
            "make it in the process that uses it"
        )


def streamed(
    stream: _core.DepthStream | _core.FlowStream,
    pairs: Iterable[Pair],
    submit: Callable[[Pair], None],
) -> Iterator[dict[str, Any]]:
    """The fields of each pair's result, in order. A pair's fault is raised in its turn."""
    source = iter(pairs)
    pending = 0
    fault: Exception | None = None
    while True:
        if stream.full():
            pending -= 1
            yield stream.receive()
        try:
            submit(next(source))
        except StopIteration:
            break
        except Exception as raised:  # noqa: BLE001 - raised below
            fault = raised
            break
        pending += 1
    for _ in range(pending):
        yield stream.receive()
    if fault is not None:
        raise fault
