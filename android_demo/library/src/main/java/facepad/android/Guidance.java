package facepad.android;

import android.content.Context;
import facepad.FacepadException;
import facepad.Reason;
import facepad.Result;
import java.util.EnumSet;
import java.util.Set;

/** What to show the user, as string resources that an app can reword or translate. */
public final class Guidance {
    private static final Set<Reason> NAMED_ENDINGS =
            EnumSet.of(Reason.NO_MATCH, Reason.TIMED_OUT, Reason.ENDED_EARLY, Reason.CHALLENGE_FAILED);
    private static final Set<Reason> NO_ADVICE =
            EnumSet.of(Reason.UNCERTAIN, Reason.HOLD_STILL, Reason.BAD_STATE, Reason.BAD_SETTINGS);

    private Guidance() {}

    /** The text for a result's reason. A plugin's reason has the model's text, unless the app defines its own. */
    public static String text(Context context, Result result) {
        return text(context, result.getReason(), result.getReasonName(), result.getGuidance());
    }

    /** What happened, for a final result that is not live. No text tells an attack from another failure. */
    public static String failure(Context context, Result result) {
        Reason ending = result.getCause() == Reason.NO_MATCH ? Reason.NO_MATCH : result.getReason();
        return context.getString(NAMED_ENDINGS.contains(ending) ? of(ending) : R.string.facepad_failed);
    }

    /** What to do about it: the text of the result's cause, or general advice if the cause holds none. */
    public static String advice(Context context, Result result) {
        Reason cause = result.getCause();
        boolean isSilent = cause == null || NAMED_ENDINGS.contains(cause) || NO_ADVICE.contains(cause);
        if (isSilent) return context.getString(R.string.facepad_general_advice);
        return text(context, cause, result.getCauseName(), result.getCauseGuidance());
    }

    /** The resource for a built-in reason. */
    public static int of(Reason reason) {
        switch (reason) {
            case NO_FACE: return R.string.facepad_no_face;
            case SEVERAL_FACES: return R.string.facepad_several_faces;
            case SIDEWAYS: return R.string.facepad_sideways;
            case TOO_FAR: return R.string.facepad_too_far;
            case TOO_CLOSE: return R.string.facepad_too_close;
            case CUT_OFF: return R.string.facepad_cut_off;
            case TOO_DARK: return R.string.facepad_too_dark;
            case TOO_BRIGHT: return R.string.facepad_too_bright;
            case BLURRED: return R.string.facepad_blurred;
            case TURNED_AWAY: return R.string.facepad_turned_away;
            case NO_COLOR: return R.string.facepad_no_color;
            case TURN_LEFT: return R.string.facepad_turn_left;
            case TURN_RIGHT: return R.string.facepad_turn_right;
            case NOD: return R.string.facepad_nod;
            case BLINK: return R.string.facepad_blink;
            case OPEN_MOUTH: return R.string.facepad_open_mouth;
            case LOOK_STRAIGHT: return R.string.facepad_look_straight;
            case FACE_COVERED: return R.string.facepad_face_covered;
            case EYES_SHUT: return R.string.facepad_eyes_shut;
            case TURN_HEAD: return R.string.facepad_turn_head;
            case NO_MATCH: return R.string.facepad_no_match;
            case TIMED_OUT: return R.string.facepad_timed_out;
            case ENDED_EARLY: return R.string.facepad_ended_early;
            case CHALLENGE_FAILED: return R.string.facepad_challenge_failed;
            case WRONG_ACTION: return R.string.facepad_wrong_action;
            case LATE_ACTION: return R.string.facepad_late_action;
            case LOOKS_LIVE: return R.string.facepad_passed;
            case UNCERTAIN: return R.string.facepad_failed;
            case LOOKS_LIKE_ATTACK: return R.string.facepad_failed;
            case BAD_STATE: return R.string.facepad_failed;
            case BAD_SETTINGS: return R.string.facepad_failed;
            default: return R.string.facepad_hold_still;
        }
    }

    public static int of(FacepadException error) {
        switch (error.getKind()) {
            case PERMISSION_DENIED: return R.string.facepad_permission_denied;
            case NO_FRONT_CAMERA: return R.string.facepad_no_front_camera;
            case CAMERA: return R.string.facepad_camera_error;
            case CANCELLED: return R.string.facepad_cancelled;
            default: return R.string.facepad_failed;
        }
    }

    private static String text(Context context, Reason reason, String name, String modelText) {
        int string = reason == Reason.UNKNOWN
                ? context.getResources().getIdentifier("facepad_" + name, "string", context.getPackageName())
                : of(reason);
        return string == 0 ? modelText : context.getString(string);
    }
}
