"""The default method: each session wants one goal, and clicks that goal's results more often.

Text and co-clicks propose the goals. Belief propagation between sessions and results then moves results to
the goal whose searchers click them, which also empties goals that were two halves of one.
"""

from collections.abc import Sequence
from itertools import repeat

import numpy as np
from scipy.sparse import csr_array

from intently.behaviour.feedback import FeedbackSession, votes
from intently.goals.similarity import Similarity, compare, group_around, link
from intently.records.models import LearnedGoal
from intently.text.arrays import Floats, Ints, membership, softmax, unit
from intently.text.describe import TERM, Description, vectors_of
from intently.text.result_set import ResultSet

CLICK_IF_WANTED, CLICK_OTHERWISE = 0.5, 0.03
CLICK_ODDS = CLICK_IF_WANTED / CLICK_OTHERWISE
SKIP_ODDS = (1 - CLICK_IF_WANTED) / (1 - CLICK_OTHERWISE)
DULL_SHARE = 0.2  # results that fit a goal and still attract no one: skips alone cannot exile them
TEXT_WEIGHT = 12.0
SEED_MARGIN = 0.15  # seeds are finer than text's own groups, so that clicks can split those
CLICKS_TO_TELL_APART = 6.0
ENOUGH_EVIDENCE = 3.0
ROUNDS = 12
MOST_SEEDS, MOST_GOALS, GOAL_TERMS = 30, 15, 40


class _Feedback:
    """Every click and skip, as an edge from a session to a result."""

    def __init__(self, sessions: Sequence[FeedbackSession], ids: Sequence[str]) -> None:
        row = {result: n for n, result in enumerate(ids)}
        edges = [
            (n, row[result], result in session.clicks)
            for n, session in enumerate(sessions)
            for result in session.examined()
            if result in row
        ]
        self.session, self.result, self.clicked = np.array(edges, np.int64).reshape(-1, 3).T
        self.votes = np.array(votes(sessions))
        self.odds = np.where(self.clicked, CLICK_ODDS, SKIP_ODDS)[:, None]
        edge = np.arange(len(edges))
        self.by_session = csr_array(
            (np.ones(len(edge)), (self.session, edge)), shape=(len(sessions), len(edge))
        )
        self.by_result = csr_array(
            (self.votes[self.session], (self.result, edge)), shape=(len(ids), len(edge))
        )
        self.clicks: Floats = self.by_result @ self.clicked

    def apartness(self) -> Floats:
        """Near 1 for two results that are often clicked, but in different company."""
        clicks = np.zeros((len(self.votes), len(self.clicks)))
        clicks[self.session, self.result] = self.clicked
        company = unit((clicks.T * self.votes) @ clicks)
        sure = self.clicks**2 / (self.clicks**2 + CLICKS_TO_TELL_APART**2)
        return np.asarray(np.outer(sure, sure) * (1 - company @ company.T))

    def most_clicked(self, groups: Ints, count: int) -> Floats:
        """A membership matrix for the groups with the most clicks."""
        clicks = np.bincount(groups, self.clicks)
        best = np.argsort(-clicks, kind="stable")[: min(count, (clicks > 0).sum())]
        return membership(groups, len(clicks))[:, best]


def learn_goals(
    results: ResultSet, ids: Sequence[str], sessions: Sequence[FeedbackSession]
) -> list[LearnedGoal]:
    similarity, feedback = compare(results), _Feedback(sessions, ids)
    if not feedback.clicked.any():
        return []
    # One click cannot tell "another goal" from "already satisfied", so it moves no result.
    several = [session for session in sessions if len(set(session.clicks)) > 1]
    known = np.full(len(ids), -1)
    if several:
        known = _settle(similarity, feedback, _Feedback(several, ids))
    members = feedback.most_clicked(group_around(similarity, known), MOST_GOALS)
    demand = _demand(feedback, members)
    # Results that no one clicked stay free, to be placed by the text of each later list.
    pinned = members * (feedback.clicks > 0)[:, None]
    vectors = unit(members.T @ vectors_of(results.descriptions))
    goals = []
    for n in np.argsort(-demand, kind="stable"):
        counts = np.bincount(
            results.columns, members[results.rows, n] * results.terms["count"] ** 0.5
        )
        heaviest = np.argsort(-counts, kind="stable")[: min(GOAL_TERMS, (counts > 0).sum())]
        goals.append(
            LearnedGoal(
                demand=round(float(demand[n]), 3),
                members=[ids[row] for row in np.flatnonzero(pinned[:, n]).tolist()],
                terms=results.vocabulary[heaviest].tolist(),
                weights=counts[heaviest].round(2).tolist(),
                vector=vectors[n].astype("<f2").tobytes(),
            )
        )
    return goals


def _settle(similarity: Similarity, everything: _Feedback, feedback: _Feedback) -> Ints:
    """Each result's goal where the clicks are sure of it, and otherwise -1."""
    text = similarity.smoothed()
    seeds = link(text * (1 - feedback.apartness()), similarity.cut + SEED_MARGIN)
    members = everything.most_clicked(seeds, MOST_SEEDS)
    np.fill_diagonal(text, 0)
    goals = members.shape[1]
    popularity = np.ones(goals + 1)  # the last is for sessions that want none of them
    beliefs = 0.8 * members[feedback.result] + 0.01
    for _ in range(ROUNDS):
        to_sessions = np.log1p(beliefs * (feedback.odds - 1))
        wants = np.pad(feedback.by_session @ to_sessions, ((0, 0), (0, 1))) + np.log(popularity)
        popularity = feedback.votes @ softmax(wants) + 0.3
        # A message leaves out what its receiver said, or every click would confirm itself.
        otherwise = wants[feedback.session]
        otherwise[:, :goals] -= to_sessions
        to_results = np.log1p(softmax(otherwise)[:, :goals] * (feedback.odds - 1))
        evidence = feedback.by_result @ to_results
        closeness = (text @ members + 0.4 * similarity.cut) / (members.sum(axis=0) - members + 0.5)
        prior = TEXT_WEIGHT * (closeness - similarity.cut)
        own = to_results * feedback.votes[feedback.session, None]
        fresh = _posterior(prior[feedback.result], evidence[feedback.result] - own)[0]
        beliefs = (beliefs + fresh) / 2
        attractive, dull = _posterior(prior, evidence)
        members = attractive + dull
    sureness = attractive.max(axis=1) * -np.expm1(-evidence.max(axis=1).clip(0) / ENOUGH_EVIDENCE)
    return np.where(sureness > 0.5, attractive.argmax(axis=1), -1)


def _posterior(prior: Floats, evidence: Floats) -> tuple[Floats, Floats]:
    """The chance of being an attractive member of each goal, and of being a dull one."""
    attractive, dull = prior + evidence + np.log(1 - DULL_SHARE), prior + np.log(DULL_SHARE)
    chances = softmax(np.hstack([attractive, dull, np.zeros((len(prior), 1))]))
    goals = prior.shape[1]
    return chances[:, :goals], chances[:, goals:-1]


def _demand(feedback: _Feedback, members: Floats) -> Floats:
    """How many people wanted each goal. A stray click on the way to another goal counts little."""
    in_goal = members[feedback.result] * (feedback.clicks[feedback.result, None] > 0)
    touched = feedback.by_session @ (in_goal * feedback.clicked[:, None]) > 0
    fit = np.where(touched, feedback.by_session @ (in_goal * np.log(feedback.odds)), -1e9)
    fit = np.pad(fit, ((0, 0), (0, 1)))  # the last is for sessions that found nothing they wanted
    counted, demand = feedback.votes * touched.any(axis=1), np.ones(fit.shape[1])
    for _ in range(5):
        demand = counted @ softmax(fit + np.log(demand + 0.01))
    return demand[:-1]


def assign(
    query: str,
    ids: Sequence[str],
    descriptions: Sequence[Description],
    goals: Sequence[LearnedGoal],
) -> tuple[ResultSet, Ints]:
    """Group a list. Each learned goal joins in as a first row, and draws in results like it."""
    goal_of = {member: n for n, goal in enumerate(goals) for member in goal.members}
    known = np.array([*range(len(goals)), *map(goal_of.get, ids, repeat(-1))])
    results = ResultSet(query, [*map(_as_description, goals), *descriptions])
    return results, group_around(compare(results), known)


def _as_description(goal: LearnedGoal) -> Description:
    terms = np.zeros(len(goal.terms), TERM)
    terms["id"], terms["count"] = goal.terms, np.square(goal.weights)
    vector = np.frombuffer(goal.vector, "<f2").astype(np.float32)
    return Description("", terms.tobytes(), vector.tobytes(), 0.0, False)
