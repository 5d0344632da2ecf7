<resources>
    <!-- In a theme: the style of every LivenessView. -->
    <attr name="facepadLivenessViewStyle" format="reference" />

    <declare-styleable name="LivenessView">
        <attr name="facepadShadeColor" format="color" />
        <attr name="facepadOvalColor" format="color" />
        <attr name="facepadProgressColor" format="color" />
        <attr name="facepadOvalWidth" format="fraction" />
        <attr name="facepadOvalStrokeWidth" format="dimension" />
        <attr name="facepadGuidanceTextAppearance" format="reference" />
        <attr name="facepadDetailTextAppearance" format="reference" />
        <attr name="facepadShowCancel" format="boolean" />
    </declare-styleable>
</resources>
