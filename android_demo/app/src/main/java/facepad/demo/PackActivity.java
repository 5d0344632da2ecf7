package facepad.demo;

import facepad.PackRunner;
import java.io.File;

/** Runs the evaluation pack that adb has pushed. docs/on-device-evaluation.md has the commands. */
public final class PackActivity extends ReportActivity {
    private static final int STEPS_A_NOTICE = 20;

    @Override
    String work() {
        File folder = getExternalFilesDir(null), results = new File(folder, "results.tsv");
        results.delete(); // an earlier run's must not pass for this one's
        PackRunner.run(new File(folder, "pack"), results, DEVICE, (done, total) -> {
            if (done % STEPS_A_NOTICE == 0) show(getString(R.string.steps, done, total));
        });
        return getString(R.string.pack_done, results);
    }
}
