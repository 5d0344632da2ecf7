package facepad;

import java.nio.ByteBuffer;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The people that `facepad export --gallery` wrote, such as those enrolled from 3D scans. */
public final class Gallery {
    private final Map<String, List<Template>> people = new LinkedHashMap<>();

    public Gallery(Folder exported) {
        ByteBuffer data = ByteBuffer.wrap(exported.read("gallery.bin"));
        for (Table.Row row : Table.read(exported, "gallery.tsv", "gallery")) {
            if (!people.containsKey(row.text("name"))) people.put(row.text("name"), new ArrayList<>());
            people.get(row.text("name")).add(row.template("template", data, row.text("matcher")));
        }
    }

    public Set<String> getNames() {
        return Collections.unmodifiableSet(people.keySet());
    }

    /** For {@link Options#withTemplates} or {@link Pipeline#verify}. */
    public List<Template> templatesOf(String name) {
        List<Template> templates = people.get(Normalizer.normalize(name.trim(), Normalizer.Form.NFC));
        FacepadException.require(templates != null, "The gallery has no one named '" + name + "'.");
        return Collections.unmodifiableList(templates);
    }
}
