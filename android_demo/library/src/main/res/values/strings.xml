<!-- An app changes or translates one by defining a string of the same name. -->
<resources>
    <string name="facepad_try_again">That did not work. Tap to try again</string>
    <string name="facepad_permission_denied">Allow the camera for this app, then try again</string>
    <string name="facepad_no_front_camera">This device has no front camera</string>
    <string name="facepad_camera_error">The camera is not available. Close other apps that use it</string>
</resources>
