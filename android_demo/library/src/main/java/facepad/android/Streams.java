package facepad.android;

import android.graphics.ImageFormat;
import android.hardware.camera2.CameraCharacteristics;
import android.util.Range;
import android.util.Size;
import java.util.Arrays;
import java.util.Collections;

/** Chooses among the streams that a camera offers. */
final class Streams {
    private static final int FPS_IN_DIM_LIGHT = 10, FPS = 30;

    private Streams() {}

    static Size size(CameraCharacteristics traits) {
        Size[] sizes = traits.get(CameraCharacteristics.SCALER_STREAM_CONFIGURATION_MAP)
                .getOutputSizes(ImageFormat.YUV_420_888);
        return Collections.max(Arrays.asList(sizes), (one, other) -> Long.compare(rank(one), rank(other)));
    }

    /** A fixed 30 frames a second would cap the exposure, and a dim room would give dark, noisy frames. */
    static Range<Integer> frameRates(CameraCharacteristics traits) {
        Range<Integer>[] ranges = traits.get(CameraCharacteristics.CONTROL_AE_AVAILABLE_TARGET_FPS_RANGES);
        return Collections.min(Arrays.asList(ranges), (one, other) -> Integer.compare(cost(one), cost(other)));
    }

    /** The largest within 1280x720, which any camera streams twice at once. 4:3 counts double, as it shows more. */
    private static long rank(Size size) {
        long area = (long) size.getWidth() * size.getHeight();
        if (size.getWidth() > 1280 || size.getHeight() > 720) return -area;
        return size.getWidth() * 3 == size.getHeight() * 4 ? 2 * area : area;
    }

    private static int cost(Range<Integer> range) {
        return 2 * Math.abs(range.getLower() - FPS_IN_DIM_LIGHT) + Math.abs(range.getUpper() - FPS);
    }
}
