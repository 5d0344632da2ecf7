<!-- An app changes or translates one by defining a string of the same name. -->
<resources>
    <string name="facepad_starting">Starting the camera…</string>
    <string name="facepad_waiting_for_camera">Waiting for the camera…</string>
    <string name="facepad_step">Step %1$d of %2$d</string>
    <plurals name="facepad_time_left">
        <item quantity="one">%d second left</item>
        <item quantity="other">%d seconds left</item>
    </plurals>
    <!-- For an attack and for every failure with no cause of its own, so that it tells an attacker nothing. -->
    <string name="facepad_general_advice">Face the camera in good, even light</string>
    <string name="facepad_try_again">Try again</string>
    <string name="facepad_cancel">Cancel</string>
    <string name="facepad_cancelled">Cancelled</string>
    <string name="facepad_permission_denied">Allow the camera for this app, then try again</string>
    <string name="facepad_no_front_camera">This device has no front camera</string>
    <string name="facepad_camera_error">The camera is not available. Close other apps that use it</string>
</resources>
