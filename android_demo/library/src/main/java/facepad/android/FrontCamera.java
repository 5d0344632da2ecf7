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
import java.util.Collections;

/** One opening of the front camera. All of it runs on one handler, so no image is freed while it is being read. */
final class FrontCamera {
    interface Listener {
        void onOpening(Size size, int sensorDegrees);

        /** Images that arrive meanwhile are dropped, except the newest. */
        void onImage(Image image, int sensorDegrees);

        /** Another app has taken the camera. */
        void onLost();

        void onError(FacepadException error);
    }

    private interface Call {
        void run() throws CameraAccessException;
    }

    private final Handler handler;
    private final Listener listener;
    private ImageReader reader;
    private Surface preview;
    private CameraDevice device;
    private boolean isClosed;

    FrontCamera(Handler handler, Listener listener) {
        this.handler = handler;
        this.listener = listener;
    }

    void open(Context context, SurfaceTexture texture) {
        guarded(() -> {
            if (context.checkSelfPermission(Manifest.permission.CAMERA) != PackageManager.PERMISSION_GRANTED) {
                throw new FacepadException(
                        Kind.PERMISSION_DENIED, "The app has no CAMERA permission; request it first.");
            }
            CameraManager cameras = (CameraManager) context.getSystemService(Context.CAMERA_SERVICE);
            String id = frontId(cameras);
            CameraCharacteristics traits = cameras.getCameraCharacteristics(id);
            int sensorDegrees = traits.get(CameraCharacteristics.SENSOR_ORIENTATION);
            Size[] sizes = traits.get(CameraCharacteristics.SCALER_STREAM_CONFIGURATION_MAP)
                    .getOutputSizes(ImageFormat.YUV_420_888);
            Size size = Collections.max(Arrays.asList(sizes), (one, other) -> Long.compare(rank(one), rank(other)));
            texture.setDefaultBufferSize(size.getWidth(), size.getHeight());
            preview = new Surface(texture);
            reader = ImageReader.newInstance(size.getWidth(), size.getHeight(), ImageFormat.YUV_420_888, 3);
            reader.setOnImageAvailableListener(source -> guarded(() -> deliver(sensorDegrees)), handler);
            listener.onOpening(size, sensorDegrees);
            cameras.openCamera(id, new DeviceEvents(), handler);
        });
    }

    void close() {
        if (isClosed) return;
        isClosed = true;
        if (device != null) device.close();
        if (reader != null) reader.close();
        if (preview != null) preview.release();
    }

    private static String frontId(CameraManager cameras) throws CameraAccessException {
        for (String id : cameras.getCameraIdList()) {
            Integer facing = cameras.getCameraCharacteristics(id).get(CameraCharacteristics.LENS_FACING);
            if (facing != null && facing == CameraMetadata.LENS_FACING_FRONT) return id;
        }
        throw new FacepadException(Kind.NO_FRONT_CAMERA, "This device has no front camera.");
    }

    /** The largest within 1280x720, which any camera streams twice at once. 4:3 counts double, as it shows more. */
    private static long rank(Size size) {
        long area = (long) size.getWidth() * size.getHeight();
        if (size.getWidth() > 1280 || size.getHeight() > 720) return -area;
        return size.getWidth() * 3 == size.getHeight() * 4 ? 2 * area : area;
    }

    private void deliver(int sensorDegrees) {
        try (Image image = reader.acquireLatestImage()) {
            if (image != null) listener.onImage(image, sensorDegrees);
        }
    }

    /** Camera2 fails with several kinds of unchecked exception, and none may crash the app from this thread. */
    private void guarded(Call call) {
        try {
            if (!isClosed) call.run();
        } catch (FacepadException error) {
            fail(error);
        } catch (CameraAccessException | RuntimeException error) {
            Kind kind = error instanceof SecurityException ? Kind.PERMISSION_DENIED : Kind.CAMERA;
            fail(new FacepadException(kind, "The camera cannot be used: " + error.getMessage(), error));
        }
    }

    private void fail(FacepadException error) {
        if (isClosed) return;
        close();
        listener.onError(error);
    }

    private final class DeviceEvents extends CameraDevice.StateCallback {
        @Override
        public void onOpened(CameraDevice opened) {
            device = opened;
            if (isClosed) opened.close();
            guarded(() -> opened.createCaptureSession(
                    Arrays.asList(preview, reader.getSurface()), new SessionEvents(), handler));
        }

        @Override
        public void onDisconnected(CameraDevice lost) {
            lost.close();
            if (isClosed) return;
            close();
            listener.onLost();
        }

        @Override
        public void onError(CameraDevice failed, int code) {
            failed.close();
            fail(new FacepadException(
                    Kind.CAMERA, "The camera is in use, is disabled or has failed (code " + code + ")."));
        }
    }

    private final class SessionEvents extends CameraCaptureSession.StateCallback {
        @Override
        public void onConfigured(CameraCaptureSession session) {
            guarded(() -> {
                CaptureRequest.Builder request = device.createCaptureRequest(CameraDevice.TEMPLATE_PREVIEW);
                request.addTarget(preview);
                request.addTarget(reader.getSurface());
                session.setRepeatingRequest(request.build(), null, handler);
            });
        }

        @Override
        public void onConfigureFailed(CameraCaptureSession session) {
            fail(new FacepadException(Kind.CAMERA, "The camera cannot stream a preview and YUV frames together."));
        }
    }
}
