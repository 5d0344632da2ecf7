plugins { id("com.android.application") }

fun setting(name: String) = providers.gradleProperty(name).get()

android {
    namespace = "facepad.demo"
    compileSdk = setting("targetSdk").toInt()
    defaultConfig {
        minSdk = setting("minSdk").toInt()
        targetSdk = setting("targetSdk").toInt()
        versionCode = 1
        versionName = setting("version")
        ndk.abiFilters += listOf("arm64-v8a", "armeabi-v7a", "x86_64")
    }
    androidResources.noCompress += "onnx"
}

dependencies { implementation(project(":library")) }
