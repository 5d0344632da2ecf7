<!-- The guidance stands at the top, so that the eyes stay near the lens. -->
<merge xmlns:android="http://schemas.android.com/apk/res/android">
    <LinearLayout android:orientation="vertical" android:padding="12dp"
        android:layout_width="match_parent" android:layout_height="wrap_content">

        <TextView android:id="@+id/facepad_guidance" android:gravity="center"
            android:layout_width="match_parent" android:layout_height="wrap_content" />
        <TextView android:id="@+id/facepad_detail" android:gravity="center" android:layout_marginTop="4dp"
            android:layout_width="match_parent" android:layout_height="wrap_content" />
    </LinearLayout>

    <LinearLayout android:layout_gravity="bottom|center_horizontal" android:padding="8dp"
        android:layout_width="wrap_content" android:layout_height="wrap_content">

        <Button android:id="@+id/facepad_cancel" android:text="@string/facepad_cancel"
            android:layout_width="wrap_content" android:layout_height="wrap_content" />
        <Button android:id="@+id/facepad_try_again" android:text="@string/facepad_try_again"
            android:layout_width="wrap_content" android:layout_height="wrap_content" />
    </LinearLayout>
</merge>
