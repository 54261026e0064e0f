"""A suite as plain data, which can cross to another process or into a report."""

from mathgate.files import Json
from mathgate.kinds import kind_named
from mathgate.kinds.base import AnySuite, Suite
from mathgate.specs.prompt import Example


def suite_data(suite: AnySuite) -> Json:
    settings = suite.spec.model_dump(exclude_defaults=True)
    if suite.spec.models:
        # A model's own setting overrides the suite's, even where it is the default.
        settings["models"] = [entry.model_dump(exclude_unset=True) for entry in suite.spec.models]
    return {
        "suite": suite.name,
        "kind": suite.spec.kind,
        "path": suite.path,
        "spec_sha256": suite.spec_sha256,
        "items_sha256": suite.items_sha256,
        "systems": suite.systems,
        "cases": suite.size,
        "within_limit": suite.within_limit,
        "seed": suite.spec.seed,
        "settings": settings,
        "untrusted": suite.untrusted,
        "examples": [example.model_dump() for example in suite.examples],
    }


def suite_from(data: Json) -> AnySuite:
    kind = kind_named(data["kind"])
    return Suite(
        data["suite"],
        data["path"],
        kind,
        kind.spec_model.model_validate(data["settings"]),
        data["systems"],
        data["untrusted"],
        data["spec_sha256"],
        data["items_sha256"],
        data["cases"],
        [Example(**example) for example in data.get("examples", ())],
        within_limit=data.get("within_limit", 0),
    )
