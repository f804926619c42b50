"""The scores of chains and schemas (Chambers and Jurafsky 2009), for every candidate at once.

A growing schema is a row of verb numbers, padded with -1, and for each verb the number of the chain
that holds each of its three slots, or -1. The tests hold the same equations written out plainly.
"""

import numpy as np

from fabula.compiled import kernel, subroutine
from fabula.schemas.scores import Similarities
from fabula.schemas.table import Array


@kernel
def members(verbs: Array, chains: Array, number: int) -> Array:
    """The slots of one chain of a schema."""
    slots = np.empty(len(verbs), np.int64)
    size = 0
    for row in range(len(verbs)):
        for place in range(3):
            if chains[row, place] == number:
                slots[size] = 3 * verbs[row] + place
                size += 1
    return slots[:size]


@subroutine
def _count(chains: Array) -> int:
    count = 0
    for number in chains.flat:
        count = max(count, number + 1)
    return count


@kernel
def score(s: Similarities, chain: Array) -> Array:
    """`score(C, a)` for every type `a`, less the part that is the same for all types."""
    inside = np.zeros(len(s.attested), np.bool_)
    for c in chain:
        inside[c] = True
    scores = np.zeros(s.types, np.float32)
    for c in chain:
        for i in range(s.typed_starts[c], s.typed_starts[c + 1]):
            if inside[s.typed_other[i]]:
                scores[s.type[i]] += s.bonus[i] / 2  # each pair is met from both ends
    return scores


@subroutine
def chainsim(s: Similarities, chain: Array) -> Array:
    """For every slot `x`: the maximum over types `a` of `score(C, a) + sum of sim(c, x, a)`.

    As in the authors' program, `score(C, a)` has its type terms only. Without `chain_bonus` the
    chain's best score so far is subtracted, which leaves what `x` would add to it.
    """
    sims, strongest = _best_type(s, chain)
    own = np.float32(0) if s.chain_bonus else -strongest
    if s.chain_bonus and len(chain) > 1:
        own += np.float32(s.unseen * _seen_pairs(s, chain))
    for x in range(len(sims)):
        sims[x] = max(sims[x], strongest) + own
    for c in chain:
        for i in range(s.starts[c], s.starts[c + 1]):
            sims[s.other[i]] += s.untyped[i]
    return sims


@subroutine
def _seen_pairs(s: Similarities, chain: Array) -> int:
    ends = 0
    for c in chain:
        others = s.other[s.starts[c] : s.starts[c + 1]]
        for d in chain:
            for i in range(len(others)):
                ends += others[i] == d
    return ends // 2


@subroutine
def _best_type(s: Similarities, chain: Array) -> tuple[Array, np.float32]:
    """The most bonuses that one type gives the chain with each slot added, and without any.

    The typed pairs of the chain's slots are merged by type, so no type is tried in vain.
    """
    best, sums = np.zeros(len(s.attested), np.float32), np.zeros(len(s.attested), np.float32)
    strongest = np.float32(0)
    low, high, end = np.empty((3, len(chain)), np.int64)
    for k, c in enumerate(chain):
        high[k], end[k] = s.typed_starts[c], s.typed_starts[c + 1]
    while True:
        kind = s.types
        for k in range(len(chain)):
            if high[k] < end[k]:
                kind = min(kind, s.type[high[k]])
        if kind == s.types:
            return best, strongest
        for k in range(len(chain)):
            i = low[k] = high[k]
            while i < end[k] and s.type[i] == kind:
                sums[s.typed_other[i]] += s.bonus[i]
                i += 1
            high[k] = i
        within = np.float32(0)
        for c in chain:
            within += sums[c] / np.float32(2)
        strongest = max(strongest, within)
        for k in range(len(chain)):
            for i in range(low[k], high[k]):
                x = s.typed_other[i]
                best[x] = max(best[x], within + sums[x])
                sums[x] = 0


@kernel
def narsim(s: Similarities, verbs: Array, chains: Array) -> Array:
    """For every verb: the sum over its slots of `max(beta, the best chainsim in the schema)`.

    `beta` for each slot is taken off, so 0 means that the verb has no tie to the schema.
    """
    beta = np.float32(s.beta)
    best = np.full(len(s.attested), beta)
    for number in range(_count(chains)):
        chain = members(verbs, chains, number)
        if len(chain) == 1:  # most are, and then only the slot's own pairs can beat `beta`
            for i in range(s.starts[chain[0]], s.starts[chain[0] + 1]):
                best[s.other[i]] = max(best[s.other[i]], s.best_bonus[i] + s.untyped[i])
            continue
        sims = chainsim(s, chain)
        for x in range(len(best)):
            best[x] = max(best[x], sims[x])
    scores = np.zeros(len(best) // 3, np.float32)
    for verb in range(len(scores)):
        for x in range(3 * verb, 3 * verb + 3):
            scores[verb] += (best[x] - beta) * s.attested[x]
    return scores


@kernel
def add_verb(s: Similarities, verbs: Array, chains: Array, verb: int) -> None:
    """Give the verb's slots to chains, the best matches first and at most one to a chain.

    A slot that beats `beta` with no chain starts its own.
    """
    count = _count(chains)
    fit = np.zeros((count, 3), np.float32)
    for number in range(count):
        chain = members(verbs, chains, number)
        if len(chain) == 1:
            for i in range(s.starts[chain[0]], s.starts[chain[0] + 1]):
                if s.other[i] // 3 == verb:
                    fit[number, s.other[i] % 3] = s.best_bonus[i] + s.untyped[i]
        else:
            sims = chainsim(s, chain)
            for place in range(3):
                fit[number, place] = sims[3 * verb + place]
        for place in range(3):
            if not s.attested[3 * verb + place]:
                fit[number, place] = -np.inf
    row = 0
    while verbs[row] >= 0:
        row += 1
    verbs[row] = verb
    while True:
        best, chosen, given = np.float32(s.beta), -1, -1
        for number in range(count):
            for place in range(3):
                if fit[number, place] > best:
                    best, chosen, given = fit[number, place], number, place
        if chosen < 0:
            break
        chains[row, given] = chosen
        fit[chosen, :] = fit[:, given] = -np.inf
    for place in range(3):
        if s.attested[3 * verb + place] and chains[row, place] < 0:
            chains[row, place] = count
            count += 1
