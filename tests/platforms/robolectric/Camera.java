package phone;

import static android.hardware.camera2.CameraCharacteristics.*;
import static org.robolectric.Shadows.shadowOf;
import static org.robolectric.util.ReflectionHelpers.ClassParameter.from;

import android.graphics.ImageFormat;
import android.hardware.camera2.*;
import android.hardware.camera2.impl.CameraCaptureSessionImpl;
import android.media.Image;
import android.media.ImageReader;
import android.os.Handler;
import android.os.SystemClock;
import android.util.Range;
import android.util.Size;
import android.view.Surface;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.*;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.*;

/** A front camera that films clips, and that another app can take. It adds to Robolectric's shadows. */
public final class Camera {
    static final String ID = "1";
    static Camera current;

    final Map<CameraManager.AvailabilityCallback, Handler> watchers = new ConcurrentHashMap<>();
    final Map<CaptureRequest.Key<?>, Object> request = new HashMap<>();
    final List<Device> devices = new ArrayList<>();
    int sensorDegrees = 270, screenDegrees, frames;
    boolean isStreaming, isTaken, isClockStuck;
    RuntimeException fault;
    Picture seen;
    Reader reader;
    Runnable breakDown;

    static Camera install() {
        current = new Camera();
        manager().addCamera("0", traits(LENS_FACING_BACK));
        manager().addCamera(ID, traits(LENS_FACING_FRONT));
        return current;
    }

    static ShadowCameraManager manager() {
        return Shadow.extract(RuntimeEnvironment.getApplication().getSystemService(CameraManager.class));
    }

    private static CameraCharacteristics traits(int facing) {
        CameraCharacteristics traits = ShadowCameraCharacteristics.newCameraCharacteristics();
        StreamConfigurationMapBuilder streams = StreamConfigurationMapBuilder.newBuilder();
        for (String size : "1920x1080 1280x960 960x540 640x480 320x240".split(" ")) {
            streams.addOutputSize(ImageFormat.YUV_420_888, Size.parseSize(size));
        }
        @SuppressWarnings("unchecked")
        Range<Integer>[] rates = new Range[] {
            Range.create(15, 15), Range.create(30, 30), Range.create(8, 30), Range.create(24, 30), Range.create(60, 60)
        };
        shadowOf(traits).set(LENS_FACING, facing);
        shadowOf(traits).set(SENSOR_ORIENTATION, current.sensorDegrees);
        shadowOf(traits).set(SCALER_STREAM_CONFIGURATION_MAP, streams.build());
        shadowOf(traits).set(CONTROL_AE_AVAILABLE_TARGET_FPS_RANGES, rates);
        return traits;
    }

    boolean isOpen() {
        return devices.stream().anyMatch(device -> !device.isClosed);
    }

    /** As a foldable does between two openings. */
    void remount(int degrees) {
        sensorDegrees = degrees;
        manager().removeCamera(ID);
        manager().addCamera(ID, traits(LENS_FACING_FRONT));
    }

    void take() {
        isTaken = true;
        if (isOpen()) manager().triggerDisconnect();
    }

    void free() {
        isTaken = false;
        watchers.forEach((watcher, handler) -> handler.post(() -> watcher.onCameraAvailable(ID)));
    }

    void capture(String clip) {
        if (!isOpen() || !isStreaming) return;
        int clockwiseToUpright = (sensorDegrees + screenDegrees) % 360;
        seen = Picture.of(clip + (clockwiseToUpright % 180 == 0 ? "-wide" : ""), frames++).turned(-clockwiseToUpright);
        Preview.update();
        reader.offer(seen.toYuv(isClockStuck ? 1 : SystemClock.elapsedRealtimeNanos()));
    }

    @Implements(CameraManager.class)
    public static class Manager extends ShadowCameraManager {
        @RealObject CameraManager real;

        @Implementation
        protected void openCamera(String id, CameraDevice.StateCallback callback, Handler handler)
                throws CameraAccessException {
            if (current.fault != null) throw current.fault;
            if (current.isTaken) throw new CameraAccessException(CameraAccessException.CAMERA_IN_USE);
            org.junit.Assert.assertEquals(ID, id);
            current.isStreaming = false;
            Shadow.directlyOn(real, CameraManager.class, "openCamera",
                    from(String.class, id),
                    from(CameraDevice.StateCallback.class, callback),
                    from(Handler.class, handler));
            current.breakDown = () -> handler.post(() -> callback.onError(
                    current.devices.getLast().real, CameraDevice.StateCallback.ERROR_CAMERA_DEVICE));
        }

        /** Android reports each camera's state at once. */
        @Implementation
        protected void registerAvailabilityCallback(CameraManager.AvailabilityCallback watcher, Handler handler) {
            current.watchers.put(watcher, handler);
            handler.post(() -> watcher.onCameraAvailable("0"));
            if (!current.isTaken) handler.post(() -> watcher.onCameraAvailable(ID));
        }

        @Implementation
        protected void unregisterAvailabilityCallback(CameraManager.AvailabilityCallback watcher) {
            current.watchers.remove(watcher);
        }
    }

    @Implements(className = "android.hardware.camera2.impl.CameraDeviceImpl", isInAndroidSdk = false)
    public static class Device extends ShadowCameraDeviceImpl {
        @RealObject CameraDevice real;
        volatile boolean isClosed;

        public Device() {
            current.devices.add(this);
        }

        @Implementation
        protected void createCaptureSession(
                List<Surface> outputs, CameraCaptureSession.StateCallback callback, Handler handler) {
            handler.post(() -> callback.onConfigured(Shadow.newInstanceOf(CameraCaptureSessionImpl.class)));
        }

        @Implementation
        protected CaptureRequest.Builder createCaptureRequest(int template) {
            return Shadow.newInstanceOf(CaptureRequest.Builder.class);
        }

        @Implementation
        protected void close() {
            isClosed = true;
            super.close();
        }
    }

    @Implements(className = "android.hardware.camera2.impl.CameraCaptureSessionImpl", isInAndroidSdk = false)
    public static class Stream {
        @Implementation
        protected int setRepeatingRequest(CaptureRequest request, CameraCaptureSession.CaptureCallback on, Handler by) {
            current.isStreaming = true;
            return 0;
        }
    }

    @Implements(CaptureRequest.Builder.class)
    public static class Request {
        @Implementation
        protected void addTarget(Surface target) {}

        @Implementation
        protected CaptureRequest build() {
            return null;
        }

        @Implementation
        protected <T> void set(CaptureRequest.Key<T> key, T value) {
            current.request.put(key, value);
        }
    }

    @Implements(ImageReader.class)
    public static class Reader {
        @RealObject ImageReader real;
        Size size;
        private Runnable announce;
        private volatile Image latest;

        @Implementation
        protected static ImageReader newInstance(int width, int height, int format, int maxImages) {
            ImageReader reader = Shadow.newInstanceOf(ImageReader.class);
            current.reader = Shadow.extract(reader);
            current.reader.size = new Size(width, height);
            return reader;
        }

        @Implementation
        protected void setOnImageAvailableListener(ImageReader.OnImageAvailableListener listener, Handler handler) {
            announce = () -> handler.post(() -> listener.onImageAvailable(real));
        }

        @Implementation
        protected Surface getSurface() {
            return null;
        }

        @Implementation
        protected Image acquireLatestImage() {
            Image image = latest;
            latest = null;
            return image;
        }

        @Implementation
        protected void close() {}

        void offer(Image image) {
            latest = image;
            announce.run();
        }
    }
}
