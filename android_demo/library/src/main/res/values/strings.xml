<!-- An app changes or translates one by defining a string of the same name. -->
<resources>
    <string name="facepad_no_face">Put your face in the oval</string>
    <string name="facepad_several_faces">Only one face, please</string>
    <string name="facepad_too_far">Move closer</string>
    <string name="facepad_too_close">Move back</string>
    <string name="facepad_cut_off">Move to the middle</string>
    <string name="facepad_too_dark">Find more light</string>
    <string name="facepad_too_bright">Move out of the bright light</string>
    <string name="facepad_blurred">Hold steady, or wipe the lens</string>
    <string name="facepad_turned_away">Face the camera</string>
    <string name="facepad_no_color">Move into white light</string>
    <string name="facepad_hold_still">Hold still</string>
    <string name="facepad_turn_left">Turn your head to your left</string>
    <string name="facepad_turn_right">Turn your head to your right</string>
    <string name="facepad_nod">Nod</string>
    <string name="facepad_blink">Blink</string>
    <string name="facepad_open_mouth">Open your mouth</string>
    <string name="facepad_look_straight">Now look straight ahead</string>

    <string name="facepad_passed">Done</string>
    <string name="facepad_try_again">That did not work. Tap to try again</string>
    <string name="facepad_failed">That did not work</string>
    <string name="facepad_permission_denied">Allow the camera for this app, then try again</string>
    <string name="facepad_no_front_camera">This device has no front camera</string>
    <string name="facepad_camera_error">The camera is not available. Close other apps that use it</string>
</resources>
