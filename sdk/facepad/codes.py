"""The names behind the numbers that go into and come out of a model file. A member's position is its code."""

from enum import StrEnum, auto


class Code(StrEnum):
    @property
    def code(self) -> int:
        return type(self)._member_names_.index(self.name)


class Verdict(Code):
    """Only `live` means accept. With `undecided`, the reason says what to change."""

    UNDECIDED = auto()
    LIVE = auto()
    ATTACK = auto()


class Reason(Code):
    """Why a verdict was given or, while a session goes on, what the user should do. A plugin may add its own."""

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
    SIDEWAYS = auto()
    FACE_COVERED = auto()
    EYES_SHUT = auto()
    TURN_HEAD = auto()
    WRONG_ACTION = auto()
    LATE_ACTION = auto()

    @classmethod
    def named(cls, name: str) -> "Reason":
        """Return the reason called `name`. For a plugin's reason, it is a stand-in that behaves like a member."""
        if name in cls._value2member_map_:
            return cls(name)
        stand_in = str.__new__(cls, name)
        stand_in._name_, stand_in._value_ = name.upper(), name
        return stand_in

    def __reduce_ex__(self, protocol: object) -> tuple[object, tuple[str]]:
        return Reason.named, (self.value,)


GUIDANCE = {
    Reason.NO_FACE: "Put your face in the middle",
    Reason.SEVERAL_FACES: "Only one face, please",
    Reason.SIDEWAYS: "Turn the camera upright",
    Reason.TOO_FAR: "Move closer",
    Reason.TOO_CLOSE: "Move back",
    Reason.CUT_OFF: "Move to the middle",
    Reason.TOO_DARK: "Find more light",
    Reason.TOO_BRIGHT: "Move out of the bright light",
    Reason.BLURRED: "Hold steady, or wipe the lens",
    Reason.TURNED_AWAY: "Face the camera",
    Reason.NO_COLOR: "Move into white light",
    Reason.TURN_LEFT: "Turn your head to your left",
    Reason.TURN_RIGHT: "Turn your head to your right",
    Reason.NOD: "Nod",
    Reason.BLINK: "Blink",
    Reason.OPEN_MOUTH: "Open your mouth",
    Reason.LOOK_STRAIGHT: "Now look straight ahead",
    Reason.FACE_COVERED: "Uncover your face",
    Reason.EYES_SHUT: "Open your eyes",
    Reason.TURN_HEAD: "Turn your head a little",
    Reason.LOOKS_LIVE: "Done",
    Reason.NO_MATCH: "This is not the enrolled face",
    Reason.TIMED_OUT: "Time ran out",
    Reason.ENDED_EARLY: "The check stopped too soon",
    Reason.CHALLENGE_FAILED: "The steps were not completed",
    Reason.WRONG_ACTION: "Make only the move that is asked for",
    Reason.LATE_ACTION: "Make each move as soon as it is asked for",
    **dict.fromkeys([Reason.HOLD_STILL, Reason.BAD_FRAME, Reason.BAD_TIMESTAMP, Reason.INVALID_SCORE], "Hold still"),
    **dict.fromkeys(
        [Reason.UNCERTAIN, Reason.LOOKS_LIKE_ATTACK, Reason.BAD_STATE, Reason.BAD_SETTINGS], "That did not work"
    ),
}
"""What to show the user. No text tells an attack from another failure, as that would coach an attacker."""

OVAL_WIDTH = 0.42
"""The width of the hosts' oval, and so of a face that fills it, as a share of the frame's shorter side.

After a change to it or to `GUIDANCE`, run android_demo/generate.py.
"""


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
    EVIDENCE = auto()


SETTING_SLOTS = 16
SETTING_LIMITS = {
    Setting.SESSION: 1,
    Setting.IGNORE_QUALITY: 1,
    Setting.TIMEOUT_MS: 86_400_000,
    Setting.STRICTNESS: 100,
    Setting.CHALLENGE_COUNT: 8,
    Setting.CHALLENGE_ACTIONS: 2 ** len(Action) - 1,
    Setting.CHALLENGE_SEED: 2**53,
    Setting.ACTION_LIMIT_MS: 600_000,
    Setting.ENROLL: 1,
    Setting.EVIDENCE: 2,
}
"""The highest value of each. The lowest is 0."""
