package facepad.android;

import android.content.Context;
import android.content.res.TypedArray;
import android.text.TextUtils;
import android.view.View;
import android.widget.FrameLayout;
import android.widget.TextView;
import facepad.Result;
import java.util.ArrayList;
import java.util.List;

/** The guidance, the line of detail under it, and the buttons. */
final class Prompts extends FrameLayout {
    private final TextView guidance, detail;
    private final View cancel, tryAgain;
    private final boolean showsCancel;
    private int step;

    Prompts(Context context, TypedArray style, Runnable onCancel, Runnable onRetry) {
        super(context);
        inflate(context, R.layout.facepad_prompts, this);
        guidance = (TextView) findViewById(R.id.facepad_guidance);
        detail = (TextView) findViewById(R.id.facepad_detail);
        cancel = findViewById(R.id.facepad_cancel);
        tryAgain = findViewById(R.id.facepad_try_again);
        guidance.setTextAppearance(style.getResourceId(R.styleable.LivenessView_facepadGuidanceTextAppearance, 0));
        detail.setTextAppearance(style.getResourceId(R.styleable.LivenessView_facepadDetailTextAppearance, 0));
        showsCancel = style.getBoolean(R.styleable.LivenessView_facepadShowCancel, true);
        cancel.setOnClickListener(view -> onCancel.run());
        tryAgain.setOnClickListener(view -> onRetry.run());
        setOnClickListener(view -> onRetry.run());
        setImportantForAccessibility(IMPORTANT_FOR_ACCESSIBILITY_NO); // the button does the same
        setFocusable(false);
        offer(false, false);
    }

    void offer(boolean canCancel, boolean canRetry) {
        cancel.setVisibility(canCancel && showsCancel ? VISIBLE : GONE);
        tryAgain.setVisibility(canRetry ? VISIBLE : GONE);
        setClickable(canRetry);
    }

    void showProgress(Result result) {
        List<String> details = new ArrayList<>();
        if (result.getStep() > 0) {
            details.add(getContext().getString(R.string.facepad_step, result.getStep(), result.getStepCount()));
        }
        if (!Float.isNaN(result.getTimeLeftMs())) {
            int seconds = (int) Math.ceil(result.getTimeLeftMs() / 1000);
            details.add(getResources().getQuantityString(R.plurals.facepad_time_left, seconds, seconds));
        }
        String text = Guidance.text(getContext(), result);
        show(text, TextUtils.join(", ", details), result.getStep(), result.getStep() > 0);
    }

    void showFailure(Result result) {
        show(Guidance.failure(getContext(), result), Guidance.advice(getContext(), result), 0, true);
    }

    void show(int text) {
        show(getContext().getString(text), "", 0, false);
    }

    void clear() {
        show("", "", 0, false);
    }

    /** A screen reader speaks the detail only when the guidance changes, so that the clock does not chatter. */
    private void show(String text, String details, int step, boolean speaksDetails) {
        if (!details.contentEquals(detail.getText())) detail.setText(details);
        if (step == this.step && text.contentEquals(guidance.getText())) return;
        this.step = step;
        // An action has little time, so it does not wait for the advice before it.
        guidance.setAccessibilityLiveRegion(
                step > 0 ? ACCESSIBILITY_LIVE_REGION_ASSERTIVE : ACCESSIBILITY_LIVE_REGION_POLITE);
        guidance.setText(text);
        guidance.setContentDescription(speaksDetails && !details.isEmpty() ? text + ". " + details : null);
    }
}
