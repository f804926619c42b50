"""Propp's vocabulary: the functions in his order, and the dramatis personae."""

NAMES = {
    "alpha": "initial situation",
    "beta": "absence",
    "gamma": "interdiction",
    "delta": "violation",
    "epsilon": "reconnaissance",
    "zeta": "delivery",
    "eta": "trickery",
    "theta": "complicity",
    "lambda": "preliminary misfortune",
    "A": "villainy",
    "a": "lack",
    "B": "call for help",
    "C": "decision to act",
    "up": "departure",
    "D": "donor's test",
    "E": "hero's response",
    "F": "gift obtained",
    "G": "transfer",
    "H": "struggle",
    "J": "branding",
    "I": "victory",
    "K": "misfortune undone",
    "down": "return",
    "Pr": "pursuit",
    "Rs": "rescue",
    "o": "unrecognised arrival",
    "L": "false claim",
    "M": "hard task",
    "N": "solution",
    "Q": "recognition",
    "Ex": "exposure",
    "T": "new appearance",
    "U": "punishment",
    "W": "wedding or reward",
}
ROLES = ("hero", "villain", "donor", "helper", "princess", "dispatcher", "false hero")
POOR_FIT = 0.5  # a `Document.fit` below this means a fable, a joke or no tale at all

_VARIANTS = {"d": "D", "f": "F", "w": "W"}  # a weaker form of the same function


def plain(symbol: str) -> str:
    return _VARIANTS.get(symbol, symbol)
