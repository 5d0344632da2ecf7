package facepad.demo;

import facepad.Benchmark;
import facepad.Folder;
import facepad.Pipeline;
import facepad.SelfTest;
import facepad.android.Facepad;

/** Proves that this phone gives the desktop's scores, and times it. */
public final class SelfTestActivity extends ReportActivity {
    @Override
    String work() {
        Folder exported = Facepad.assets(this);
        try (Pipeline pipeline = Facepad.load(this)) {
            String report = DEVICE + "\n\n" + SelfTest.run(pipeline, exported) + "\n\n";
            show(report + getString(R.string.working));
            return report + Benchmark.run(pipeline, exported, 30);
        }
    }
}
