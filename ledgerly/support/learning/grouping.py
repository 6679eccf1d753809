"""Puts like questions together. Customers word one question in many ways, but their answers are much alike."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ledgerly.language.embedder import Vectors, unit
from ledgerly.language.opposites import directions_in
from ledgerly.language.terms import terms
from ledgerly.memory.attributes import particulars
from ledgerly.support.learning.questions import Asked, Questions

ANSWERED_ALIKE, ASKED_ALIKE = 0.52, 0.45
"""The least mean cosine at which two groups merge: of questions and replies together, and of questions alone."""
REPLIES_ADD_AT_MOST = 0.3
"""The most that like replies add to two questions' cosine, so that a stock reply does not join unrelated ones."""
JOINS_A_DRAFT = 0.6
"""A question that nobody has answered counts towards a draft if it is this close to the draft's centre."""


def grouped(some: Sequence[Asked], questions: Questions) -> list[list[Asked]]:
    """The most asked come first. A group starts with its most typical member, which has a reply if any has."""
    if not some:
        return []
    asked, replies = questions.vectors(some)
    answered = [row for row, each in enumerate(some) if each.reply]
    alike = asked[answered] @ asked[answered].T
    alike = np.minimum((alike + replies[answered] @ replies[answered].T) / 2, alike + REPLIES_ADD_AT_MOST)
    alike[_about_different_names([some[row] for row in answered]) | _opposite([some[row] for row in answered])] = 0
    groups, rest = _clusters(answered, alike, ANSWERED_ALIKE), list[int]()
    centres = np.array([unit((asked[rows] + replies[rows]).sum(axis=0)) for rows in groups])
    for row in (row for row, each in enumerate(some) if not each.reply):
        closeness = centres @ asked[row] if groups else np.zeros(1)
        if closeness.max() >= JOINS_A_DRAFT:
            groups[int(closeness.argmax())].append(row)
        elif some[row].shows_a_gap:
            rest.append(row)
    groups += _clusters(rest, asked[rest] @ asked[rest].T * ~_opposite([some[row] for row in rest]), ASKED_ALIKE)
    members = ([some[row] for row in rows] for rows in groups)
    return sorted(members, key=lambda group: (times_asked(group), max(each.at for each in group)), reverse=True)


def times_asked(group: Sequence[Asked]) -> int:
    return len({(each.customer_id, each.ticket_id) for each in group})


def names_in(text: str) -> set[str]:
    """The stems of its proper names, such as Slack or CSV."""
    return set(terms(" ".join(name for name in particulars(text) if not name[0].isdigit())))


def _clusters(rows: list[int], alike: Vectors, least: float) -> list[list[int]]:
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import

    if len(rows) < 2:
        return [[row] for row in rows]
    apart = (1 - alike[np.triu_indices(len(rows), 1)]).clip(0)
    labels = fcluster(linkage(apart, "average"), 1 - least, "distance")
    members = (np.flatnonzero(labels == label) for label in np.unique(labels))
    typical_first = (
        each[np.argsort(-alike[np.ix_(each, each)].sum(axis=1).round(3), kind="stable")] for each in members
    )
    return [[rows[place] for place in places] for places in typical_first]


def _opposite(some: Sequence[Asked]) -> NDArray[np.bool_]:
    """For each pair, whether one asks how to do what the other wants undone."""
    directions = [directions_in(each.query) for each in some]
    found = np.zeros((len(some), len(some)), bool)
    for number, side in set().union(*directions):
        one, other = ([(number, way) in each for each in directions] for way in (side, not side))
        found |= np.outer(one, other)
    return found


def _about_different_names(some: Sequence[Asked]) -> NDArray[np.bool_]:
    """For each pair, whether they name different things. Embeddings hardly tell "…with Slack?" from "…with Teams?"."""
    words = [set(terms(f"{each.query} {each.reply}")) for each in some]
    subjects = [names_in(each.reply or "") & set(terms(each.query)) for each in some]
    lacking = {name: np.array([name not in held for held in words]) for name in set().union(*subjects)}
    one_way = np.zeros((len(some), len(some)), bool)
    for row, names in enumerate(subjects):
        one_way[row] = np.all([lacking[name] for name in names], axis=0) if names else False
    return one_way & one_way.T
