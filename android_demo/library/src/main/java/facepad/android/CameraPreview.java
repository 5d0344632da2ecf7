package facepad.android;

import android.content.Context;
import android.graphics.Matrix;
import android.util.Size;
import android.view.TextureView;

/** Android turns and mirrors a front camera's preview for the device's natural orientation. This does the rest. */
final class CameraPreview extends TextureView {
    interface Listener {
        /** The frame's shorter side as it is shown, in the view's pixels. */
        void onFitted(float frameSide);
    }

    /** How far the screen is turned from that orientation. The camera's thread reads it. */
    volatile int displayDegrees;

    private final Listener listener;
    private Size stream;
    private int sensorDegrees;

    CameraPreview(Context context, Listener listener) {
        super(context);
        this.listener = listener;
    }

    void setStream(Size stream, int sensorDegrees) {
        this.stream = stream;
        this.sensorDegrees = sensorDegrees;
        fit();
    }

    /** A turn by 180 degrees changes no size and no configuration, so each frame has to look for one. */
    void followDisplay() {
        if (getDisplay() != null && getDisplay().getRotation() * 90 != displayDegrees) fit();
    }

    /** Fills the view without stretching. */
    void fit() {
        if (getDisplay() != null) displayDegrees = getDisplay().getRotation() * 90;
        if (stream == null || !isAvailable() || getWidth() == 0 || getHeight() == 0) return;
        getSurfaceTexture().setDefaultBufferSize(stream.getWidth(), stream.getHeight()); // a resize resets it
        float width = sensorDegrees % 180 == 0 ? stream.getWidth() : stream.getHeight();
        float height = sensorDegrees % 180 == 0 ? stream.getHeight() : stream.getWidth();
        float zoom = displayDegrees % 180 == 0
                ? Math.max(getWidth() / width, getHeight() / height)
                : Math.max(getWidth() / height, getHeight() / width);
        Matrix matrix = new Matrix();
        matrix.setScale(zoom * width / getWidth(), zoom * height / getHeight(), getWidth() / 2f, getHeight() / 2f);
        matrix.postRotate(-displayDegrees, getWidth() / 2f, getHeight() / 2f);
        setTransform(matrix);
        listener.onFitted(zoom * Math.min(width, height));
    }
}
