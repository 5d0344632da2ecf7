package facepad.android;

import android.Manifest;
import android.content.Context;
import android.content.pm.PackageManager;
import android.graphics.ImageFormat;
import android.graphics.SurfaceTexture;
import android.hardware.camera2.CameraAccessException;
import android.hardware.camera2.CameraCaptureSession;
import android.hardware.camera2.CameraCharacteristics;
import android.hardware.camera2.CameraDevice;
import android.hardware.camera2.CameraManager;
import android.hardware.camera2.CameraMetadata;
import android.hardware.camera2.CaptureRequest;
import android.media.Image;
import android.media.ImageReader;
import android.os.Handler;
import android.util.Size;
import android.view.Surface;
import facepad.FacepadException;
import facepad.FacepadException.Kind;
import java.util.Arrays;

/**
 * The front camera, from its opening until it is closed. When another app takes it, it opens again once it is free.
 *
 * <p>All of it runs on one handler, so no image is freed while it is being read.
 */
final class FrontCamera {
    interface Listener {
        /** At each opening, and when the sensor's orientation changes. */
        void onStream(Size size, int sensorDegrees);

        /** Images that arrive meanwhile are dropped, except the newest. */
        void onImage(Image image, int sensorDegrees);

        /** Another app has the camera. */
        void onLost();

        void onError(FacepadException error);
    }

    private interface Call {
        void run() throws CameraAccessException;
    }

    private final Context context;
    private final CameraManager cameras;
    private final SurfaceTexture texture;
    private final Handler handler;
    private final Listener listener;
    private String id;
    private CameraCharacteristics traits;
    private Size size;
    private int sensorDegrees;
    private Opening opening;
    private CameraWatch watch;

    FrontCamera(Context context, SurfaceTexture texture, Handler handler, Listener listener) {
        this.context = context;
        this.texture = texture;
        this.handler = handler;
        this.listener = listener;
        cameras = (CameraManager) context.getSystemService(Context.CAMERA_SERVICE);
    }

    void open() {
        opening = new Opening();
        opening.guarded(() -> {
            if (context.checkSelfPermission(Manifest.permission.CAMERA) != PackageManager.PERMISSION_GRANTED) {
                throw new FacepadException(
                        Kind.PERMISSION_DENIED, "The app has no CAMERA permission; request it first.");
            }
            id = frontId(cameras);
            traits = cameras.getCameraCharacteristics(id);
            size = Streams.size(traits);
            cameras.openCamera(id, opening, handler);
        });
    }

    void close() {
        if (opening != null) opening.close();
        if (watch != null) watch.cancel();
        opening = null;
        watch = null;
    }

    private static String frontId(CameraManager cameras) throws CameraAccessException {
        for (String id : cameras.getCameraIdList()) {
            Integer facing = cameras.getCameraCharacteristics(id).get(CameraCharacteristics.LENS_FACING);
            if (facing != null && facing == CameraMetadata.LENS_FACING_FRONT) return id;
        }
        throw new FacepadException(Kind.NO_FRONT_CAMERA, "This device has no front camera.");
    }

    private static boolean isTaken(Exception error) {
        int reason = error instanceof CameraAccessException ? ((CameraAccessException) error).getReason() : 0;
        return reason == CameraAccessException.CAMERA_IN_USE
                || reason == CameraAccessException.MAX_CAMERAS_IN_USE
                || reason == CameraAccessException.CAMERA_DISCONNECTED;
    }

    /** A foldable's changes as it is folded, so it is read for each frame. */
    private void readOrientation(boolean isNewStream) {
        int degrees = traits.get(CameraCharacteristics.SENSOR_ORIENTATION);
        if (isNewStream || degrees != sensorDegrees) listener.onStream(size, degrees);
        sensorDegrees = degrees;
    }

    private void lose() {
        close();
        watch = new CameraWatch(cameras, id, handler, this::open);
        listener.onLost();
    }

    private void fail(FacepadException error) {
        close();
        listener.onError(error);
    }

    /** Camera2 may still call an opening that has been replaced, which must then leave the next one alone. */
    private final class Opening extends CameraDevice.StateCallback {
        private CameraDevice device;
        private ImageReader reader;
        private Surface preview;

        @Override
        public void onOpened(CameraDevice opened) {
            device = opened;
            if (opening != this) opened.close();
            guarded(() -> {
                texture.setDefaultBufferSize(size.getWidth(), size.getHeight());
                preview = new Surface(texture);
                reader = ImageReader.newInstance(size.getWidth(), size.getHeight(), ImageFormat.YUV_420_888, 3);
                reader.setOnImageAvailableListener(source -> guarded(this::deliver), handler);
                readOrientation(true);
                opened.createCaptureSession(Arrays.asList(preview, reader.getSurface()), new SessionEvents(), handler);
            });
        }

        @Override
        public void onDisconnected(CameraDevice lost) {
            lost.close();
            guarded(FrontCamera.this::lose);
        }

        @Override
        public void onError(CameraDevice failed, int code) {
            failed.close();
            if (code == ERROR_CAMERA_IN_USE || code == ERROR_MAX_CAMERAS_IN_USE) {
                guarded(FrontCamera.this::lose);
            } else {
                failWith("The camera is disabled or has failed (code " + code + ").");
            }
        }

        void close() {
            if (device != null) device.close();
            if (reader != null) reader.close();
            if (preview != null) preview.release();
        }

        /** Camera2 fails with several kinds of unchecked exception, and none may crash the app from this thread. */
        void guarded(Call call) {
            try {
                if (opening == this) call.run();
            } catch (FacepadException error) {
                fail(error);
            } catch (CameraAccessException | RuntimeException error) {
                Kind kind = error instanceof SecurityException ? Kind.PERMISSION_DENIED : Kind.CAMERA;
                if (id != null && isTaken(error)) lose();
                else fail(new FacepadException(kind, "The camera cannot be used: " + error.getMessage(), error));
            }
        }

        private void failWith(String message) {
            guarded(() -> fail(new FacepadException(Kind.CAMERA, message)));
        }

        private void deliver() {
            try (Image image = reader.acquireLatestImage()) {
                readOrientation(false);
                if (image != null) listener.onImage(image, sensorDegrees);
            }
        }

        private final class SessionEvents extends CameraCaptureSession.StateCallback {
            @Override
            public void onConfigured(CameraCaptureSession session) {
                guarded(() -> {
                    CaptureRequest.Builder request = device.createCaptureRequest(CameraDevice.TEMPLATE_PREVIEW);
                    request.addTarget(preview);
                    request.addTarget(reader.getSurface());
                    request.set(CaptureRequest.CONTROL_AE_TARGET_FPS_RANGE, Streams.frameRates(traits));
                    session.setRepeatingRequest(request.build(), null, handler);
                });
            }

            @Override
            public void onConfigureFailed(CameraCaptureSession session) {
                failWith("The camera cannot stream a preview and YUV frames together.");
            }
        }
    }
}
