package facepad;

import java.nio.ByteBuffer;
import java.util.Locale;

/**
 * A camera frame: three strided byte planes, a colour matrix and an orientation.
 *
 * <p>Each plane runs from its buffer's position to its limit. Direct buffers are read in place, so they must stay valid
 * until the call that takes the frame returns. The factories throw {@link FacepadException} when a plane is too short.
 */
public final class Frame {
    static final int WIDTH = 0, HEIGHT = 1, ROTATION = 2, MIRRORED = 3, COLOR = 4, STRIDES = 5, OFFSETS = 9;
    static final int RGB = 0, BT601_FULL = 1;
    private static final int MAX_SIDE = 32_768, LAST_COLOR = 4;

    final ByteBuffer[] planes;
    final int[] layout;

    private Frame(ByteBuffer first, ByteBuffer second, ByteBuffer third, int... layout) {
        this.planes = new ByteBuffer[] {first.slice(), second.slice(), third.slice()};
        this.layout = layout;
        check();
    }

    /** Android's YUV_420_888. */
    public static Frame yuv420(
            ByteBuffer y, ByteBuffer u, ByteBuffer v, int width, int height, int yRow, int uvRow, int uvPixel) {
        return new Frame(y, u, v, width, height, 0, 0, BT601_FULL, yRow, 1, uvRow, uvPixel, 0, 0, 0);
    }

    /** Y, then interleaved V and U, with no padding. */
    public static Frame nv21(byte[] data, int width, int height) {
        ByteBuffer all = ByteBuffer.wrap(data);
        int chroma = width * height, row = width + width % 2;
        return new Frame(all, all, all, width, height, 0, 0, BT601_FULL, width, 1, row, 2, 0, chroma + 1, chroma);
    }

    /** `rowStride` is in bytes. */
    public static Frame rgba(ByteBuffer pixels, int width, int height, int rowStride) {
        return new Frame(pixels, pixels, pixels, width, height, 0, 0, RGB, rowStride, 4, rowStride, 4, 0, 1, 2);
    }

    /** Any other arrangement, by the twelve numbers of the model file's `layout` input. */
    public static Frame of(ByteBuffer first, ByteBuffer second, ByteBuffer third, int[] layout) {
        FacepadException.require(layout.length == 12, "A layout has 12 numbers.");
        return new Frame(first, second, third, layout.clone());
    }

    /** `degrees` clockwise turn the buffer upright, as CameraX's `rotationDegrees` do. */
    public Frame withRotation(int degrees) {
        return with(ROTATION, degrees);
    }

    /** Whether the upright buffer is a mirror image. Camera frames are not; selfie previews are. */
    public Frame withMirroring(boolean isMirrored) {
        return with(MIRRORED, isMirrored ? 1 : 0);
    }

    /** Of the upright picture. */
    public int getWidth() {
        return layout[layout[ROTATION] % 180 == 0 ? WIDTH : HEIGHT];
    }

    /** Of the upright picture. */
    public int getHeight() {
        return layout[layout[ROTATION] % 180 == 0 ? HEIGHT : WIDTH];
    }

    /** The upright, unmirrored picture in rows of ARGB, to show or to save. No verdict depends on it. */
    public int[] toArgb() {
        return Preview.argb(this);
    }

    /** Where a plane has the byte for a pixel of the buffer. */
    long index(int plane, int x, int y) {
        int shift = plane > 0 && layout[COLOR] != RGB ? 1 : 0, strides = STRIDES + 2 * Math.min(plane, 1);
        return layout[OFFSETS + plane]
                + (long) (y >> shift) * layout[strides]
                + (long) (x >> shift) * layout[strides + 1];
    }

    private Frame with(int slot, int value) {
        int[] changed = layout.clone();
        changed[slot] = value;
        return new Frame(planes[0], planes[1], planes[2], changed);
    }

    private void check() {
        int width = layout[WIDTH], height = layout[HEIGHT], rotation = layout[ROTATION];
        if (rotation < 0 || rotation > 270 || rotation % 90 != 0) {
            throw fault("The rotation must be 0, 90, 180 or 270 degrees clockwise, not %d.", rotation);
        }
        if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_SIDE) {
            throw fault("A frame's sides must be 1 to %d pixels, not %dx%d.", MAX_SIDE, width, height);
        }
        if (layout[COLOR] < 0 || layout[COLOR] > LAST_COLOR) throw fault("There is no colour kind %d.", layout[COLOR]);
        for (int plane = 0; plane < 3; plane++) {
            char name = (layout[COLOR] == RGB ? "RGB" : "YUV").charAt(plane);
            int strides = STRIDES + 2 * Math.min(plane, 1), row = layout[strides], pixel = layout[strides + 1];
            long start = index(plane, 0, 0), needed = index(plane, width - 1, height - 1) + 1;
            if (pixel < 1 || row <= index(plane, width - 1, 0) - start) {
                throw fault("The %c plane's strides (row %d, pixel %d) do not fit its width.", name, row, pixel);
            }
            int size = planes[plane].remaining();
            if (start < 0 || size < needed) {
                throw fault("The %c plane has %d bytes, but its size and strides need %d.", name, size, needed);
            }
        }
    }

    private static FacepadException fault(String format, Object... values) {
        return new FacepadException(FacepadException.Kind.INPUT, String.format(Locale.ROOT, format, values));
    }
}
