"""The services that learning needs, in one object."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from ledgerly.billing.backend import Backend
from ledgerly.billing.policy import RefundPolicy
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.support.interpretation import Request
from ledgerly.support.learning.cases import Cases
from ledgerly.support.registry import Registry

Reread = Callable[[str, str, datetime], Request]
"""Makes a request from an intent, its words and their time. The first release stored only those."""


@dataclass(frozen=True)
class Learner:
    cases: Cases
    memory: LongTermMemory
    backend: Backend
    refund_policy: RefundPolicy
    registry: Registry
    reread: Reread
