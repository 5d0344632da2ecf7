package facepad;

/** Something that the app or its user can put right. The message names the cause and the way out. */
public final class FacepadException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What went wrong, for an app that wants to react or to translate. */
    public enum Kind {
        /** A frame, an option or a file cannot be used. */
        INPUT,
        /** The model file is damaged or too new, or it failed to run. */
        MODEL,
        /** A template is damaged, or another matcher made it. Enrol the person again. */
        TEMPLATE,
        PERMISSION_DENIED,
        NO_FRONT_CAMERA,
        /** The camera is in use, is disabled, has failed, or gives no frames. */
        CAMERA,
        /** The user, or the app, has cancelled a check in the view. */
        CANCELLED
    }

    private final Kind kind;

    public FacepadException(Kind kind, String message) {
        this(kind, message, null);
    }

    public FacepadException(Kind kind, String message, Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind getKind() {
        return kind;
    }

    static FacepadException of(String action, Exception error) {
        return new FacepadException(Kind.INPUT, "Cannot " + action + ": " + error.getMessage() + ".", error);
    }

    static void require(boolean condition, String message) {
        if (!condition) throw new FacepadException(Kind.INPUT, message);
    }
}
