package phone;

import android.graphics.*;
import android.view.TextureView;
import org.robolectric.annotation.*;
import org.robolectric.shadows.ShadowView;

/** A TextureView as Android's documentation describes it. Robolectric's never gets a surface. */
@Implements(TextureView.class)
public class Preview extends ShadowView {
    static Preview current;

    @RealObject TextureView view;
    private final Matrix transform = new Matrix();
    private TextureView.SurfaceTextureListener listener;
    private SurfaceTexture texture;

    static void update() {
        current.listener.onSurfaceTextureUpdated(current.texture);
    }

    @Implementation
    protected void setSurfaceTextureListener(TextureView.SurfaceTextureListener listener) {
        this.listener = listener;
        current = this;
        view.addOnLayoutChangeListener((changed, left, top, right, bottom, a, b, c, d) -> {
            if (right == left || bottom == top) return;
            if (texture != null) listener.onSurfaceTextureSizeChanged(texture, right - left, bottom - top);
            else listener.onSurfaceTextureAvailable(texture = new SurfaceTexture(0), right - left, bottom - top);
        });
    }

    @Implementation
    protected void onDetachedFromWindowInternal() {
        if (texture != null) listener.onSurfaceTextureDestroyed(texture);
        texture = null;
    }

    @Implementation
    protected boolean isAvailable() {
        return texture != null;
    }

    @Implementation
    protected SurfaceTexture getSurfaceTexture() {
        return texture;
    }

    @Implementation
    protected void setTransform(Matrix matrix) {
        transform.set(matrix);
    }

    /** The last frame: turned for the device's natural orientation, mirrored, stretched over the view, transformed. */
    @Implementation
    protected void draw(Canvas canvas) {
        if (Camera.current.seen == null) return;
        Bitmap frame = Camera.current.seen.turned(Camera.current.sensorDegrees).toBitmap();
        canvas.save();
        canvas.concat(transform);
        canvas.scale(-1, 1, view.getWidth() / 2f, 0);
        canvas.drawBitmap(frame, null, new Rect(0, 0, view.getWidth(), view.getHeight()), new Paint());
        canvas.restore();
    }
}
