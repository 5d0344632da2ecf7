package facepad.android;

import android.content.Context;
import android.content.res.TypedArray;
import android.graphics.SurfaceTexture;
import android.os.Handler;
import android.os.Looper;
import android.util.AttributeSet;
import android.util.Size;
import android.view.TextureView;
import android.widget.FrameLayout;
import facepad.FacepadException;
import facepad.FacepadException.Kind;
import facepad.Options;
import facepad.Pipeline;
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

    private static final int STALL_SECONDS = 5;

    private final Handler ui = new Handler(Looper.getMainLooper());
    private final Runnable stall = this::stall;
    private final CameraPreview preview;
    private final OvalOverlay oval;
    private final Prompts prompts;
    private Pipeline pipeline;
    private int maxAttempts = 3;
    private Events current;
    private SurfaceTexture texture;
    private boolean isVisible;

    public LivenessView(Context context) {
        this(context, null);
    }

    public LivenessView(Context context, @Nullable AttributeSet attributes) {
        super(context, attributes);
        TypedArray style = context.obtainStyledAttributes(
                attributes,
                R.styleable.LivenessView,
                R.attr.facepadLivenessViewStyle,
                R.style.Widget_Facepad_LivenessView);
        oval = new OvalOverlay(context, style);
        prompts = new Prompts(context, style, this::cancel, this::retry);
        style.recycle();
        preview = new CameraPreview(context, oval::setFrameSide);
        preview.setSurfaceTextureListener(new PreviewEvents());
        addView(preview);
        addView(oval);
        addView(prompts);
    }

    /** Null, the default, is the model in assets/facepad/. The view never closes one that it is given. */
    public void setPipeline(@Nullable Pipeline pipeline) {
        this.pipeline = pipeline;
    }

    public @Nullable Pipeline getPipeline() {
        return pipeline;
    }

    /** How many sessions one start allows; by default 3. A ticket allows one. */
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
        current = new Events(options, callback);
        prompts.show(R.string.facepad_starting);
        prompts.offer(true, false);
        update();
    }

    /** Give up, with no callback. */
    public void stop() {
        if (current != null) current.check.pause();
        current = null;
        oval.setProgress(0);
        prompts.clear();
        prompts.offer(false, false);
        update();
    }

    /** What the Cancel button does: a check that is running ends with {@link Outcome#isCancelled}. */
    public void cancel() {
        if (current != null) finish(new Outcome(new FacepadException(Kind.CANCELLED, "The check was cancelled.")));
    }

    @Override
    public void onVisibilityAggregated(boolean isVisible) {
        super.onVisibilityAggregated(isVisible);
        this.isVisible = isVisible;
        update();
    }

    /** In a split screen, this takes the camera back from the other app. */
    @Override
    public void onWindowFocusChanged(boolean hasFocus) {
        super.onWindowFocusChanged(hasFocus);
        if (hasFocus && current != null && current.isCameraLost && current.hasCamera) current.check.resume(texture);
    }

    /** Brings the camera, the screen and the wait for frames into line with the view's state. */
    private void update() {
        boolean isActive = current != null && isVisible, wantsCamera = isActive && texture != null;
        setKeepScreenOn(isActive && !current.canRetry);
        if (!wantsCamera) oval.setShowsPreview(false);
        ui.removeCallbacks(stall);
        if (isActive && current.isLoaded) ui.postDelayed(stall, 1000 * STALL_SECONDS);
        if (current == null || current.hasCamera == wantsCamera) return;
        current.hasCamera = wantsCamera;
        if (wantsCamera) {
            preview.fit();
            current.check.resume(texture);
        } else {
            current.check.pause();
        }
    }

    private void retry() {
        if (current == null || !current.canRetry) return;
        current.canRetry = false;
        prompts.offer(true, false);
        current.check.retry();
        update();
    }

    private void stall() {
        String why = texture == null ? " The view needs a size, and a window with hardware acceleration." : "";
        String message = "The camera gave no frame for " + STALL_SECONDS + " seconds." + why;
        finish(new Outcome(new FacepadException(Kind.CAMERA, message)));
    }

    private void finish(Outcome outcome) {
        Callback callback = current.callback;
        stop();
        if (outcome.getError() != null) {
            prompts.show(Guidance.of(outcome.getError()));
        } else if (outcome.isLive()) {
            prompts.show(R.string.facepad_passed);
            oval.setProgress(1);
        } else {
            prompts.showFailure(outcome.getResult());
        }
        callback.onFinished(outcome);
    }

    private final class Events implements Check.Listener {
        final Callback callback;
        final Check check;
        boolean isLoaded, hasCamera, isCameraLost, canRetry;

        Events(Options options, Callback callback) {
            this.callback = callback;
            check = new Check(getContext(), pipeline, options, maxAttempts, this);
        }

        @Override
        public void onLoaded() {
            whileCurrent(() -> {
                isLoaded = true;
                update();
            });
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
        public void onFrame() {
            whileCurrent(() -> {
                isCameraLost = false;
                oval.setShowsPreview(true);
                update();
            });
        }

        @Override
        public void onProgress(Result result) {
            whileCurrent(() -> {
                prompts.showProgress(result);
                oval.setProgress(result.getProgress());
            });
        }

        @Override
        public void onCanRetry(Result failure) {
            whileCurrent(() -> {
                canRetry = true;
                oval.setProgress(0);
                prompts.showFailure(failure);
                prompts.offer(true, true);
                update();
            });
        }

        @Override
        public void onCameraLost() {
            whileCurrent(() -> {
                isCameraLost = true;
                oval.setShowsPreview(false);
                if (!canRetry) prompts.show(R.string.facepad_waiting_for_camera);
            });
        }

        @Override
        public void onOutcome(Outcome outcome) {
            whileCurrent(() -> finish(outcome));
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
            update();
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
            update();
            Check.release(destroyed);
            return false;
        }
    }
}
