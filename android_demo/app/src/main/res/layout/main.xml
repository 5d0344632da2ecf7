<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android" android:id="@+id/screen"
    android:layout_width="match_parent" android:layout_height="match_parent" android:fitsSystemWindows="true">

    <FrameLayout android:layout_width="match_parent" android:layout_height="match_parent" android:layout_weight="1">
        <facepad.android.LivenessView android:id="@+id/liveness"
            android:layout_width="match_parent" android:layout_height="match_parent" />
        <ImageView android:id="@+id/best_frame" android:contentDescription="@string/best_frame"
            android:layout_width="96dp" android:layout_height="96dp" android:layout_gravity="bottom|end"
            android:layout_margin="8dp" android:scaleType="centerCrop" />
    </FrameLayout>

    <LinearLayout android:id="@+id/controls" android:orientation="vertical" android:gravity="center"
        android:layout_width="match_parent" android:layout_height="wrap_content">

        <TextView android:id="@+id/status" android:text="@string/welcome" android:gravity="center" android:padding="8dp"
            android:layout_width="match_parent" android:layout_height="wrap_content" android:textSize="16sp"
            android:accessibilityLiveRegion="polite" />

        <LinearLayout android:layout_width="match_parent" android:layout_height="wrap_content">
            <Button android:id="@+id/check" android:text="@string/check" style="@style/Choice" />
            <Button android:id="@+id/challenge" android:text="@string/challenge" style="@style/Choice" />
            <Button android:id="@+id/ticket" android:text="@string/ticket" style="@style/Choice" />
        </LinearLayout>

        <LinearLayout android:layout_width="match_parent" android:layout_height="wrap_content">
            <Button android:id="@+id/enrol" android:text="@string/enrol" style="@style/Choice" />
            <Button android:id="@+id/enrol_photo" android:text="@string/enrol_photo" style="@style/Choice" />
            <Button android:id="@+id/verify" android:text="@string/verify" style="@style/Choice" />
        </LinearLayout>

        <LinearLayout android:layout_width="match_parent" android:layout_height="wrap_content">
            <Button android:id="@+id/self_test" android:text="@string/self_test" style="@style/Choice" />
            <Button android:id="@+id/forget" android:text="@string/forget" style="@style/Choice" />
        </LinearLayout>
    </LinearLayout>
</LinearLayout>
