"""The shapes of `policies/facts.yaml` and `policies/personal.yaml`, where each entry is explained."""

from pydantic import Field

from ledgerly.language.phrases import Phrases
from ledgerly.memory.model import Share
from ledgerly.values import Frozen


class Slot(Frozen):
    needs: Phrases = Field(default_factory=list)
    evidence: list[Phrases] = Field(default_factory=list)
    hints: Phrases = Field(default_factory=list)
    not_about: Phrases = Field(default_factory=list)
    find: Phrases = Field(default_factory=list)
    else_find: Phrases = Field(default_factory=list)
    choices: dict[str, Phrases] = Field(default_factory=dict)
    cues: Phrases = Field(default_factory=list)
    outright: Phrases = Field(default_factory=list)
    not_after: Phrases = Field(default_factory=list)
    not_before: Phrases = Field(default_factory=list)
    value_needs: list[Phrases] = Field(default_factory=list)
    message_needs: Phrases = Field(default_factory=list)
    reads_message: bool = False


class FactRules(Frozen):
    certain: Share
    sure: Share
    sure_of_open: Share
    with_value: Share
    with_cue: Share
    worth_a_look: Share = 0
    """Unused. Copies of the file from the first release have it."""
    words: dict[str, Phrases]
    third_party: Phrases
    of_another: Phrases
    quoted: Phrases
    complaint: Phrases
    one_occasion: Phrases
    given_up_before: Phrases
    given_up_after: Phrases
    profile: dict[str, Slot]
    open_facts: Phrases
    changes: Phrases
    in_the_present: Phrases
    about_us: Phrases
    lasting: Phrases
    passing: Phrases
    arrangements: Phrases


class Statement(Frozen):
    says: Phrases
    attribute: str = "{what}"
    needs: Phrases = Field(default_factory=list)
    rather: tuple[str, str] | None = None
    has_rivals: bool = False


class PersonalRules(Frozen):
    left_out_of_the_profile: list[str]
    sure: Share
    words: dict[str, Phrases]
    statements: dict[str, Statement]
    continues: Phrases
    passing: Phrases
    second_thoughts: Phrases
    given_up: Phrases
