"""Which argument of a predicate is its agent and which its patient.

PropBank numbers the arguments of each frame in its own way. As a rule the agent is the lowest
number present and the patient the next that is a character; the table has the exceptions.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Roles(NamedTuple):
    agent: tuple[str, ...]  # in order of preference
    patient: tuple[str, ...]


_USUAL = Roles(("ARG0",), ("ARG1", "ARG2", "ARG3", "ARG4"))
_EXCEPTIONS = {
    # The hearer, the receiver or the one robbed counts for more than the words or the thing.
    Roles(("ARG0",), ("ARG2", "ARG1", "ARG3")): """
        say.01 tell.01 ask.01 ask.02 ask.03 reply.01 respond.01 cry.01 yell.01 whisper.01 report.01
        repeat.01 relate.02 speak.01 talk.01 write.01 teach.01 show.01 promise.01 threaten.01
        demand.01 give.01 hand.01 lend.01 feed.01 sell.01 pay.01 grant.01 award.01 steal.01 buy.01
        """,
    Roles(("ARG0",), ("ARG3", "ARG1")): "offer.01",
    # ARG1 is the one who moves, stays or changes, unless somebody makes them.
    Roles(("ARG0", "ARG1"), ("ARG1", "ARG2", "ARG4")): """
        come.01 come.03 go.01 go.06 arrive.01 return.01 fall.01 rise.01 arise.01 appear.01 vanish.01
        disappear.01 stay.01 remain.01 sit.01 sit.02 stand.01 lie.01 float.01 roll.01 rush.01
        hurry.01 hasten.01 tumble.01 approach.01 become.01 be.01 be.02 grow.02 turn.01 turn.02
        awake.01 awaken.01 rest.01 move.01 get.03 get.05 marry.01 wed.01
        """,
}
_TABLE = {frame: roles for roles, frames in _EXCEPTIONS.items() for frame in frames.split()}

# Either party could be the subject. A verb stands for its frames where a text has none.
_SYMMETRIC = """
    marry.01 wed.01 fight.01 battle.01 clash.01 compete.01 vie.01 wrestle.01 struggle.01 race.01
    race.02 play.01 meet.03 embrace.01 embrace.02 exchange.01 trade.01 quarrel.01 talk.01 part.01
    """
_SYMMETRIC_NAMES = {name for frame in _SYMMETRIC.split() for name in (frame, frame[:-3])}


def roles_of(frame: str) -> Roles:
    return _TABLE.get(frame, _USUAL)


def is_symmetric(names: Iterable[str]) -> bool:
    """Whether any of these frames or verbs makes no difference between agent and patient."""
    return not _SYMMETRIC_NAMES.isdisjoint(names)
