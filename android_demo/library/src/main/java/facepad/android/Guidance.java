package facepad.android;

import android.content.Context;
import facepad.FacepadException;
import facepad.Reason;
import facepad.Result;

/** What to show the user, as string resources that an app can reword or translate. */
public final class Guidance {
    private Guidance() {}

    /** For a session that is still going. A plugin's reason has the model's text, unless the app defines its own. */
    public static String text(Context context, Result result) {
        int string = result.getReason() == Reason.UNKNOWN
                ? context.getResources()
                        .getIdentifier("facepad_" + result.getReasonName(), "string", context.getPackageName())
                : of(result.getReason());
        return string == 0 ? result.getGuidance() : context.getString(string);
    }

    /** The resource for a built-in reason, in a session that is still going. */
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
            default: return R.string.facepad_hold_still;
        }
    }

    public static int of(FacepadException error) {
        switch (error.getKind()) {
            case PERMISSION_DENIED: return R.string.facepad_permission_denied;
            case NO_FRONT_CAMERA: return R.string.facepad_no_front_camera;
            case CAMERA: return R.string.facepad_camera_error;
            default: return R.string.facepad_failed;
        }
    }
}
