package phone;

import static facepad.demo.R.id.*;
import static org.junit.Assert.*;
import static org.junit.Assume.assumeTrue;
import static org.robolectric.Shadows.shadowOf;

import android.Manifest;
import android.app.*;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.graphics.*;
import android.net.Uri;
import android.provider.Settings;
import android.view.ViewGroup;
import android.widget.EditText;
import facepad.Folder;
import facepad.android.*;
import facepad.android.R;
import facepad.demo.*;
import java.io.File;
import org.junit.*;
import org.robolectric.*;
import org.robolectric.shadows.ShadowAlertDialog;

/** The demo app, as its user meets it. */
public class DemoTest extends Phone {
    static final String VERIFIED = "A live person, and the enrolled one.", ENROLLED = "Enrolled. Now try Verify.";

    @Before
    public void open() {
        Keys.install();
        launch(MainActivity.class);
    }

    String finish(String clip) {
        filmUntil(clip, () -> !text(status).isEmpty());
        return text(status);
    }

    /** Waits for a job on one of the app's own threads. */
    String awaitText(int id) throws InterruptedException {
        for (int waits = 0; text(id).endsWith("Working…") && waits < 6000; waits++, settle()) Thread.sleep(50);
        return text(id);
    }

    /** Answers the system's file picker. */
    String pick(String name) throws InterruptedException {
        Intent asked = shadowOf(app.get()).getNextStartedActivityForResult().intent;
        Intent file = name == null ? null : new Intent().setData(Uri.fromFile(new File(name).getAbsoluteFile()));
        shadowOf(app.get()).receiveResult(asked, name == null ? Activity.RESULT_CANCELED : Activity.RESULT_OK, file);
        return awaitText(status);
    }

    void answerPermission(int answer) {
        String[] asked = shadowOf(app.get()).getLastRequestedPermission().requestedPermissions;
        assertArrayEquals(new String[] {Manifest.permission.CAMERA}, asked);
        if (answer == PackageManager.PERMISSION_GRANTED) shadowOf(app.get()).grantPermissions(asked);
        Intent request = shadowOf(app.get()).getNextStartedActivity();
        shadowOf(app.get()).receiveResult(request, Activity.RESULT_OK, new Intent()
                .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES, asked)
                .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_RESULTS, new int[] {answer}));
        settle();
    }

    void paste(String text) {
        tap(ticket);
        AlertDialog dialog = ShadowAlertDialog.getLatestAlertDialog();
        ((EditText) ((ViewGroup) dialog.findViewById(android.R.id.custom)).getChildAt(0)).setText(text);
        screenshot("ticket", dialog.getWindow().getDecorView());
        dialog.getButton(AlertDialog.BUTTON_POSITIVE).performClick();
        settle();
    }

    @Test
    public void aRefusedPermissionLeadsToTheSettingsAndAGrantedOneStartsTheCheck() {
        shadowOf(app.get()).denyPermissions(Manifest.permission.CAMERA);
        screenshot("welcome");
        tap(check);
        answerPermission(PackageManager.PERMISSION_DENIED);
        screenshot("no-permission");
        tap(status);
        assertEquals(Settings.ACTION_APPLICATION_DETAILS_SETTINGS, shadowOf(app.get()).getNextStartedActivity().getAction());
        tap(check);
        answerPermission(PackageManager.PERMISSION_GRANTED);
        screenshot("starting");
        film("live", 3);
        screenshot("checking");
        assertEquals("A live person.", finish("live"));
        screenshot("live");
    }

    @Test
    public void anEnrolmentOutlivesTheActivityUntilItIsForgotten() throws Exception {
        tap(verify);
        assertEquals("Enrol first.", text(status));
        tap(enrol);
        assertEquals(ENROLLED, finish("live"));
        app.close();
        open();

        tap(verify);
        filmUntil("stranger", this::canRetry);
        assertTrue(prompt(), prompt().startsWith("This is not the enrolled face |"));
        screenshot("stranger");
        tap(R.id.facepad_try_again);
        assertEquals(VERIFIED, finish("live"));

        tap(forget);
        assertEquals("Your template is deleted.", awaitText(status));
        Bitmap forgotten = screenshot("forgotten");
        camera.seen = null;
        assertTrue("A face is still on the screen.", !canDraw() || forgotten.sameAs(screenshot("forgotten")));
        assertEquals(0, new File(app.get().getNoBackupFilesDir(), "facepad").list().length);
        tap(verify);
        assertEquals("Enrol first.", text(status));
    }

    @Test
    public void aCheckGoesOnThroughRotationAndTheBackground() {
        tap(check);
        film("dark", 2);
        setInFront(false);
        pass(1000);
        assertFalse(camera.isOpen());
        setInFront(true);
        turnScreen(90);
        film("live", 3);
        screenshot("landscape");
        assertEquals("A live person.", finish("live"));
    }

    @Test
    public void eachFailureSaysWhatToDo() {
        tap(challenge);
        filmUntil("live", () -> prompt().contains("Step 1 of 3"));
        screenshot("challenge");
        tap(check);
        filmUntil("dark", this::canRetry);
        screenshot("too-dark");
        camera.take();
        tap(check);
        screenshot("camera-taken");
        pass(6000);
        assertEquals("The camera is not available. Close other apps that use it | ", prompt());
        screenshot("no-camera");
        tap(check);
        tap(R.id.facepad_cancel);
        assertEquals("Cancelled | ", prompt());
        screenshot("cancelled");
    }

    @Test
    public void aTicketGivesEvidenceToSave() throws Exception {
        paste("fp1:cut");
        assertTrue(text(status).startsWith("The ticket is damaged"));
        String name = "evidence-" + RuntimeEnvironment.getApiLevel();
        paste(" " + new String(Folder.of(new File(".")).read(name + ".ticket")) + "\n");
        assertEquals("A live person.", finish("live"));
        assertEquals("The evidence is saved. Give the file to your server.", pick(name));

        paste("fp1:0123456789abcdef:1,0,0,0,0,0,0,0,0,1");
        assertEquals("Not accepted.", finish("print"));
        assertTrue(pick(null).startsWith("The evidence was not saved"));
    }

    @Test
    public void aPhotoCanBeEnrolled() throws Exception {
        assumeTrue(canDraw());
        tap(enrol_photo);
        assertEquals("Cannot read the picture: it is damaged, or not a picture.", pick("app.xml"));
        tap(enrol_photo);
        assertTrue(pick("orientation-1.jpg").contains("(no face)"));
        screenshot("photo-refused");
        tap(enrol_photo);
        assertEquals(ENROLLED, pick("photo.jpg"));
        tap(verify);
        assertEquals(VERIFIED, finish("live"));
    }

    @Test
    public void aPictureFileIsUprightAndOfBoundedSize() {
        assumeTrue(canDraw());
        for (int orientation = 1; orientation <= 8; orientation++) {
            Uri file = Uri.fromFile(new File("orientation-" + orientation + ".jpg").getAbsoluteFile());
            Bitmap picture = Facepad.bitmap(Facepad.frame(app.get(), file));
            assertEquals(64, picture.getWidth());
            assertTrue("orientation " + orientation, Color.red(picture.getPixel(4, 4)) > 200);
        }
        assertEquals(2000, Facepad.frame(app.get(), Uri.fromFile(new File("photo.jpg").getAbsoluteFile())).getHeight());
    }

    @Test
    public void theSelfTestPasses() throws Exception {
        assumeTrue(canDraw());
        tap(self_test);
        assertEquals(SelfTestActivity.class.getName(), shadowOf(app.get()).getNextStartedActivity().getComponent().getClassName());
        app.close();
        launch(SelfTestActivity.class);
        assertTrue(awaitText(report), text(report).contains("Self-test passed"));
        screenshot("self-test");
    }
}
