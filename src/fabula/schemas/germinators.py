"""The three ways to grow schemas. Verbs are numbered by falling frequency."""

from collections.abc import Callable

import numpy as np

from fabula.schemas.chains import add_verb, narsim
from fabula.schemas.scores import Similarities
from fabula.schemas.settings import Germinator, Settings
from fabula.schemas.table import Array

# With smoothing, counter-training averages over at least so many schemas, the missing ones at 0.
# Among a few that all tell one story, no verb would beat its own mean.
MIN_RIVALS = 20


class Seedbed:
    """Schemas as they grow, laid out as `chains.py` describes."""

    def __init__(self, similarities: Similarities, settings: Settings) -> None:
        self.similarities = similarities
        self.vocabulary = len(similarities.attested) // 3
        room = min(settings.schemas, self.vocabulary)
        self.verbs = np.full((room, settings.events), -1, np.int64)
        self.chains = np.full((room, settings.events, 3), -1, np.int64)

    def __len__(self) -> int:
        return len(self.verbs)

    def add(self, schema: int, verb: int) -> None:
        add_verb(self.similarities, self.verbs[schema], self.chains[schema], verb)

    def narsim(self, schema: int) -> Array:
        return narsim(self.similarities, self.verbs[schema], self.chains[schema])

    def sow(self) -> None:
        """Start each schema with one of the most frequent verbs."""
        for schema in range(len(self)):
            self.add(schema, schema)


def linear(bed: Seedbed, settings: Settings) -> None:
    """Each verb in turn joins the open schema that suits it best, or starts a new one."""
    scores = np.zeros((len(bed), bed.vocabulary), np.float32)
    started = 0
    for verb in range(bed.vocabulary):
        schema = int(scores[:, verb].argmax())
        if scores[schema, verb] <= 0:
            if started == len(bed):
                continue
            schema, started = started, started + 1
        bed.add(schema, verb)
        scores[schema] = 0 if bed.verbs[schema, -1] >= 0 else bed.narsim(schema)


def counter_training(bed: Seedbed, settings: Settings) -> None:
    """Each round, a schema takes the verb that suits it most beyond how it suits the others."""
    bed.sow()
    growing = np.arange(len(bed))
    for size in range(1, settings.events):
        if not len(growing):
            break
        scores = np.stack([bed.narsim(schema) for schema in growing.tolist()])
        rivals = max(len(growing), MIN_RIVALS if settings.smoothing else 1)
        scores -= (scores.sum(axis=0, dtype=np.float64) / rivals).astype(np.float32)
        np.put_along_axis(scores, bed.verbs[growing, :size], 0, axis=1)
        suited = scores.max(axis=1) > 0
        growing, best = growing[suited], scores.argmax(axis=1)[suited]
        for schema, verb in zip(growing, best, strict=True):
            bed.add(schema, verb)


def random_walk(bed: Seedbed, settings: Settings) -> None:
    """Draw each next verb with weight `2 ** narsim`, from those with some tie to the schema."""
    bed.sow()
    random = np.random.default_rng(settings.seed)
    alone = settings.beta * bed.similarities.attested.reshape(-1, 3).sum(axis=1)
    for schema in range(len(bed)):
        for size in range(1, settings.events):
            scores = bed.narsim(schema)
            scores[bed.verbs[schema, :size]] = 0
            tied = np.flatnonzero(scores > 0)
            if not len(tied):
                break
            exponents = scores[tied] + alone[tied]
            bounds = np.exp2(exponents - exponents.max()).cumsum()
            bed.add(schema, tied[bounds.searchsorted(random.random() * bounds[-1])])


GERMINATORS: dict[Germinator, Callable[[Seedbed, Settings], None]] = {
    "counter-training": counter_training,
    "linear": linear,
    "random-walk": random_walk,
}


def germinate(similarities: Similarities, settings: Settings) -> Seedbed:
    """Grow schemas with the germinator that the settings name."""
    bed = Seedbed(similarities, settings)
    GERMINATORS[settings.germinator](bed, settings)
    return bed
