package facepad;

/** Only {@link #LIVE} means accept. */
public enum Verdict {
    UNDECIDED,
    LIVE,
    ATTACK
}
