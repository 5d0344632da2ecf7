package facepad.android;

import android.hardware.camera2.CameraManager;
import android.os.Handler;

/** Waits for a camera to be free again, and says so once. */
final class CameraWatch extends CameraManager.AvailabilityCallback {
    /** A camera can be free and still refuse to open, while another camera is in use. */
    private static final long PAUSE_MS = 300;

    private final CameraManager cameras;
    private final String id;
    private final Handler handler;
    private final Runnable onFree, register;
    private boolean isOver;

    CameraWatch(CameraManager cameras, String id, Handler handler, Runnable onFree) {
        this.cameras = cameras;
        this.id = id;
        this.handler = handler;
        this.onFree = onFree;
        register = () -> cameras.registerAvailabilityCallback(this, handler); // it then reports each camera at once
        handler.postDelayed(register, PAUSE_MS);
    }

    @Override
    public void onCameraAvailable(String available) {
        if (isOver || !available.equals(id)) return;
        cancel();
        onFree.run();
    }

    void cancel() {
        isOver = true;
        handler.removeCallbacks(register);
        cameras.unregisterAvailabilityCallback(this);
    }
}
