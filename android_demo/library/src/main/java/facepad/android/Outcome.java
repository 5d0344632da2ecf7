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
    private final FacepadException error;

    Outcome(Result result, Bitmap bestFrame, FacepadException error) {
        this.result = result;
        this.bestFrame = bestFrame;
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

    public @Nullable FacepadException getError() {
        return error;
    }
}
