"""Wedding announcements generated from a model-written template. The people are invented."""

# ruff: noqa: C408, SIM905
import random

FIRST = "Ada Bea Cleo Dora Edith Flora Greta Hana Ida Jane Kate Lena Mira Nora Olga Pia".split()
MEN = "Abel Boris Carl Dev Emil Felix Gus Hugo Ivan Jon Karl Leo Milo Ned Otto Paul".split()
LAST = "Arden Brill Corso Dunne Eklund Farro Gault Hale Imber Jessup Kroll Lund Marsh Nye".split()
TOWNS = "Albany Boston Camden Dayton Eugene Fresno Galena Helena Ithaca Joliet Keene Lowell".split()
TRADES = "lawyer teacher nurse chemist architect editor banker surveyor baker dentist".split()

# Each line is a sentence: its chance of being there, and its wordings.
TEMPLATE = (
    (1.0, "{bride} {her} married {groom} {his} in {0} on June {day}."
          "|{groom} {his} married {bride} {her} in {0} on May {day}."),
    (0.9, "Judge {judge} officiated.|Judge {judge} performed the ceremony."
          "|Rabbi {judge} led the service."),
    (0.9, "The bride, {age}, works as a {job} in {1}.|The bride, {age}, serves as a {job} in {1}."),
    (0.8, "She graduated from {2} College.|She studied at {2} College."),
    (0.5, "She received a degree from {3} University.|She earned a degree at {3} University."),
    (0.7, "Her father, {father} {her}, retired in {year}.|Her father owns a shop in {4}."),
    (0.9, "The groom manages an office in {5}.|The groom works for a firm in {5}."),
    (0.8, "He graduated from {6} College.|He attended {6} College."),
    (0.5, "His mother teaches in {7}.|His mother lives in {7}.|His mother runs a hotel in {7}."),
    (0.6, "The couple met in {8} in {met}."),
)  # fmt: skip


def announcements(count, seed=0):
    rng = random.Random(seed)
    texts = []
    for _ in range(count):
        form = " ".join(rng.choice(s.split("|")) for p, s in TEMPLATE if rng.random() < p)
        her, his, judge = rng.sample(LAST, 3)
        groom, father = rng.sample(MEN, 2)
        people = dict(her=her, his=his, judge=judge, groom=groom, father=father)
        numbers = dict(day=(1, 30), age=(22, 60), year=(1990, 2020), met=(2005, 2020))
        fills = people | {name: rng.randint(*span) for name, span in numbers.items()}
        towns = rng.choices(TOWNS, k=9)
        texts.append(form.format(*towns, bride=rng.choice(FIRST), job=rng.choice(TRADES), **fills))
    return texts
