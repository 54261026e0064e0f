"""A suite as plain data, which can cross to another process or into a report."""

from mathgate.files import Json
from mathgate.kinds import kind_named
from mathgate.kinds.base import AnySuite, Suite


def suite_data(suite: AnySuite) -> Json:
    return {
        "suite": suite.name,
        "kind": suite.spec.kind,
        "path": suite.path,
        "spec_sha256": suite.spec_sha256,
        "items_sha256": suite.items_sha256,
        "systems": suite.systems,
        "cases": suite.size,
        "seed": suite.spec.seed,
        "settings": suite.spec.model_dump(exclude_defaults=True),
        "untrusted": suite.untrusted,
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
    )
