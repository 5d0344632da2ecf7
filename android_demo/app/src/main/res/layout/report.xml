<ScrollView xmlns:android="http://schemas.android.com/apk/res/android" android:fitsSystemWindows="true"
    android:layout_width="match_parent" android:layout_height="match_parent">

    <TextView android:id="@+id/report" android:text="@string/working" android:padding="16dp"
        android:layout_width="match_parent" android:layout_height="wrap_content"
        android:fontFamily="monospace" android:textIsSelectable="true" />
</ScrollView>
