<manifest xmlns:android="http://schemas.android.com/apk/res/android" xmlns:tools="http://schemas.android.com/tools">
    <uses-permission android:name="android.permission.CAMERA" />
    <uses-feature android:name="android.hardware.camera" android:required="false" />

    <application>
        <provider android:name="ai.onnxruntime.TelemetryInitializer"
            android:authorities="${applicationId}.onnxruntime_telemetry_initializer" tools:node="remove" />
        <provider android:name="facepad.android.NoTelemetry"
            android:authorities="${applicationId}.facepad_no_telemetry" android:exported="false" android:initOrder="1000" />
    </application>
</manifest>
