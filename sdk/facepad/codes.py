"""The names behind the numbers that go into and come out of a model file. A member's position is its code."""

from enum import StrEnum, auto


class Code(StrEnum):
    @property
    def code(self) -> int:
        return type(self)._member_names_.index(self.name)


class Verdict(Code):
    UNDECIDED = auto()
    LIVE = auto()
    ATTACK = auto()


class Reason(Code):
    UNCERTAIN = auto()
    LOOKS_LIVE = auto()
    LOOKS_LIKE_ATTACK = auto()
    NO_FACE = auto()
    SEVERAL_FACES = auto()
    TOO_FAR = auto()
    TOO_CLOSE = auto()
    CUT_OFF = auto()
    TOO_DARK = auto()
    TOO_BRIGHT = auto()
    BLURRED = auto()
    TURNED_AWAY = auto()
    NO_COLOR = auto()
    BAD_FRAME = auto()
    BAD_STATE = auto()
    BAD_SETTINGS = auto()
    BAD_TIMESTAMP = auto()
    INVALID_SCORE = auto()
    NO_MATCH = auto()
    HOLD_STILL = auto()
    TIMED_OUT = auto()
    TURN_LEFT = auto()
    TURN_RIGHT = auto()
    NOD = auto()
    BLINK = auto()
    OPEN_MOUTH = auto()
    LOOK_STRAIGHT = auto()
    CHALLENGE_FAILED = auto()
    ENDED_EARLY = auto()


class Action(Code):
    """What a challenge can ask for. Left and right are the user's own."""

    TURN_LEFT = auto()
    TURN_RIGHT = auto()
    NOD = auto()
    BLINK = auto()
    OPEN_MOUTH = auto()


class Color(Code):
    """What a frame's three planes hold. The YUV kinds are 4:2:0."""

    RGB = auto()
    BT601_FULL = auto()
    BT601_LIMITED = auto()
    BT709_FULL = auto()
    BT709_LIMITED = auto()


class Setting(Code):
    """The slots of the `settings` input. Zero always means the safe default."""

    SESSION = auto()
    IGNORE_QUALITY = auto()
    TIMEOUT_MS = auto()
    STRICTNESS = auto()
    CHALLENGE_COUNT = auto()
    CHALLENGE_ACTIONS = auto()
    CHALLENGE_SEED = auto()
    ACTION_LIMIT_MS = auto()
    ENROLL = auto()


SETTING_SLOTS = 16
