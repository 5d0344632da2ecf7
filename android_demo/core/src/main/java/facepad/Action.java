package facepad;

/** What a challenge can ask for. Left and right are the user's own. */
public enum Action {
    TURN_LEFT,
    TURN_RIGHT,
    NOD,
    BLINK,
    OPEN_MOUTH
}
