package facepad.android;

import android.content.Context;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import android.graphics.Path;
import android.graphics.RectF;
import android.view.Gravity;
import android.widget.TextView;

/** The oval, its progress ring, and the guidance, which stands at the top so that the eyes stay near the lens. */
final class OvalOverlay extends TextView {
    private static final int SHADE = 0xb3000000, PROGRESS = 0xff34d399;
    private static final float HEIGHT_TO_WIDTH = 1.35f;

    private final Paint shade = new Paint(Paint.ANTI_ALIAS_FLAG), ring = new Paint(Paint.ANTI_ALIAS_FLAG);
    private final Path outside = new Path();
    private final RectF oval = new RectF();
    private float progress, frameSide;

    OvalOverlay(Context context) {
        super(context);
        float dp = getResources().getDisplayMetrics().density;
        int padding = (int) (12 * dp);
        setPadding(padding, padding, padding, padding);
        setGravity(Gravity.TOP | Gravity.CENTER_HORIZONTAL);
        setTextColor(Color.WHITE);
        setTextSize(20);
        setAccessibilityLiveRegion(ACCESSIBILITY_LIVE_REGION_POLITE);
        shade.setColor(SHADE);
        ring.setStyle(Paint.Style.STROKE);
        ring.setStrokeWidth(4 * dp);
    }

    void show(int text, float progress) {
        show(getContext().getString(text), progress);
    }

    void show(String text, float progress) {
        if (!text.contentEquals(getText())) setText(text); // a screen reader speaks each change
        this.progress = progress;
        invalidate();
    }

    void clear() {
        show("", 0);
    }

    /** The camera frame's shorter side as the preview shows it, in pixels. The oval's width is a share of it. */
    void setFrameSide(float frameSide) {
        this.frameSide = frameSide;
        layOutOval();
    }

    @Override
    protected void onSizeChanged(int width, int height, int oldWidth, int oldHeight) {
        super.onSizeChanged(width, height, oldWidth, oldHeight);
        layOutOval();
    }

    private void layOutOval() {
        int width = getWidth(), height = getHeight();
        float side = frameSide > 0 ? frameSide : Math.min(width, height);
        float wanted = side * getResources().getFraction(R.fraction.facepad_oval_width, 1, 1);
        // A long, thin view shows too little of the frame for that.
        float across = Math.min(wanted, Math.min(width, height / HEIGHT_TO_WIDTH)) / 2, down = HEIGHT_TO_WIDTH * across;
        oval.set(width / 2f - across, height / 2f - down, width / 2f + across, height / 2f + down);
        outside.reset();
        outside.setFillType(Path.FillType.EVEN_ODD);
        outside.addRect(0, 0, width, height, Path.Direction.CW);
        outside.addOval(oval, Path.Direction.CW);
        invalidate();
    }

    @Override
    protected void onDraw(Canvas canvas) {
        canvas.drawPath(outside, shade);
        ring.setColor(Color.WHITE);
        canvas.drawOval(oval, ring);
        ring.setColor(PROGRESS);
        canvas.drawArc(oval, -90, 360 * progress, false, ring);
        super.onDraw(canvas);
    }
}
