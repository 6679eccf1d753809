"""The shape of `policies/memory.yaml`, where each number is explained."""

import re
from typing import Literal

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from ledgerly.language.phrases import Phrases
from ledgerly.memory.attributes import Attribute
from ledgerly.memory.model import Kind, Share, Source
from ledgerly.memory.profile import FieldKey, ProfileField
from ledgerly.values import Frozen, Text


class Topic(Frozen):
    pattern: re.Pattern[str]
    importance: Share


class Writing(Frozen):
    importance: dict[Kind, Share]
    profile_importance: Share
    topics: dict[str, Topic]
    guess_confidence: Share
    temporary_days: PositiveFloat
    retraction_days: PositiveFloat
    related_similarity: Share
    related_most: PositiveInt
    decided_on: list[Text]
    past_events: list[Text]
    verbs_of_means: list[Text]
    one_of_several: Phrases
    dated_things: Phrases
    vague_names: list[Text]
    filler: Phrases


class RelevanceWeights(Frozen):
    vector: NonNegativeFloat
    keywords: NonNegativeFloat
    identifier: NonNegativeFloat
    neighbours: NonNegativeFloat
    ticket: NonNegativeFloat
    theme: NonNegativeFloat
    speaker: NonNegativeFloat
    date: NonNegativeFloat
    substance: NonNegativeFloat

    @model_validator(mode="before")
    @classmethod
    def _ignore_the_old_weight(cls, values: object) -> object:
        """Ignore the weight `links`, which an operator's copy of the first release's file has."""
        return {name: v for name, v in values.items() if name != "links"} if isinstance(values, dict) else values


class Sway(Frozen):
    recency: Share
    importance: Share
    trust: Share
    conflict: Share
    helped: Share


class Recall(Frozen):
    parts: RelevanceWeights
    neighbour_credit: dict[int, Share]
    answer_credit: Share
    bare_question: Share
    word_credit: dict[int, Share]
    bare_words: Share
    hubness: Share
    full_coverage: Share
    full_substance: PositiveInt
    sway: Sway
    trust: dict[Source, Share]
    recency_half_life_days: PositiveFloat
    min_similarity: Share
    min_similarity_shared: Share
    min_coverage: Share
    chance_margin: Share
    sure_enough_to_quote: Share
    rival_share: Share
    ticket_share: Share
    ticket_sureness: Share
    duplicate_similarity: Share
    outdated_similarity: Share
    token_budget: PositiveInt
    embedder_reads: Literal["latin", "any"]

    @model_validator(mode="before")
    @classmethod
    def _read_the_old_name(cls, values: object) -> object:
        """A copy of the file from the first release calls hubness `blandness`."""
        if isinstance(values, dict) and "blandness" in values:
            values = dict(values)
            values["hubness"] = values.pop("blandness")
        return values


class Forgetting(Frozen):
    half_life_days: dict[Kind, PositiveFloat]
    growth_when_helpful: PositiveFloat
    longest_half_life_days: PositiveFloat
    fade_below: Share
    lasting_importance: Share
    guess_half_life_days: PositiveFloat
    drop_guess_below: Share
    retention_days: PositiveFloat
    thread_days: PositiveFloat


class Consolidation(Frozen):
    repeats: PositiveInt
    repeat_similarity: Share
    insight_customers: PositiveInt
    insight_lift: PositiveFloat
    insight_significance: Share


class Learning(Frozen):
    cases: PositiveInt
    pattern_customers: PositiveInt
    pattern_precision: Share
    pattern_significance: Share
    runbook_successes: PositiveInt
    runbook_success_rate: Share
    runbook_failures: PositiveInt
    runbook_window: PositiveInt
    answer_failures: PositiveInt
    answer_window: PositiveInt


class Working(Frozen):
    pinned_tokens: PositiveInt
    summary_tokens: PositiveInt
    recent_tokens: PositiveInt
    tool_tokens: PositiveInt


class Graph(Frozen):
    hubs: list[str]
    columns: list[list[str]]


class MemoryPolicy(Frozen):
    writing: Writing
    recall: Recall
    forgetting: Forgetting
    consolidation: Consolidation
    learning: Learning
    working: Working
    graph: Graph
    profile: dict[FieldKey, ProfileField]
    attributes: dict[Text, Attribute]
