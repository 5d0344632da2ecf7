<resources>
    <style name="Widget.Facepad.LivenessView" parent="">
        <item name="facepadShadeColor">@color/facepad_shade</item>
        <item name="facepadOvalColor">?android:attr/textColorPrimary</item>
        <item name="facepadProgressColor">?android:attr/colorAccent</item>
        <item name="facepadOvalWidth">@fraction/facepad_oval_width</item>
        <item name="facepadOvalStrokeWidth">4dp</item>
        <item name="facepadGuidanceTextAppearance">?android:attr/textAppearanceLarge</item>
        <item name="facepadDetailTextAppearance">@style/TextAppearance.Facepad.Detail</item>
        <item name="facepadShowCancel">true</item>
    </style>

    <style name="TextAppearance.Facepad.Detail" parent="android:TextAppearance.Material.Subhead" />
</resources>
