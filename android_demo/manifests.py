"""What Gradle would write: the manifests with their package names, and the library's POM."""

from xml.etree import ElementTree

from toolchain import PROPERTIES, ROOT

_ANDROID, _TOOLS = "http://schemas.android.com/apk/res/android", "http://schemas.android.com/tools"
ElementTree.register_namespace("android", _ANDROID)
ElementTree.register_namespace("tools", _TOOLS)


def library_manifest() -> bytes:
    manifest = _read("library", "facepad.android")
    manifest.insert(0, ElementTree.Element("uses-sdk", {f"{{{_ANDROID}}}minSdkVersion": PROPERTIES["minSdk"]}))
    return ElementTree.tostring(manifest)


def app_manifest() -> bytes:
    """Merged with the library's. ONNX Runtime's is left out, as the two remove all that it declares."""
    app, library = _read("app", "facepad.demo"), _read("library", "facepad.android")
    app[:0] = [element for element in library if element.tag != "application"]
    app.findall("application")[0].extend(library.findall("application/*"))
    for parent in list(app.iter()):
        parent[:] = [child for child in parent if child.get(f"{{{_TOOLS}}}node") != "remove"]
    return ElementTree.tostring(app).replace(b"${applicationId}", b"facepad.demo")


def _read(module: str, package: str) -> ElementTree.Element:
    manifest = ElementTree.parse(ROOT / module / "src/main/AndroidManifest.xml").getroot()
    manifest.set("package", package)
    return manifest


def pom() -> str:
    return f"""\
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>facepad</groupId>
  <artifactId>facepad-android</artifactId>
  <version>{PROPERTIES["version"]}</version>
  <packaging>aar</packaging>
  <licenses><license><name>Apache-2.0</name></license></licenses>
  <dependencies>
    <dependency>
      <groupId>com.microsoft.onnxruntime</groupId>
      <artifactId>onnxruntime-android</artifactId>
      <version>[{PROPERTIES["onnxruntimeAndroid"]}]</version>
      <type>aar</type>
    </dependency>
  </dependencies>
</project>
"""
