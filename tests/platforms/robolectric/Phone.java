package phone;

import static org.junit.Assert.*;
import static org.robolectric.Shadows.shadowOf;

import android.Manifest;
import android.app.Activity;
import android.graphics.*;
import android.os.Looper;
import android.view.View;
import android.widget.TextView;
import facepad.android.R;
import java.io.*;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.junit.*;
import org.junit.runner.RunWith;
import org.robolectric.*;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.annotation.Config;
import org.robolectric.shadows.*;

/** What the tests share: a screen, a camera, a clock, and a user who taps and reads. */
@RunWith(RobolectricTestRunner.class)
@Config(
        qualifiers = "w360dp-h740dp-port-hdpi",
        shadows = {
            Camera.Manager.class, Camera.Device.class, Camera.Stream.class, Camera.Request.class, Camera.Reader.class,
            Preview.class
        })
public abstract class Phone {
    static final int FRAME_MS = 100;

    ActivityController<? extends Activity> app;
    Camera camera;

    @Before
    public void switchOn() {
        camera = Camera.install();
        shadowOf(RuntimeEnvironment.getApplication()).grantPermissions(Manifest.permission.CAMERA);
    }

    @After
    public void leavesTheCameraFree() {
        if (app == null) return;
        app.close();
        settle();
        assertFalse(camera.isOpen());
        assertEquals(0, camera.watchers.size());
    }

    /** Lets the UI's thread and the camera's answer each other. */
    static void settle() {
        for (int round = 0; round < 6; round++) {
            for (Looper looper : ShadowLooper.getAllLoopers()) shadowOf(looper).idle();
        }
    }

    static void pass(int ms) {
        for (settle(); ms > 0; ms -= FRAME_MS) {
            ShadowSystemClock.advanceBy(Duration.ofMillis(FRAME_MS));
            settle();
        }
    }

    void film(String clip, int frames) {
        for (int index = 0; index < frames; index++) {
            pass(FRAME_MS);
            camera.capture(clip);
            settle();
        }
    }

    void filmUntil(String clip, BooleanSupplier isDone) {
        for (int frames = 0; !isDone.getAsBoolean(); frames++) {
            assertTrue("Still showing: " + prompt(), frames < 200);
            film(clip, 1);
        }
    }

    void launch(Class<? extends Activity> activity) {
        app = Robolectric.buildActivity(activity).setup();
        setWindowVisible(true);
    }

    void setInFront(boolean isInFront) {
        if (isInFront) app.restart().resume();
        else app.pause().stop();
        setWindowVisible(isInFront);
    }

    /** Robolectric's life cycle leaves out what the window manager does. */
    private void setWindowVisible(boolean isVisible) {
        app.get().getWindow().getDecorView().getViewRootImpl().dispatchAppVisibility(isVisible);
        pass(FRAME_MS);
    }

    void turnScreen(int degrees) {
        camera.screenDegrees = degrees;
        if (degrees != 180) {
            RuntimeEnvironment.setQualifiers(degrees == 0 ? "+port" : "+land");
            app.configurationChange();
        }
        shadowOf(ShadowDisplay.getDefaultDisplay()).setRotation(degrees / 90);
        pass(FRAME_MS);
    }

    View find(int id) {
        return app.get().findViewById(id);
    }

    String text(int id) {
        return ((TextView) find(id)).getText().toString();
    }

    String prompt() {
        return text(R.id.facepad_guidance) + " | " + text(R.id.facepad_detail);
    }

    boolean canRetry() {
        return find(R.id.facepad_try_again).isShown();
    }

    void tap(int id) {
        assertTrue(find(id).isShown());
        find(id).performClick();
        settle();
    }

    Bitmap screenshot(String name) {
        return screenshot(name, app.get().getWindow().getDecorView());
    }

    /** Also saved, as screenshots/NAME.png. */
    static Bitmap screenshot(String name, View screen) {
        pass(FRAME_MS);
        if (!canDraw()) return null;
        Bitmap picture = Bitmap.createBitmap(screen.getWidth(), screen.getHeight(), Bitmap.Config.ARGB_8888);
        screen.jumpDrawablesToCurrentState();
        screen.draw(new Canvas(picture));
        try (OutputStream file = new FileOutputStream("screenshots/" + name + ".png")) {
            picture.compress(Bitmap.CompressFormat.PNG, 100, file);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        return picture;
    }

    /** Robolectric has Android's own graphics from API 26. */
    static boolean canDraw() {
        return RuntimeEnvironment.getApiLevel() >= 26;
    }
}
