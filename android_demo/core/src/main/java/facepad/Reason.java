package facepad;

/** Why a verdict was given or, while a session goes on, what the user should do. The numbers are in the model file. */
public enum Reason {
    UNCERTAIN,
    LOOKS_LIVE,
    LOOKS_LIKE_ATTACK,
    NO_FACE,
    SEVERAL_FACES,
    TOO_FAR,
    TOO_CLOSE,
    CUT_OFF,
    TOO_DARK,
    TOO_BRIGHT,
    BLURRED,
    TURNED_AWAY,
    NO_COLOR,
    BAD_FRAME,
    BAD_STATE,
    BAD_SETTINGS,
    BAD_TIMESTAMP,
    INVALID_SCORE,
    NO_MATCH,
    HOLD_STILL,
    TIMED_OUT,
    TURN_LEFT,
    TURN_RIGHT,
    NOD,
    BLINK,
    OPEN_MOUTH,
    LOOK_STRAIGHT,
    CHALLENGE_FAILED,
    ENDED_EARLY,
    SIDEWAYS,
    /** A plugin's reason, or one that is newer than this library. {@link Result#getReasonName} names it. */
    UNKNOWN
}
