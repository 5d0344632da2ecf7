package facepad.android;

import android.graphics.Bitmap;
import facepad.FacepadException;
import facepad.Result;
import facepad.Template;
import org.jetbrains.annotations.Nullable;

/** How a {@link LivenessView} ended: with its last attempt's result, or with an error. */
public final class Outcome {
    private final Result result;
    private final Bitmap bestFrame;
    private final byte[] evidence;
    private final FacepadException error;

    Outcome(Result result, Bitmap bestFrame, byte[] evidence) {
        this.result = result;
        this.bestFrame = bestFrame;
        this.evidence = evidence;
        error = null;
    }

    Outcome(FacepadException error) {
        result = null;
        bestFrame = null;
        evidence = null;
        this.error = error;
    }

    /** The one test for accepting. When a template was given, the same face also matched it. */
    public boolean isLive() {
        return result != null && result.isLive();
    }

    /** Null after an error. */
    public @Nullable Result getResult() {
        return result;
    }

    /** Upright and unmirrored; only when live. */
    public @Nullable Bitmap getBestFrame() {
        return bestFrame;
    }

    /** Only when live, and when the options asked for enrolment. */
    public @Nullable Template getTemplate() {
        return result == null ? null : result.getTemplate();
    }

    /** For the server that issued the options' ticket, whatever the result. Null with no ticket, or after an error. */
    public @Nullable byte[] getEvidence() {
        return evidence;
    }

    /** The user, or the app, has cancelled the check. The error's kind is then `CANCELLED`. */
    public boolean isCancelled() {
        return error != null && error.getKind() == FacepadException.Kind.CANCELLED;
    }

    public @Nullable FacepadException getError() {
        return error;
    }
}
