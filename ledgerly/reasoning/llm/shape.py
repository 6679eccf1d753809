"""The base of all that a model fills in. Shapes are flat and use plain types, so that any provider takes them."""

from pydantic import BaseModel, ConfigDict

from ledgerly.values import Json


def _all_required(schema: Json) -> None:
    """Make every field required, with no default, as strict structured output wants. Reading forgives a gap."""
    for field in schema["properties"].values():
        field.pop("default", None)
        field.pop("title", None)
    schema["required"] = list(schema["properties"])


class Shape(BaseModel):
    model_config = ConfigDict(json_schema_extra=_all_required, allow_inf_nan=False)
