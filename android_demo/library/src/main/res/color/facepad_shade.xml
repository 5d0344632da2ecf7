<selector xmlns:android="http://schemas.android.com/apk/res/android">
    <item android:color="?android:attr/colorBackground" android:alpha="0.8" />
</selector>
