"""The templates in `policies/prompts`. In them, `quote` turns anyone's text into JSON data."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from ledgerly.errors import PolicyError
from ledgerly.policy_files import PolicyFiles, read_text

_PLAIN = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


class PromptFiles:
    def __init__(
        self, files: PolicyFiles, names: Iterable[str], template: Callable[[str], Template] = _PLAIN.from_string
    ) -> None:
        self._templates = {}
        for name in names:
            path = files.path(f"prompts/{name}.md")
            try:
                self._templates[name] = template(read_text(path))
            except TemplateError as error:
                raise PolicyError(f"{path}: {error}.") from None

    def render(self, name: str, **values: Any) -> str:
        try:
            return self._templates[name].render(quote=quote, **values).strip()
        except TemplateError as error:
            raise PolicyError(f"prompts/{name}.md: {error}.") from None


def quote(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
