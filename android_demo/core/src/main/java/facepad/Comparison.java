package facepad;

/** What {@link Pipeline#compare} gives. */
public final class Comparison {
    private final Result first, second;

    Comparison(Result first, Result second) {
        this.first = first;
        this.second = second;
    }

    /** The pictures show one person. It does not say that either is live. */
    public boolean isMatch() {
        return second.isMatch;
    }

    /** Higher for the same person. */
    public float getSimilarity() {
        return second.similarities[0];
    }

    /** The liveness check of the first picture. */
    public Result getFirst() {
        return first;
    }

    /** That of the second, which is live only if it also matches. */
    public Result getSecond() {
        return second;
    }
}
