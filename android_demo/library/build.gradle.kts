plugins { id("com.android.library") }

fun setting(name: String) = providers.gradleProperty(name).get()

android {
    namespace = "facepad.android"
    compileSdk = setting("targetSdk").toInt()
    defaultConfig {
        minSdk = setting("minSdk").toInt()
        consumerProguardFiles("consumer-rules.pro")
    }
    sourceSets.getByName("main") {
        java.srcDir("../core/src/main/java")
        assets.srcDir("../build/assets") // docs/android.md has the export command that fills it
    }
}

dependencies {
    api("com.microsoft.onnxruntime:onnxruntime-android:${setting("onnxruntimeAndroid")}")
    compileOnly("org.jetbrains:annotations:24.1.0")
}
