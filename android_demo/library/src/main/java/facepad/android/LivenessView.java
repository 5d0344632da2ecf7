package facepad.android;

import android.content.Context;
import android.graphics.SurfaceTexture;
import android.os.Handler;
import android.os.Looper;
import android.util.AttributeSet;
import android.util.Size;
import android.view.TextureView;
import android.widget.FrameLayout;
import facepad.FacepadException;
import facepad.Options;
import facepad.Pipeline;
import facepad.Reason;
import facepad.Result;
import org.jetbrains.annotations.NotNull;
import org.jetbrains.annotations.Nullable;

/**
 * The front camera's mirrored preview, with an oval and guidance. Call it on the UI thread.
 *
 * <p>It holds the camera only while it is started and visible, so it needs no lifecycle calls.
 */
public final class LivenessView extends FrameLayout {
    public interface Callback {
        /** Once for each start that is not stopped, on the UI thread. */
        void onFinished(@NotNull Outcome outcome);
    }

    private final Handler ui = new Handler(Looper.getMainLooper());
    private final CameraPreview preview;
    private final OvalOverlay overlay;
    private Pipeline pipeline;
    private int maxAttempts = 3;
    private Events current;
    private SurfaceTexture texture;
    private boolean isVisible, hasCamera;

    public LivenessView(Context context) {
        this(context, null);
    }

    public LivenessView(Context context, @Nullable AttributeSet attributes) {
        super(context, attributes);
        overlay = new OvalOverlay(context);
        addView(preview = new CameraPreview(context, overlay::setFrameSide));
        addView(overlay);
        preview.setSurfaceTextureListener(new PreviewEvents());
        overlay.setOnClickListener(view -> retry());
        overlay.setClickable(false);
    }

    /** Null, the default, is the model in assets/facepad/. The view never closes one that it is given. */
    public void setPipeline(@Nullable Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    public @Nullable Pipeline getPipeline() {
        return pipeline;
    }

    /** How many sessions one start allows; by default 3. */
    public void setMaxAttempts(int maxAttempts) {
        this.maxAttempts = maxAttempts;
    }

    public int getMaxAttempts() {
        return maxAttempts;
    }

    /** A passive check. */
    public void start(@NotNull Callback callback) {
        start(new Options(), callback);
    }

    /** The app must hold the CAMERA permission. A check that is still running is stopped. */
    public void start(@NotNull Options options, @NotNull Callback callback) {
        stop();
        current = new Events(callback);
        current.check = new Check(getContext(), pipeline, options, maxAttempts, current);
        overlay.show(Guidance.of(Reason.NO_FACE), 0);
        updateCamera();
    }

    /** Give up, with no callback. */
    public void stop() {
        if (current != null) current.check.pause();
        current = null;
        hasCamera = false;
        overlay.clear();
        overlay.setClickable(false);
        setKeepScreenOn(false);
    }

    @Override
    public void onVisibilityAggregated(boolean isVisible) {
        super.onVisibilityAggregated(isVisible);
        this.isVisible = isVisible;
        updateCamera();
    }

    /** In a split screen, this takes the camera back from the other app. */
    @Override
    public void onWindowFocusChanged(boolean hasFocus) {
        super.onWindowFocusChanged(hasFocus);
        if (hasFocus) updateCamera();
    }

    private void updateCamera() {
        boolean isWanted = current != null && isVisible && texture != null;
        if (isWanted == hasCamera) return;
        hasCamera = isWanted;
        setKeepScreenOn(isWanted);
        if (isWanted) {
            preview.fit();
            current.check.resume(texture);
        } else {
            current.check.pause();
        }
    }

    private void retry() {
        overlay.setClickable(false);
        if (current != null) current.check.retry();
    }

    private final class Events implements Check.Listener {
        private final Callback callback;
        private Check check;

        Events(Callback callback) {
            this.callback = callback;
        }

        @Override
        public void onStream(Size size, int sensorDegrees) {
            whileCurrent(() -> preview.setStream(size, sensorDegrees));
        }

        @Override
        public int displayDegrees() {
            return preview.displayDegrees;
        }

        @Override
        public void onProgress(Result result) {
            if (result.getReason() == Reason.BAD_TIMESTAMP) return;
            whileCurrent(() -> overlay.show(Guidance.text(getContext(), result), result.getProgress()));
        }

        @Override
        public void onCanRetry() {
            whileCurrent(() -> {
                overlay.show(R.string.facepad_try_again, 0);
                overlay.setClickable(true);
            });
        }

        @Override
        public void onCameraLost() {
            whileCurrent(() -> {
                hasCamera = false;
                if (!overlay.isClickable()) overlay.show(R.string.facepad_camera_error, 0);
            });
        }

        @Override
        public void onOutcome(Outcome outcome) {
            whileCurrent(() -> {
                stop();
                FacepadException error = outcome.getError();
                int text = outcome.isLive() ? R.string.facepad_passed : R.string.facepad_failed;
                overlay.show(error == null ? text : Guidance.of(error), outcome.isLive() ? 1 : 0);
                callback.onFinished(outcome);
            });
        }

        /** What a stopped check still says must not reach the next one's callback. */
        private void whileCurrent(Runnable change) {
            ui.post(() -> {
                if (current == this) change.run();
            });
        }
    }

    private final class PreviewEvents implements TextureView.SurfaceTextureListener {
        @Override
        public void onSurfaceTextureAvailable(SurfaceTexture available, int width, int height) {
            texture = available;
            updateCamera();
        }

        @Override
        public void onSurfaceTextureSizeChanged(SurfaceTexture resized, int width, int height) {
            preview.fit();
        }

        @Override
        public void onSurfaceTextureUpdated(SurfaceTexture updated) {
            preview.followDisplay();
        }

        @Override
        public boolean onSurfaceTextureDestroyed(SurfaceTexture destroyed) {
            texture = null;
            updateCamera();
            Check.release(destroyed);
            return false;
        }
    }
}
