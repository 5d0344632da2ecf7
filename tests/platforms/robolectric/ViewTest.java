package phone;

import static android.hardware.camera2.CaptureRequest.CONTROL_AE_TARGET_FPS_RANGE;
import static org.junit.Assert.*;
import static org.junit.Assume.assumeTrue;
import static org.robolectric.Shadows.shadowOf;

import android.Manifest;
import android.app.Activity;
import android.graphics.Bitmap;
import android.graphics.Color;
import android.util.*;
import android.view.*;
import facepad.*;
import facepad.FacepadException.Kind;
import facepad.android.*;
import facepad.android.R;
import java.util.*;
import java.util.stream.*;
import org.junit.*;
import org.robolectric.*;

/** A LivenessView in an app of one's own. */
public class ViewTest extends Phone {
    final List<Outcome> outcomes = new ArrayList<>();
    LivenessView view;

    @Before
    public void open() {
        launch(Activity.class);
        show(null);
    }

    void show(AttributeSet attributes) {
        app.get().setContentView(view = new LivenessView(app.get(), attributes));
        pass(FRAME_MS);
    }

    void start(Options options) {
        view.start(options, outcomes::add);
        settle();
    }

    Outcome finish(String clip) {
        filmUntil(clip, () -> !outcomes.isEmpty());
        return outcome();
    }

    /** However a check ends, it does so once, and gives back the camera and the screen. */
    Outcome outcome() {
        pass(6000);
        assertEquals(1, outcomes.size());
        assertFalse(camera.isOpen() || view.getKeepScreenOn() || canRetry() || find(R.id.facepad_cancel).isShown());
        return outcomes.remove(0);
    }

    @Test
    public void aLiveFacePassesWithItsBestFrame() {
        start(new Options());
        assertTrue(view.getKeepScreenOn());
        assertEquals("Starting the camera… | ", prompt());
        assertEquals(new Size(640, 480), camera.reader.size);
        assertEquals(Range.create(8, 30), camera.request.get(CONTROL_AE_TARGET_FPS_RANGE));
        Outcome outcome = finish("live");
        assertTrue(outcome.isLive());
        assertEquals("Done | ", prompt());
        assertNull(outcome.getTemplate());
        assertNull(outcome.getEvidence());
        assertShows("live", outcome.getBestFrame());
    }

    @Test
    public void aPrintUsesUpItsAttemptsAndIsToldNothing() {
        view.setMaxAttempts(2);
        start(new Options());
        filmUntil("print", this::canRetry);
        assertEquals("That did not work | Face the camera in good, even light", prompt());
        film("live", 60);
        assertTrue(canRetry() && outcomes.isEmpty() && !view.getKeepScreenOn());
        tap(R.id.facepad_try_again);
        Outcome outcome = finish("print");
        assertEquals(Verdict.ATTACK, outcome.getResult().getVerdict());
        assertNull(outcome.getBestFrame());
    }

    @Test
    public void aFailureNamesItsCauseAndARetryCanPass() {
        start(new Options().withTimeoutMs(4000));
        film("dark", 11);
        assertEquals("Find more light | 3 seconds left", prompt());
        filmUntil("dark", this::canRetry);
        assertEquals("Time ran out | Find more light", prompt());
        assertEquals("Time ran out. Find more light", find(R.id.facepad_guidance).getContentDescription());
        tap(R.id.facepad_try_again);
        assertTrue(view.getKeepScreenOn());
        assertTrue(finish("live").isLive());
    }

    @Test
    public void aChallengeShowsAndSpeaksItsStepButNotEachSecond() {
        start(new Options().withChallenge(2, Action.OPEN_MOUTH, Action.NOD).withActionLimitMs(4000));
        filmUntil("live", () -> prompt().contains("Step"));
        View guidance = find(R.id.facepad_guidance);
        String spoken = text(R.id.facepad_guidance) + ". Step 1 of 2, 2 seconds left";
        assertEquals(View.ACCESSIBILITY_LIVE_REGION_ASSERTIVE, guidance.getAccessibilityLiveRegion());
        film("live", 12);
        assertEquals("Step 1 of 2, 1 second left", text(R.id.facepad_detail));
        assertEquals(spoken, guidance.getContentDescription());
        filmUntil("live", this::canRetry);
        assertEquals("The steps were not completed | Make each move as soon as it is asked for", prompt());
        assertEquals(View.ACCESSIBILITY_LIVE_REGION_POLITE, guidance.getAccessibilityLiveRegion());
    }

    @Test
    public void cancellingCallsBackAndStoppingDoesNot() {
        start(new Options());
        film("live", 1);
        tap(R.id.facepad_cancel);
        view.cancel();
        Outcome outcome = outcome();
        assertTrue(outcome.isCancelled() && !outcome.isLive());

        start(new Options());
        film("live", 1);
        view.stop();
        pass(6000);
        assertTrue(outcomes.isEmpty() && !camera.isOpen() && !view.getKeepScreenOn());
    }

    @Test
    public void aSecondStartReplacesTheFirstEvenWhileTheCameraOpens() {
        view.start(outcome -> fail("The first check was stopped."));
        start(new Options());
        assertTrue(finish("live").isLive());
    }

    @Test
    public void aPauseFreesTheCameraAndTheCheckGoesOnAfterIt() {
        start(new Options().withTimeoutMs(30_000));
        film("live", 1);
        setInFront(false);
        pass(8000);
        assertTrue(outcomes.isEmpty() && !camera.isOpen() && !view.getKeepScreenOn());
        setInFront(true);
        assertTrue(finish("live").isLive());
    }

    @Test
    public void aCameraThatGivesNoFramesEndsTheCheck() {
        start(new Options());
        pass(4500);
        assertTrue(outcomes.isEmpty());
        assertEquals(Kind.CAMERA, outcome().getError().getKind());

        start(new Options());
        film("live", 1);
        assertEquals("The camera gave no frame for 5 seconds.", outcome().getError().getMessage());
    }

    @Test
    public void aCameraWhoseClockIsStuckEndsTheCheck() {
        camera.isClockStuck = true;
        start(new Options());
        assertEquals(Kind.CAMERA, finish("dark").getError().getKind());
    }

    @Test
    public void aViewWithNoSizeSaysSo() {
        app.get().setContentView(view = new LivenessView(app.get()), new ViewGroup.LayoutParams(0, 0));
        start(new Options());
        assertTrue(outcome().getError().getMessage().contains("needs a size"));
    }

    @Test
    public void theCameraOpensAgainOnceItIsFree() {
        start(new Options());
        film("live", 1);
        camera.take();
        pass(2000);
        assertEquals("Waiting for the camera… | ", prompt());
        assertFalse(camera.isOpen());
        camera.free();
        assertTrue(finish("live").isLive());
    }

    @Test
    public void aCameraThatStaysTakenEndsTheCheck() {
        camera.take();
        start(new Options());
        assertEquals(Kind.CAMERA, outcome().getError().getKind());
        camera.free();
        pass(1000);
        assertFalse(camera.isOpen());
    }

    @Test
    public void eachFaultHasItsKind() {
        start(new Options());
        camera.breakDown.run();
        assertTrue(outcome().getError().getMessage().contains("has failed"));
        start(new Options().withChallenge(9));
        assertEquals(Kind.INPUT, outcome().getError().getKind());
        camera.fault = new IllegalArgumentException("Unknown camera");
        start(new Options());
        assertEquals(Kind.CAMERA, outcome().getError().getKind());
        Camera.manager().removeCamera(Camera.ID);
        start(new Options());
        assertEquals(Kind.NO_FRONT_CAMERA, outcome().getError().getKind());
        shadowOf(RuntimeEnvironment.getApplication()).denyPermissions(Manifest.permission.CAMERA);
        start(new Options());
        assertEquals(Kind.PERMISSION_DENIED, outcome().getError().getKind());
        assertEquals("Allow the camera for this app, then try again | ", prompt());
    }

    @Test
    public void theSensorsOrientationIsReadAtEachOpening() {
        for (int degrees : new int[] {90, 0}) {
            start(new Options());
            film("dark", 1);
            view.setVisibility(View.INVISIBLE);
            settle();
            camera.remount(degrees);
            view.setVisibility(View.VISIBLE);
            assertShows(degrees == 0 ? "live-wide" : "live", finish("live").getBestFrame());
        }
    }

    @Test
    public void aHalfTurnOfTheScreenIsFollowed() {
        start(new Options());
        film("dark", 1);
        turnScreen(180);
        assertShows("live", finish("live").getBestFrame());
    }

    @Test
    public void coloursComeFromTheThemeOrFromAttributes() {
        assumeTrue(canDraw());
        app.get().setTheme(android.R.style.Theme_Material_Light_NoActionBar);
        show(null);
        start(new Options());
        film("live", 3);
        assertTrue(Color.luminance(corner(screenshot("light-theme"))) > 0.5);

        show(Robolectric.buildAttributeSet()
                .addAttribute(R.attr.facepadShadeColor, "#123456")
                .addAttribute(R.attr.facepadOvalColor, "#ffff00")
                .addAttribute(R.attr.facepadOvalWidth, "60%")
                .addAttribute(R.attr.facepadOvalStrokeWidth, "12dp")
                .addAttribute(R.attr.facepadGuidanceTextAppearance, "@android:style/TextAppearance.Material.Large.Inverse")
                .addAttribute(R.attr.facepadDetailTextAppearance, "@android:style/TextAppearance.Material.Small.Inverse")
                .addAttribute(R.attr.facepadShowCancel, "false")
                .build());
        start(new Options());
        Bitmap screen = screenshot("attributes");
        int[] at = new int[2];
        view.getLocationInWindow(at);
        assertEquals(0xff123456, corner(screen));
        int ovalWidth = (int) (0.6 * view.getHeight() * 480 / 640);
        assertEquals(Color.YELLOW, screen.getPixel((view.getWidth() - ovalWidth) / 2, at[1] + view.getHeight() / 2));
        assertFalse(find(R.id.facepad_cancel).isShown());
    }

    static int corner(Bitmap screen) {
        return screen.getPixel(2, screen.getHeight() - 2);
    }

    /** One of the clip's frames: upright, unmirrored and in its true colours. */
    static void assertShows(String clip, Bitmap bitmap) {
        int[] shown = new int[bitmap.getWidth() * bitmap.getHeight()];
        bitmap.getPixels(shown, 0, bitmap.getWidth(), 0, 0, bitmap.getWidth(), bitmap.getHeight());
        DoubleStream errors = IntStream.range(0, 16).mapToDouble(index -> redError(Picture.of(clip, index).argb(), shown));
        assertEquals(0, errors.min().getAsDouble(), 2);
    }

    static double redError(int[] one, int[] other) {
        return IntStream.iterate(0, at -> at < one.length, at -> at + 101)
                .map(at -> Math.abs(Color.red(one[at]) - Color.red(other[at])))
                .average()
                .getAsDouble();
    }
}
