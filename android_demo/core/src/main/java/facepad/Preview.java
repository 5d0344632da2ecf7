package facepad;

/** A frame as an ordinary picture. */
final class Preview {
    private Preview() {}

    static int[] argb(Frame frame) {
        int width = frame.getWidth(), height = frame.getHeight(), rotation = frame.layout[Frame.ROTATION];
        int[] pixels = new int[width * height];
        for (int y = 0; y < height; y++) {
            for (int column = 0; column < width; column++) {
                int x = frame.layout[Frame.MIRRORED] == 0 ? column : width - 1 - column;
                int across = rotation == 0 || rotation == 270 ? x : width - 1 - x;
                int down = rotation < 180 ? y : height - 1 - y;
                pixels[y * width + column] = rotation % 180 == 0 ? at(frame, across, down) : at(frame, down, across);
            }
        }
        return pixels;
    }

    private static int at(Frame frame, int x, int y) {
        int first = sample(frame, 0, x, y), second = sample(frame, 1, x, y), third = sample(frame, 2, x, y);
        int color = frame.layout[Frame.COLOR];
        if (color == Frame.RGB) return pack(first, second, third);
        boolean isFullRange = color % 2 == 1, isBt601 = color <= 2;
        float kr = isBt601 ? 0.299f : 0.2126f, kb = isBt601 ? 0.114f : 0.0722f;
        float luma = isFullRange ? first : (first - 16) * (255f / 219), gain = isFullRange ? 2 : 2 * 255f / 224;
        float red = luma + (third - 128) * gain * (1 - kr), blue = luma + (second - 128) * gain * (1 - kb);
        return pack(red, (luma - kr * red - kb * blue) / (1 - kr - kb), blue);
    }

    private static int sample(Frame frame, int plane, int x, int y) {
        return frame.planes[plane].get((int) frame.index(plane, x, y)) & 0xff;
    }

    private static int pack(float red, float green, float blue) {
        return 0xff000000 | clip(red) << 16 | clip(green) << 8 | clip(blue);
    }

    private static int clip(float value) {
        return Math.max(0, Math.min(255, (int) (value + 0.5f)));
    }
}
