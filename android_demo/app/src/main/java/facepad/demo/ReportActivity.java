package facepad.demo;

import android.app.Activity;
import android.os.Build;
import android.os.Bundle;
import android.util.Log;
import android.view.WindowManager;
import android.widget.TextView;
import facepad.FacepadException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Does a long job off the UI thread, and shows and logs its report. */
abstract class ReportActivity extends Activity {
    static final String DEVICE = Build.MODEL + ", Android " + Build.VERSION.RELEASE + ", " + Build.SUPPORTED_ABIS[0];
    /** One job at a time, or each would spoil the other's timings. */
    static final ExecutorService JOBS = Executors.newSingleThreadExecutor();

    abstract String work();

    @Override
    protected void onCreate(Bundle saved) {
        super.onCreate(saved);
        setContentView(R.layout.report);
        getWindow().addFlags(WindowManager.LayoutParams.FLAG_KEEP_SCREEN_ON);
        JOBS.execute(() -> {
            String report;
            try {
                report = work();
            } catch (FacepadException error) {
                report = error.getMessage();
            }
            Log.i("facepad", report);
            show(report);
        });
    }

    final void show(String text) {
        runOnUiThread(() -> ((TextView) findViewById(R.id.report)).setText(text));
    }
}
