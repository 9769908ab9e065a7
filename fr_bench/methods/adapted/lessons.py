"""What each of the two copies learns, and from which faces."""

from dataclasses import dataclass

from fr_bench.methods.adapted.damage import Damage


@dataclass(frozen=True)
class Lesson:
    """Shares are of the faces in a batch, of which the source gives the rest."""

    name: str
    damage: Damage
    # The copy's input is halved while it would still hold a face of this size.
    least_size: int
    step_share: float
    # Of each layer's standard deviation.
    rate: float
    gallery_share: float
    blend_share: float


SMALL = Lesson("small faces", Damage(0.06, 0.4, (10, 32), (7, 18)), 24, 0.7, 0.004, 0.25, 0.38)
COVERED = Lesson("covered faces", Damage(0.9, 0.2, (24, 90), (28, 128)), 64, 0.3, 0.002, 0.1, 0.4)
