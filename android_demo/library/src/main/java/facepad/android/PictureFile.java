package facepad.android;

import android.content.ContentResolver;
import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import android.media.ExifInterface;
import android.net.Uri;
import facepad.FacepadException;
import facepad.FacepadException.Kind;
import facepad.Frame;
import java.io.IOException;
import java.io.InputStream;

/** Decodes a picture within a phone's memory, whatever its size. */
final class PictureFile {
    private static final long MAX_PIXELS = 5_000_000;
    /** By EXIF orientation, 0 to 8: the clockwise turn, and whether the turned picture is a mirror image. */
    private static final int[] DEGREES = {0, 0, 0, 180, 180, 90, 90, 270, 270}, MIRRORED = {0, 0, 1, 0, 1, 1, 0, 1, 0};

    private final ContentResolver files;
    private final Uri uri;

    PictureFile(ContentResolver files, Uri uri) {
        this.files = files;
        this.uri = uri;
    }

    Frame read() {
        try {
            BitmapFactory.Options options = new BitmapFactory.Options();
            options.inJustDecodeBounds = true;
            decode(options);
            options.inJustDecodeBounds = false;
            options.inSampleSize = 1;
            for (long pixels = (long) options.outWidth * options.outHeight; pixels > MAX_PIXELS; pixels /= 4) {
                options.inSampleSize *= 2;
            }
            Bitmap bitmap = decode(options);
            if (bitmap == null) throw new IOException("it is damaged, or not a picture");
            int orientation = orientation();
            return Facepad.frame(bitmap).withRotation(DEGREES[orientation]).withMirroring(MIRRORED[orientation] == 1);
        } catch (IOException | SecurityException error) {
            throw new FacepadException(Kind.INPUT, "Cannot read the picture: " + error.getMessage() + ".", error);
        }
    }

    private Bitmap decode(BitmapFactory.Options options) throws IOException {
        try (InputStream stream = files.openInputStream(uri)) {
            return BitmapFactory.decodeStream(stream, null, options);
        }
    }

    private int orientation() throws IOException {
        try (InputStream stream = files.openInputStream(uri)) {
            int orientation = new ExifInterface(stream).getAttributeInt(ExifInterface.TAG_ORIENTATION, 0);
            return orientation > 0 && orientation < DEGREES.length ? orientation : 0;
        }
    }
}
