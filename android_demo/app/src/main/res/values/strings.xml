<resources>
    <string name="app_name">facepad</string>
    <string name="check">Check</string>
    <string name="challenge">Challenge</string>
    <string name="enrol">Enrol</string>
    <string name="enrol_photo">Enrol a photo</string>
    <string name="ticket">Ticket</string>
    <string name="verify">Verify</string>
    <string name="forget">Forget me</string>
    <string name="self_test">Self-test</string>
    <string name="welcome">Choose what to try. Nothing leaves this phone.</string>
    <string name="live">A live person.</string>
    <string name="verified">A live person, and the enrolled one.</string>
    <string name="refused">Not accepted.</string>
    <string name="enrolled">Enrolled. Now try Verify.</string>
    <string name="photo_refused">That photo cannot be enrolled (%1$s). Choose one with a single, clear face.</string>
    <string name="paste_ticket">Paste the ticket from your server</string>
    <string name="start">Start</string>
    <string name="evidence_saved">The evidence is saved. Give the file to your server.</string>
    <string name="evidence_dropped">The evidence was not saved. Start again with a new ticket.</string>
    <string name="not_enrolled">Enrol first.</string>
    <string name="forgotten">Your template is deleted.</string>
    <string name="no_permission">The camera is not allowed. Tap here to change that in the settings.</string>
    <string name="best_frame">The best frame</string>
    <string name="working">Working…</string>
    <string name="steps">Step %1$d of %2$d</string>
    <string name="pack_done">Done: %1$s</string>
</resources>
