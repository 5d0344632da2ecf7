package facepad.demo;

import android.Manifest;
import android.app.Activity;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.content.res.Configuration;
import android.net.Uri;
import android.os.Bundle;
import android.provider.Settings;
import android.widget.ImageView;
import android.widget.LinearLayout;
import android.widget.LinearLayout.LayoutParams;
import android.widget.TextView;
import facepad.FacepadException;
import facepad.Options;
import facepad.TemplateStore;
import facepad.android.Keystore;
import facepad.android.LivenessView;
import facepad.android.Outcome;

public final class MainActivity extends Activity {
    private static final String USER = "me";

    private LivenessView liveness;
    private TextView status;
    private ImageView bestFrame;
    private Options awaitingPermission;

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.main);
        liveness = (LivenessView) findViewById(R.id.liveness);
        status = (TextView) findViewById(R.id.status);
        bestFrame = (ImageView) findViewById(R.id.best_frame);
        onTap(R.id.check, () -> start(new Options()));
        onTap(R.id.challenge, () -> start(new Options().withChallenge(3)));
        onTap(R.id.enrol, () -> start(new Options().withEnrollment()));
        onTap(R.id.verify, this::verify);
        onTap(R.id.forget, this::forget);
        onTap(R.id.self_test, () -> startActivity(new Intent(this, SelfTestActivity.class)));
        arrange(getResources().getConfiguration());
    }

    /** The activity handles rotation itself, so that a check goes on through it. */
    @Override
    public void onConfigurationChanged(Configuration changed) {
        super.onConfigurationChanged(changed);
        arrange(changed);
    }

    private void arrange(Configuration screen) {
        boolean isWide = screen.orientation == Configuration.ORIENTATION_LANDSCAPE;
        ((LinearLayout) findViewById(R.id.screen))
                .setOrientation(isWide ? LinearLayout.HORIZONTAL : LinearLayout.VERTICAL);
        findViewById(R.id.controls)
                .setLayoutParams(
                        isWide
                                ? new LayoutParams(LayoutParams.MATCH_PARENT, LayoutParams.MATCH_PARENT, 1)
                                : new LayoutParams(LayoutParams.MATCH_PARENT, LayoutParams.WRAP_CONTENT));
    }

    @Override
    public void onRequestPermissionsResult(int request, String[] permissions, int[] answers) {
        if (answers.length == 0) return; // interrupted
        if (answers[0] != PackageManager.PERMISSION_GRANTED) {
            // After two refusals Android stops asking, and only the settings can change it.
            Uri app = Uri.fromParts("package", getPackageName(), null);
            status.setText(R.string.no_permission);
            status.setOnClickListener(
                    view -> startActivity(new Intent(Settings.ACTION_APPLICATION_DETAILS_SETTINGS, app)));
        } else if (awaitingPermission != null) {
            start(awaitingPermission);
        }
    }

    private void start(Options options) {
        boolean isAllowed = checkSelfPermission(Manifest.permission.CAMERA) == PackageManager.PERMISSION_GRANTED;
        awaitingPermission = isAllowed ? null : options;
        if (isAllowed) {
            liveness.start(options, outcome -> showingErrors(() -> show(outcome)));
        } else {
            requestPermissions(new String[] {Manifest.permission.CAMERA}, 0);
        }
    }

    private void show(Outcome outcome) {
        if (outcome.getError() != null) throw outcome.getError();
        bestFrame.setImageBitmap(outcome.getBestFrame());
        // A real app would not say why an attempt failed, as that coaches an attacker.
        status.setText(String.valueOf(outcome.getResult()));
        if (outcome.getTemplate() != null) { // only a session that ended live has one
            Keystore.templates(this).save(USER, outcome.getTemplate());
            status.setText(R.string.enrolled);
        }
    }

    private void verify() {
        TemplateStore templates = Keystore.templates(this);
        if (templates.has(USER)) {
            start(new Options().withTemplate(templates.load(USER)));
        } else {
            status.setText(R.string.not_enrolled);
        }
    }

    private void forget() {
        Keystore.templates(this).delete(USER);
        status.setText(R.string.forgotten);
    }

    private void onTap(int button, Runnable action) {
        findViewById(button).setOnClickListener(view -> {
            liveness.stop();
            bestFrame.setImageBitmap(null);
            status.setText("");
            status.setOnClickListener(null);
            showingErrors(action);
        });
    }

    private void showingErrors(Runnable action) {
        try {
            action.run();
        } catch (FacepadException error) {
            status.setText(error.getMessage());
        }
    }
}
