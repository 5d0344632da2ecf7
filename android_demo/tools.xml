<!-- What build.py fetches with Maven, a profile at a time. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>facepad</groupId>
  <artifactId>tools</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <profiles>
    <profile>
      <id>desktop</id>
      <dependencies>
        <dependency><groupId>com.microsoft.onnxruntime</groupId><artifactId>onnxruntime</artifactId><version>1.28.0</version></dependency>
        <dependency><groupId>org.jetbrains</groupId><artifactId>annotations</artifactId><version>24.1.0</version></dependency>
      </dependencies>
    </profile>
    <profile>
      <id>android</id>
      <dependencies>
        <dependency><groupId>com.microsoft.onnxruntime</groupId><artifactId>onnxruntime-android</artifactId><version>${onnxruntimeInDemo}</version><type>aar</type></dependency>
        <dependency><groupId>org.jetbrains</groupId><artifactId>annotations</artifactId><version>24.1.0</version></dependency>
        <!-- Android 7's classes and the list of its public API, as that is the oldest that the library supports. -->
        <dependency><groupId>org.robolectric</groupId><artifactId>android-all</artifactId><version>7.0.0_r1-robolectric-r1</version></dependency>
        <dependency><groupId>net.sf.androidscents.signature</groupId><artifactId>android-api-level-24</artifactId><version>7.0_r2</version><type>signature</type></dependency>
        <dependency><groupId>org.codehaus.mojo</groupId><artifactId>animal-sniffer</artifactId><version>1.24</version></dependency>
      </dependencies>
    </profile>
    <profile>
      <id>dex</id>
      <dependencies>
        <dependency>
          <groupId>xyz.wagyourtail.jvmdowngrader</groupId><artifactId>jvmdowngrader</artifactId><version>1.3.3</version><classifier>all</classifier>
          <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
        </dependency>
        <!-- 7.6 leaves the lambdas in. -->
        <dependency><groupId>net.sf.proguard</groupId><artifactId>proguard-base</artifactId><version>6.2.2</version></dependency>
        <dependency><groupId>com.jakewharton.android.repackaged</groupId><artifactId>dalvik-dx</artifactId><version>16.0.1</version></dependency>
      </dependencies>
    </profile>
    <profile>
      <id>kotlin</id>
      <dependencies>
        <dependency><groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-compiler</artifactId><version>2.2.0</version></dependency>
      </dependencies>
    </profile>
    <profile>
      <id>robolectric</id>
      <!-- Two of its files are called junit.jar. -->
      <properties><mdep.prependGroupId>true</mdep.prependGroupId></properties>
      <dependencies>
        <dependency><groupId>org.robolectric</groupId><artifactId>robolectric</artifactId><version>4.18.1</version></dependency>
        <dependency><groupId>org.robolectric</groupId><artifactId>android-all</artifactId><version>16-robolectric-13921718-2</version></dependency>
        <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
