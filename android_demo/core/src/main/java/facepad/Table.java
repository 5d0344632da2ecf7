package facepad;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A table that facepad wrote: a title line that starts with its kind and version, a header, then rows with tabs. */
final class Table {
    private static final String VERSION = "1";

    final String[] title;
    private final String name;
    private final BufferedReader lines;
    private final List<String> header;

    Table(BufferedReader lines, String name, String kind) throws IOException {
        this.lines = lines;
        this.name = name;
        title = String.valueOf(lines.readLine()).split("\t");
        if (title.length < 2 || !title[0].equals("facepad-" + kind)) throw damaged();
        FacepadException.require(title[1].equals(VERSION), name + " has a newer format; upgrade this library.");
        header = Arrays.asList(String.valueOf(lines.readLine()).split("\t"));
    }

    static BufferedReader open(Folder folder, String name) throws IOException {
        return new BufferedReader(new InputStreamReader(folder.open(name), StandardCharsets.UTF_8));
    }

    /** Every row; there is at least one. */
    static List<Row> read(Folder folder, String name, String kind) {
        try (BufferedReader lines = open(folder, name)) {
            Table table = new Table(lines, name, kind);
            List<Row> rows = new ArrayList<>();
            for (Row row; (row = table.next()) != null; ) rows.add(row);
            if (rows.isEmpty()) throw table.damaged();
            return rows;
        } catch (IOException error) {
            throw FacepadException.of("read " + name, error);
        }
    }

    /** Null after the last. */
    Row next() throws IOException {
        String line = lines.readLine();
        return line == null ? null : new Row(line.split("\t", -1));
    }

    FacepadException damaged() {
        return new FacepadException(FacepadException.Kind.INPUT, name + " or its data is damaged; copy it again.");
    }

    final class Row {
        private final String[] cells;

        Row(String[] cells) {
            if (cells.length != header.size()) throw damaged();
            this.cells = cells;
        }

        String text(String column) {
            if (!header.contains(column)) throw damaged();
            return cells[header.indexOf(column)];
        }

        /** They are separated by commas, and "-" is none. */
        double[] numbers(String column) {
            String[] parts = text(column).equals("-") ? new String[0] : text(column).split(",");
            double[] numbers = new double[parts.length];
            try {
                for (int index = 0; index < parts.length; index++) numbers[index] = Double.parseDouble(parts[index]);
            } catch (NumberFormatException error) {
                throw damaged();
            }
            return numbers;
        }

        double number(String column) {
            if (numbers(column).length != 1) throw damaged();
            return numbers(column)[0];
        }

        int[] integers(String column) {
            double[] numbers = numbers(column);
            int[] integers = new int[numbers.length];
            for (int index = 0; index < numbers.length; index++) integers[index] = (int) numbers[index];
            return integers;
        }

        /** The part of `data` that a cell names by its offset and length. */
        ByteBuffer span(String column, ByteBuffer data) {
            int[] span = integers(column);
            if (span.length != 2 || (span[0] | span[1]) < 0 || span[1] > data.limit() - span[0]) throw damaged();
            ByteBuffer part = data.duplicate();
            part.limit(span[0] + span[1]).position(span[0]);
            return part;
        }

        Template template(String column, ByteBuffer data, String matcher) {
            ByteBuffer part = span(column, data);
            byte[] bytes = new byte[part.remaining()];
            part.get(bytes);
            return new Template(matcher, bytes);
        }
    }
}
