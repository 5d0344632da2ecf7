package facepad.android;

import android.content.Context;
import android.content.res.TypedArray;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import android.graphics.Path;
import android.graphics.RectF;
import android.view.View;

/** The oval, the shade around it, and its progress ring. */
final class OvalOverlay extends View {
    private static final float HEIGHT_TO_WIDTH = 1.35f;

    private final Paint shade = new Paint(Paint.ANTI_ALIAS_FLAG), outline, ring;
    private final Path outside = new Path();
    private final RectF oval = new RectF();
    private final float widthShare;
    private float progress, frameSide;
    private boolean showsPreview;

    OvalOverlay(Context context, TypedArray style) {
        super(context);
        shade.setColor(style.getColor(R.styleable.LivenessView_facepadShadeColor, 0));
        outline = stroke(style, R.styleable.LivenessView_facepadOvalColor, 0.5f);
        ring = stroke(style, R.styleable.LivenessView_facepadProgressColor, 1);
        widthShare = style.getFraction(R.styleable.LivenessView_facepadOvalWidth, 1, 1, 0);
    }

    void setProgress(float progress) {
        this.progress = progress;
        invalidate();
    }

    /** A preview keeps its last frame, and so a face, after the camera has closed. */
    void setShowsPreview(boolean showsPreview) {
        this.showsPreview = showsPreview;
        invalidate();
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

    @Override
    protected void onDraw(Canvas canvas) {
        if (showsPreview) {
            canvas.drawPath(outside, shade);
        } else {
            canvas.drawColor(shade.getColor() | Color.BLACK);
        }
        canvas.drawOval(oval, outline);
        canvas.drawArc(oval, -90, 360 * progress, false, ring);
    }

    private static Paint stroke(TypedArray style, int color, float weight) {
        Paint paint = new Paint(Paint.ANTI_ALIAS_FLAG);
        paint.setStyle(Paint.Style.STROKE);
        paint.setColor(style.getColor(color, 0));
        paint.setStrokeWidth(weight * style.getDimension(R.styleable.LivenessView_facepadOvalStrokeWidth, 0));
        return paint;
    }

    private void layOutOval() {
        int width = getWidth(), height = getHeight();
        float wanted = widthShare * (frameSide > 0 ? frameSide : Math.min(width, height));
        // A long, thin view shows too little of the frame for that.
        float across = Math.min(wanted, Math.min(width, height / HEIGHT_TO_WIDTH)) / 2, down = HEIGHT_TO_WIDTH * across;
        oval.set(width / 2f - across, height / 2f - down, width / 2f + across, height / 2f + down);
        outside.reset();
        outside.setFillType(Path.FillType.EVEN_ODD);
        outside.addRect(0, 0, width, height, Path.Direction.CW);
        outside.addOval(oval, Path.Direction.CW);
        invalidate();
    }
}
