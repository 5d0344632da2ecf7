package phone;

import java.io.InputStream;
import java.io.OutputStream;
import java.security.*;
import java.security.cert.Certificate;
import java.security.spec.AlgorithmParameterSpec;
import java.util.*;
import javax.crypto.*;
import javax.crypto.spec.SecretKeySpec;

/** Stands in for Android's Keystore, which Robolectric lacks. It holds one key, in memory. */
public final class Keys extends Provider {
    static SecretKey key;

    private Keys() {
        super("AndroidKeyStore", "1", "");
        put("KeyStore.AndroidKeyStore", Store.class.getName());
        put("KeyGenerator.AES", Generator.class.getName());
    }

    static void install() {
        Security.removeProvider("AndroidKeyStore");
        Security.addProvider(new Keys());
    }

    public static final class Generator extends KeyGeneratorSpi {
        protected SecretKey engineGenerateKey() { return key = new SecretKeySpec(SecureRandom.getSeed(32), "AES"); }
        protected void engineInit(SecureRandom random) {}
        protected void engineInit(AlgorithmParameterSpec spec, SecureRandom random) {}
        protected void engineInit(int bits, SecureRandom random) {}
    }

    public static final class Store extends KeyStoreSpi {
        public Key engineGetKey(String alias, char[] password) { return key; }
        public void engineLoad(InputStream stream, char[] password) {}
        public Certificate[] engineGetCertificateChain(String alias) { return null; }
        public Certificate engineGetCertificate(String alias) { return null; }
        public Date engineGetCreationDate(String alias) { return null; }
        public void engineSetKeyEntry(String alias, Key key, char[] password, Certificate[] chain) {}
        public void engineSetKeyEntry(String alias, byte[] key, Certificate[] chain) {}
        public void engineSetCertificateEntry(String alias, Certificate certificate) {}
        public void engineDeleteEntry(String alias) {}
        public Enumeration<String> engineAliases() { return Collections.emptyEnumeration(); }
        public boolean engineContainsAlias(String alias) { return key != null; }
        public int engineSize() { return key == null ? 0 : 1; }
        public boolean engineIsKeyEntry(String alias) { return key != null; }
        public boolean engineIsCertificateEntry(String alias) { return false; }
        public String engineGetCertificateAlias(Certificate certificate) { return null; }
        public void engineStore(OutputStream stream, char[] password) {}
    }
}
