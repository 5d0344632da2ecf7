package facepad.demo;

import android.Manifest;
import android.app.Activity;
import android.app.AlertDialog;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.content.res.Configuration;
import android.net.Uri;
import android.os.Bundle;
import android.provider.Settings;
import android.util.Log;
import android.widget.EditText;
import android.widget.ImageView;
import android.widget.LinearLayout;
import android.widget.LinearLayout.LayoutParams;
import android.widget.TextView;
import facepad.FacepadException;
import facepad.Options;
import facepad.Result;
import facepad.TemplateStore;
import facepad.android.Facepad;
import facepad.android.Keystore;
import facepad.android.LivenessView;
import facepad.android.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Supplier;

public final class MainActivity extends Activity {
    private static final String USER = "me";
    private static final int PICK_PHOTO = 1, SAVE_EVIDENCE = 2;

    private LivenessView liveness;
    private TextView status;
    private ImageView bestFrame;
    private Options awaitingPermission;
    private byte[] evidence;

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
        onTap(R.id.enrol_photo, () -> pickFile(Intent.ACTION_OPEN_DOCUMENT, "image/*", PICK_PHOTO));
        onTap(R.id.ticket, this::askForTicket);
        onTap(R.id.verify, this::verify);
        onTap(R.id.forget, () -> inBackground(this::forget));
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

    @Override
    protected void onActivityResult(int request, int answer, Intent picked) {
        Uri file = answer == RESULT_OK ? picked.getData() : null;
        if (request == SAVE_EVIDENCE) {
            byte[] unsaved = evidence;
            evidence = null;
            inBackground(() -> save(unsaved, file));
        } else if (file != null) {
            inBackground(() -> enrol(file));
        }
    }

    private void pickFile(String action, String type, int request) {
        Intent intent = new Intent(action).addCategory(Intent.CATEGORY_OPENABLE).setType(type);
        startActivityForResult(intent.putExtra(Intent.EXTRA_TITLE, "evidence.bin"), request);
    }

    /** The demo has no network, so the user carries the ticket in and the evidence out. */
    private void askForTicket() {
        EditText text = new EditText(this);
        new AlertDialog.Builder(this)
                .setTitle(R.string.paste_ticket)
                .setView(text)
                .setNegativeButton(android.R.string.cancel, null)
                .setPositiveButton(R.string.start, (dialog, button) -> showingErrors(
                        () -> start(new Options().withTicket(text.getText().toString().trim()))))
                .show();
    }

    private String save(byte[] content, Uri file) {
        if (content == null || file == null) return getString(R.string.evidence_dropped);
        try (OutputStream stream = getContentResolver().openOutputStream(file, "wt")) {
            stream.write(content);
        } catch (IOException error) {
            return getString(R.string.evidence_dropped) + " " + error.getMessage();
        }
        return getString(R.string.evidence_saved);
    }

    /** An identity card, say. Verify then compares it with the live face. */
    private String enrol(Uri photo) {
        Result result = Facepad.shared(this).enroll(Facepad.frame(this, photo));
        if (result.getTemplate() == null) {
            return getString(R.string.photo_refused, result.getReasonName().replace('_', ' '));
        }
        Keystore.templates(this).save(USER, result.getTemplate());
        return getString(R.string.enrolled);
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
        if (outcome.isCancelled()) return;
        if (outcome.getError() != null) throw outcome.getError();
        Log.i("facepad", String.valueOf(outcome.getResult())); // on the screen, the verdict would coach an attacker
        bestFrame.setImageBitmap(outcome.getBestFrame());
        if (!outcome.isLive()) {
            status.setText(R.string.refused);
        } else if (outcome.getTemplate() != null) {
            Keystore.templates(this).save(USER, outcome.getTemplate());
            status.setText(R.string.enrolled);
        } else {
            status.setText(outcome.getResult().isMatch() ? R.string.verified : R.string.live);
        }
        evidence = outcome.getEvidence();
        if (evidence != null) pickFile(Intent.ACTION_CREATE_DOCUMENT, "application/octet-stream", SAVE_EVIDENCE);
    }

    private void verify() {
        TemplateStore templates = Keystore.templates(this);
        if (templates.has(USER)) {
            start(new Options().withTemplate(templates.load(USER)));
        } else {
            status.setText(R.string.not_enrolled);
        }
    }

    /** It waits its turn, so that a photo which is still being enrolled is forgotten too. */
    private String forget() {
        Keystore.templates(this).delete(USER);
        return getString(R.string.forgotten);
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
            runOnUiThread(() -> status.setText(error.getMessage()));
        }
    }

    /** The job returns the text to show. */
    private void inBackground(Supplier<String> job) {
        status.setText(R.string.working);
        ReportActivity.JOBS.execute(() -> showingErrors(() -> {
            String text = job.get();
            runOnUiThread(() -> status.setText(text));
        }));
    }
}
