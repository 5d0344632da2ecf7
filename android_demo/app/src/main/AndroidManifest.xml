<manifest xmlns:android="http://schemas.android.com/apk/res/android" xmlns:tools="http://schemas.android.com/tools">
    <!-- ONNX Runtime asks for these for its telemetry. -->
    <uses-permission android:name="android.permission.INTERNET" tools:node="remove" />
    <uses-permission android:name="android.permission.ACCESS_NETWORK_STATE" tools:node="remove" />

    <application android:label="@string/app_name" android:icon="@drawable/icon" android:allowBackup="false"
        android:extractNativeLibs="false" android:theme="@android:style/Theme.Material.NoActionBar">
        <activity android:name="facepad.demo.MainActivity" android:exported="true"
            android:configChanges="orientation|screenSize|smallestScreenSize|screenLayout|keyboardHidden">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
        <activity android:name="facepad.demo.SelfTestActivity" android:exported="false"
            android:configChanges="orientation|screenSize|smallestScreenSize|screenLayout|keyboardHidden" />
        <!-- adb's shell holds DUMP and ordinary apps do not, so only adb can start a pack. -->
        <activity android:name="facepad.demo.PackActivity" android:exported="true" android:permission="android.permission.DUMP"
            android:configChanges="orientation|screenSize|smallestScreenSize|screenLayout|keyboardHidden" />
    </application>
</manifest>
