package phone;

import android.graphics.Bitmap;
import android.graphics.ImageFormat;
import android.media.Image;
import java.io.File;
import java.nio.ByteBuffer;

/** A frame of a clip that test_android_ui.py wrote: 480x640 ARGB, or 640x480 if the clip's name ends in -wide. */
record Picture(int width, int height, int[] argb) {
    static Picture of(String clip, int index) {
        File folder = new File("clips", clip);
        int[] argb = new int[480 * 640];
        ByteBuffer.wrap(facepad.Folder.of(folder).read("" + index % folder.list().length)).asIntBuffer().get(argb);
        return clip.endsWith("-wide") ? new Picture(640, 480, argb) : new Picture(480, 640, argb);
    }

    Picture turned(int clockwise) {
        if (clockwise % 360 == 0) return this;
        int[] turned = new int[argb.length];
        for (int at = 0; at < argb.length; at++) turned[at % width * height + height - 1 - at / width] = argb[at];
        return new Picture(height, width, turned).turned(clockwise - 90);
    }

    Bitmap toBitmap() {
        return Bitmap.createBitmap(argb, width, height, Bitmap.Config.ARGB_8888);
    }

    /** As most phones give it: full-range BT.601, padded rows, interleaved chroma, and a last row with no padding. */
    Image toYuv(long nanos) {
        int row = width + 32;
        ByteBuffer luma = ByteBuffer.allocateDirect(row * (height - 1) + width);
        ByteBuffer chroma = ByteBuffer.allocateDirect(row * (height / 2 - 1) + width);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                int pixel = argb[y * width + x], red = pixel >> 16 & 255, green = pixel >> 8 & 255, blue = pixel & 255;
                double grey = 0.299 * red + 0.587 * green + 0.114 * blue;
                luma.put(y * row + x, (byte) (grey + 0.5));
                if (x % 2 + y % 2 > 0) continue;
                chroma.put(y / 2 * row + x, (byte) (128.49 + (red - grey) / 1.402));
                chroma.put(y / 2 * row + x + 1, (byte) (128.49 + (blue - grey) / 1.772));
            }
        }
        int length = chroma.capacity() - 1;
        Image.Plane[] planes = {
            Yuv.plane(luma, row, 1), Yuv.plane(chroma.slice(1, length), row, 2), Yuv.plane(chroma.slice(0, length), row, 2)
        };
        return new Yuv(this, planes, nanos);
    }

    private static final class Yuv extends Image {
        private final Picture picture;
        private final Plane[] planes;
        private final long nanos;

        Yuv(Picture picture, Plane[] planes, long nanos) {
            this.picture = picture;
            this.planes = planes;
            this.nanos = nanos;
        }

        static Plane plane(ByteBuffer bytes, int row, int pixel) {
            return new Plane() {
                public ByteBuffer getBuffer() { return bytes; }
                public int getRowStride() { return row; }
                public int getPixelStride() { return pixel; }
            };
        }

        public int getFormat() { return ImageFormat.YUV_420_888; }
        public int getWidth() { return picture.width; }
        public int getHeight() { return picture.height; }
        public long getTimestamp() { return nanos; }
        public Plane[] getPlanes() { return planes; }
        public int getTransform() { return 0; }
        public int getScalingMode() { return 0; }

        /** The camera takes its buffer back. */
        public void close() {
            planes[0].getBuffer().put(0, new byte[planes[0].getBuffer().capacity()]);
        }
    }
}
