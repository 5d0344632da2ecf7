<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="48dp" android:height="48dp" android:viewportWidth="48" android:viewportHeight="48">
    <path android:fillColor="#111827" android:pathData="M24,0a24,24 0,1 0,0.01 0z" />
    <path android:strokeColor="#34d399" android:strokeWidth="3" android:pathData="M24,9a11,15 0,1 0,0.01 0zM19,24l4,4l7,-8" />
</vector>
