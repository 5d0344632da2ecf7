package facepad.android;

import android.content.Context;
import android.content.res.AssetManager;
import android.graphics.Bitmap;
import android.graphics.ImageFormat;
import android.graphics.PixelFormat;
import android.media.Image;
import android.net.Uri;
import facepad.FacepadException;
import facepad.Folder;
import facepad.Frame;
import facepad.Pipeline;
import java.nio.ByteBuffer;

/** Between Android's types and the core's. */
public final class Facepad {
    private static Pipeline shared;

    private Facepad() {}

    /** As {@link #load}, but once for the process: this is the view's own pipeline, so never close it. */
    public static synchronized Pipeline shared(Context context) {
        if (shared == null) shared = load(context);
        return shared;
    }

    /** The model in assets/facepad/: the app's if it has one there, and otherwise the library's. */
    public static Pipeline load(Context context) {
        return Pipeline.load(assets(context).read("model.onnx"));
    }

    /** assets/facepad/, where an app puts what `facepad export` wrote. */
    public static Folder assets(Context context) {
        AssetManager assets = context.getAssets();
        return name -> assets.open("facepad/" + name);
    }

    /** A Camera2 or CameraX image. No pixel is copied, so keep the image open until the frame has been judged. */
    public static Frame frame(Image image, int rotationDegrees) {
        Image.Plane[] planes = image.getPlanes();
        int width = image.getWidth(), height = image.getHeight(), row = planes[0].getRowStride();
        if (image.getFormat() == PixelFormat.RGBA_8888) {
            return Frame.rgba(rewound(planes[0]), width, height, row).withRotation(rotationDegrees);
        }
        if (image.getFormat() != ImageFormat.YUV_420_888) {
            String message = "The image's format is " + image.getFormat() + "; ask for YUV_420_888 or RGBA_8888.";
            throw new FacepadException(FacepadException.Kind.INPUT, message);
        }
        int uvRow = planes[1].getRowStride(), uvPixel = planes[1].getPixelStride();
        ByteBuffer y = rewound(planes[0]), u = rewound(planes[1]), v = rewound(planes[2]);
        return Frame.yuv420(y, u, v, width, height, row, uvRow, uvPixel).withRotation(rotationDegrees);
    }

    /** An upright bitmap. Its pixels are copied. */
    public static Frame frame(Bitmap bitmap) {
        Bitmap readable =
                bitmap.getConfig() == Bitmap.Config.ARGB_8888 ? bitmap : bitmap.copy(Bitmap.Config.ARGB_8888, false);
        int width = bitmap.getWidth(), height = bitmap.getHeight();
        ByteBuffer pixels = ByteBuffer.allocate(4 * width * height);
        int[] row = new int[width];
        for (int y = 0; y < height; y++) {
            readable.getPixels(row, 0, width, 0, y, width, 1); // in sRGB, whatever the bitmap's own colour space
            for (int argb : row) pixels.putInt(Integer.rotateLeft(argb, 8));
        }
        pixels.rewind();
        return Frame.rgba(pixels, width, height, 4 * width);
    }

    /** A picture file, such as one that the user has picked. It is turned as its EXIF data says. */
    public static Frame frame(Context context, Uri picture) {
        return new PictureFile(context.getContentResolver(), picture).read();
    }

    /** Upright and unmirrored. */
    public static Bitmap bitmap(Frame frame) {
        return Bitmap.createBitmap(frame.toArgb(), frame.getWidth(), frame.getHeight(), Bitmap.Config.ARGB_8888);
    }

    /** Another analyser may have read the plane, and moved its position. */
    private static ByteBuffer rewound(Image.Plane plane) {
        ByteBuffer buffer = plane.getBuffer().duplicate();
        buffer.rewind();
        return buffer;
    }
}
