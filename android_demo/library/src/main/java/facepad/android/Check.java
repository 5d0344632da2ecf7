package facepad.android;

import android.content.Context;
import android.graphics.SurfaceTexture;
import android.media.Image;
import android.os.Handler;
import android.os.HandlerThread;
import android.util.Size;
import facepad.Attempts;
import facepad.FacepadException;
import facepad.Frame;
import facepad.Options;
import facepad.Pipeline;
import facepad.Reason;
import facepad.Result;

/** One start of a {@link LivenessView}. It is called on the UI thread, and does its work on the camera's. */
final class Check {
    /** These come on the camera's thread. */
    interface Listener {
        void onLoaded();

        void onStream(Size size, int sensorDegrees);

        int displayDegrees();

        /** For each frame that shows the camera to be working. */
        void onFrame();

        void onProgress(Result result);

        void onCanRetry(Result failure);

        void onCameraLost();

        void onOutcome(Outcome outcome);
    }

    /** It is never quit: a camera that is still opening can be closed only from its callback. */
    private static final Handler WORKER = newWorker();

    private final Context context;
    private final Listener listener;
    private Attempts attempts;
    private FrontCamera camera;
    private boolean isOver;

    /** With no `pipeline`, it uses the model in the assets. */
    Check(Context context, Pipeline pipeline, Options options, int limit, Listener listener) {
        this.context = context.getApplicationContext();
        this.listener = listener;
        post(() -> {
            attempts = new Attempts(pipeline == null ? Facepad.shared(this.context) : pipeline, options, limit);
            listener.onLoaded();
        });
    }

    /** The session goes on across a pause, so leaving the app does not wipe the evidence of an attack. */
    void resume(SurfaceTexture preview) {
        post(() -> {
            closeCamera();
            camera = new FrontCamera(context, preview, WORKER, new CameraEvents());
            camera.open();
        });
    }

    void pause() {
        WORKER.post(this::closeCamera);
    }

    void retry() {
        post(() -> attempts.retry());
    }

    /** After any camera that draws on it has closed. */
    static void release(SurfaceTexture preview) {
        WORKER.post(preview::release);
    }

    private static Handler newWorker() {
        HandlerThread thread = new HandlerThread("facepad");
        thread.start();
        return new Handler(thread.getLooper());
    }

    private void post(Runnable work) {
        WORKER.post(() -> guarded(work));
    }

    private void guarded(Runnable work) {
        try {
            if (!isOver) work.run();
        } catch (FacepadException error) {
            end(new Outcome(error));
        } catch (IllegalStateException closed) {
            end(new Outcome(new FacepadException(FacepadException.Kind.MODEL, closed.getMessage(), closed)));
        }
    }

    private void judge(Frame frame, double timestampMs) {
        if (attempts.canRetry()) {
            listener.onFrame();
            return;
        }
        Result result = attempts.update(frame, timestampMs);
        if (!result.isFinal() && result.getReason() == Reason.BAD_TIMESTAMP) return; // a stuck clock never times out
        listener.onFrame();
        if (!result.isFinal()) {
            listener.onProgress(result);
        } else if (attempts.canRetry()) {
            listener.onCanRetry(result);
        } else {
            Frame best = attempts.getBestFrame();
            end(new Outcome(result, best == null ? null : Facepad.bitmap(best), attempts.getEvidence()));
        }
    }

    private void end(Outcome outcome) {
        isOver = true;
        attempts = null;
        pause(); // not at once, as an image may still be open
        listener.onOutcome(outcome);
    }

    private void closeCamera() {
        if (camera != null) camera.close();
        camera = null;
    }

    private final class CameraEvents implements FrontCamera.Listener {
        @Override
        public void onStream(Size size, int sensorDegrees) {
            listener.onStream(size, sensorDegrees);
        }

        @Override
        public void onImage(Image image, int sensorDegrees) {
            int rotation = (sensorDegrees + listener.displayDegrees()) % 360;
            guarded(() -> judge(Facepad.frame(image, rotation), image.getTimestamp() / 1e6));
        }

        @Override
        public void onLost() {
            listener.onCameraLost();
        }

        @Override
        public void onError(FacepadException error) {
            if (!isOver) end(new Outcome(error));
        }
    }
}
