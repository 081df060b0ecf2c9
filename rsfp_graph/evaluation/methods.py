"""The methods that an evaluation compares, and what each is compared with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from rsfp_graph.errors import InputError
from rsfp_graph.model.settings import MODELS, Settings

BASELINES = ("blast", "external2go", "length", "frequency")


@dataclass(frozen=True)
class Method:
    """A model with its settings, or one of the `BASELINES`, which have none."""

    name: str
    settings: Settings | None = None

    def __post_init__(self) -> None:
        if self.settings is None and self.name not in BASELINES:
            raise InputError(
                f"There is no method {self.name!r}. Choose from {', '.join(MODELS + BASELINES)}."
            )

    @classmethod
    def of(cls, model: Settings | str) -> Self:
        """From a model's settings, or from the name of a model or baseline."""
        if isinstance(model, Settings):
            return cls(f"{model.model}+embeddings" if model.embeddings else model.model, model)
        return cls(model, Settings(model=model) if model in MODELS else None)

    @classmethod
    def each_of(cls, given: "Sequence[Method | Settings | str]") -> "list[Method]":
        """Tables tell methods apart by name and space, so no two may share both."""
        methods = list(dict.fromkeys(each if isinstance(each, Method) else cls.of(each) for each in given))
        if not methods:
            raise InputError("There is no method to evaluate.")
        if len({method.label for method in methods}) < len(methods):
            raise InputError("Two methods have the same model and space. Name one: Method(name, settings).")
        return methods

    @property
    def space(self) -> str | None:
        return self.settings.space if self.settings else None

    @property
    def label(self) -> str:
        return label(self.name, self.space)


def label(name: str, space: str | None) -> str:
    return f"{name} ({space})" if space else name


def line_up(
    models: Sequence[str], spaces: Sequence[str], *, embeddings: str | None = None, **settings: object
) -> list[Method]:
    """The named methods in the order of `MODELS` and `BASELINES`, with the paper's two in every space.

    `settings` are fields of `Settings`. The default model runs once, in the first space, and a second time
    if given `embeddings`. It takes neither `optimiser` nor `grid`, which belong to the paper's training.
    """
    if embeddings and "default" not in models:
        raise InputError("Only the default model uses embeddings.")
    chosen = {name: Method.of(name) for name in models}
    papers_own = {"default": ("optimiser", "grid"), "paper": (), "whole_protein": ("optimiser",)}
    methods = []
    for name in (name for name in MODELS if name in chosen):
        fields = {field: value for field, value in settings.items() if field not in papers_own[name]}
        for space in spaces[:1] if name == "default" else dict.fromkeys(spaces):
            made = Settings(model=name, space=space, **fields)  # type: ignore[arg-type]
            if embeddings and name == "default":
                methods.append(Method.of(replace(made, embeddings=embeddings)))
            methods.append(Method.of(made))
    return methods + [chosen[name] for name in BASELINES if name in chosen]


def rivals(method: Method, methods: Sequence[Method]) -> list[Method]:
    """Whole-protein regression in the method's space and, for the default, the paper's model as well."""
    names = ["whole_protein", "paper"] if method.name.startswith("default") else ["whole_protein"]
    found = []
    for name in names:
        candidates = [
            other for other in methods if other.name == name and method.space in (None, other.space)
        ]
        found += candidates[:1]
    return [other for other in found if other != method]
