import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.Vector;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Plays Snakes on a Snake Fest server. Extend it, write {@link #updateState}, and call {@link
 * #startGame}. Any thread may call its methods, and the getters return copies.
 *
 * <p>This file needs no changes. Its other classes are private or have a long name, so that they
 * cannot clash with yours.
 */
public abstract class SnakeInterface {
    /** The most turns from other threads that wait for a tick. Two make a U-turn. */
    private static final int MAX_WAITING_TURNS = 2;

    /** Draws on the replay of this tick: {@code draw.mark(cell, "red")}, for example. */
    public final SnakeFestDrawing draw = new SnakeFestDrawing();

    private final Flags flags;
    private final Connection connection;
    private final Thread listener;
    private final CountDownLatch started = new CountDownLatch(1);
    private final Deque<String> waitingTurns = new ArrayDeque<>();
    private volatile State state = new State(Json.NULL, Json.NULL);
    private volatile boolean serverTakesDrawings;

    // Only the listener uses these.
    private Json start = Json.NULL;
    private String answer;
    private Json welcome = Json.NULL;
    private boolean drew;
    private int gamesPlayed;

    /** Greets the server, and listens on a thread of its own, which keeps the program alive. */
    @SuppressWarnings("this-escape") // The thread calls no subclass before startGame.
    public SnakeInterface(Socket socket) throws IOException {
        flags = socket instanceof FlaggedSocket flagged ? flagged.flags : new Flags();
        connection = new Connection(socket);
        connection.send("hello", "protocol", 1, "name", flags.name, "token", flags.token,
                "human", flags.human ? true : null);
        listener = new Thread(this::listen, "SnakeInterface");
        listener.setDaemon(false);
        listener.start();
    }

    /**
     * Called whenever the world changes, and never before {@link #startGame}. The last turn that it
     * makes is the answer to that tick. If it makes none, the snake goes straight on. It is still
     * called after the snake has died, so check {@link #isPlaying} first.
     */
    public abstract void updateState();

    /** Asks for a game, and for another after each one ends. Later calls do nothing. */
    public void startGame() {
        synchronized (started) {
            if (started.getCount() > 0) {
                connection.send("ready", "pit", flags.pit);
                started.countDown();
            }
        }
    }

    /** Sets the name for later games, unless the command line had {@code --name}. */
    public void setSnakeName(String name) {
        if (flags.name == null) {
            connection.send("name", "name", name);
        }
    }

    /** Turns to the snake's own left. */
    public void turnLeft() {
        turn("left");
    }

    /** Turns to the snake's own right. */
    public void turnRight() {
        turn("right");
    }

    /** The number of apples that this snake has eaten. */
    public int getScore() {
        return state.ownSnake().get("score").asInt();
    }

    /** Whether this snake is alive in a game that has not ended. */
    public boolean isPlaying() {
        return state.isPlaying();
    }

    /** This snake's number, from 1. It is 0 before the first game. */
    public int getId() {
        return state.start.get("you").asInt();
    }

    /** The number of snakes in the game, counting this one and the dead. */
    public int getNumberOfSnakes() {
        return state.snapshot.get("snakes").size();
    }

    /** The direction in which this snake last moved. A turn changes it on the next tick. */
    public PlainDirection getDirection() {
        return switch (state.ownSnake().get("heading").asString()) {
            case "south" -> PlainDirection.S;
            case "east" -> PlainDirection.E;
            case "west" -> PlainDirection.W;
            default -> PlainDirection.N;
        };
    }

    /** The board's width and height. The farthest cell is (x - 1, y - 1). */
    public Coordinate getBoardSize() {
        Json rules = state.start.get("rules");
        return new Coordinate(rules.get("width").asInt(), rules.get("height").asInt());
    }

    /** This snake's cells, head first. There are none once it is dead. */
    public Vector<Coordinate> getSnake() {
        return cells(state.ownSnake().get("body"));
    }

    /** The cells of snake number {@code n}, head first. A dead or unknown snake has none. */
    public Vector<Coordinate> getNthSnake(int n) {
        return cells(state.snapshot.get("snakes").at(n - 1).get("body"));
    }

    /** The cells that have an apple. */
    public Vector<Coordinate> getApples() {
        return cells(state.snapshot.get("apples"));
    }

    /**
     * Connects as the command line says: to HOST[:PORT], or with no HOST over standard input and
     * output. In the second case {@code System.out} goes to standard error from here on, where it
     * cannot break into a message. The program ends when the connection does, or if there is none.
     */
    public static Socket connect(String[] args) {
        Flags flags = Flags.parse(args);
        try {
            return flags.host == null ? new StandardStreams(flags) : new FlaggedSocket(flags).open();
        } catch (IOException | IllegalArgumentException error) {
            System.err.println("cannot connect to " + flags.host + ": " + error);
            System.exit(1);
            return null;
        }
    }

    private static Vector<Coordinate> cells(Json list) {
        Vector<Coordinate> cells = new Vector<>();
        for (int i = 0; i < list.size(); i++) {
            cells.add(new Coordinate(list.at(i).at(0).asInt(), list.at(i).at(1).asInt()));
        }
        return cells;
    }

    private void turn(String to) {
        if (Thread.currentThread() == listener) {
            answer = to;
        } else if (state.isPlaying() && flags.human) {
            connection.send("turn", "to", to);
        } else if (state.isPlaying()) {
            // A bot's seat may refuse key presses, so this turn becomes a later tick's answer.
            synchronized (waitingTurns) {
                if (waitingTurns.size() < MAX_WAITING_TURNS) {
                    waitingTurns.add(to);
                }
            }
        }
    }

    private void listen() {
        int status;
        try {
            status = play();
        } catch (IOException | InterruptedException error) {
            status = connection.socket.isClosed() ? 0 : 1;
            if (status != 0) {
                System.err.println("the connection failed: " + error);
            }
        }
        state = new State(state.start, state.snapshot, false);
        connection.close();
        if (connection.socket instanceof FlaggedSocket) {
            System.exit(status);
        }
    }

    /** Handles the server's messages until there are no more, and returns an exit status. */
    private int play() throws IOException, InterruptedException {
        for (Json message = connection.next(); message != null; message = connection.next()) {
            switch (message.get("type").asString()) {
                case "welcome" -> {
                    welcome = message;
                    serverTakesDrawings = message.get("features").contains("draw");
                }
                case "start" -> {
                    // An entrant that takes its seat back gets a game without asking for one.
                    started.await();
                    start = message;
                    drew = false;
                    synchronized (waitingTurns) {
                        waitingTurns.clear();
                    }
                }
                case "snapshot" -> answerSnapshot(message);
                case "end" -> {
                    // An entrant may first get the end of a game that it missed.
                    if (start != Json.NULL && !finishGame(message)) {
                        return 0;
                    }
                }
                case "error" -> {
                    System.err.println("the server says: " + message.get("message").asString());
                    if (message.get("code").asString().equals("shutdown")) {
                        return 0;
                    } else if (welcome == Json.NULL) {
                        return 2;
                    }
                }
                default -> {}
            }
        }
        if (connection.socket instanceof StandardStreams) {
            return 0;
        }
        System.err.println("the server closed the connection");
        return 1;
    }

    private void answerSnapshot(Json snapshot) {
        state = new State(start, snapshot);
        Object tick = snapshot.get("tick").value;
        answer = null;
        try {
            updateState();
        } catch (Throwable error) {
            error.printStackTrace();
            // The server shows a program's last lines, and a long trace would push the cause out.
            System.err.println("updateState failed at tick " + tick + ": " + error);
            // A snake that is out of the game owes no answer, so its program can play the next.
            if (state.isPlaying()) {
                System.exit(1);
            }
        }
        if (answer == null && !flags.human) {
            synchronized (waitingTurns) {
                answer = waitingTurns.isEmpty() ? "straight" : waitingTurns.remove();
            }
        }
        Object game = snapshot.get("game").value;
        String drawing = draw.takeMessage(game, tick);
        if (answer != null && state.isPlaying()) {
            drew |= !drawing.isEmpty();
            // What it printed belongs to this tick, so it must arrive before the turn.
            System.err.flush();
            connection.write(
                    drawing + Connection.encode("turn", "to", answer, "game", game, "tick", tick));
        }
    }

    /** Asks for the next game, or returns false if this was the last. */
    private boolean finishGame(Json end) {
        state = new State(state.start, state.snapshot, false);
        if (flags.host != null) {
            Json own = end.get("results").at(start.get("you").asInt() - 1);
            System.out.println("game " + end.get("game").value + ": rank " + own.get("rank").value
                    + ", score " + own.get("score").value);
            if (drew && flags.token == null) {
                System.out.println("see your drawings on the arena's page /games/"
                        + end.get("game").value + "#" + welcome.get("resume").asString());
            }
        }
        if (++gamesPlayed == flags.games) {
            return false;
        }
        connection.send("ready", "pit", flags.pit);
        return true;
    }

    /**
     * What the replay shows at this tick. A color is red, orange, yellow, green, blue, purple or
     * white. With none it is your snake's. The calls do nothing if the server is too old.
     */
    public final class SnakeFestDrawing {
        private static final int MAX_BYTES = 80 * 1024;

        private final Map<String, List<Object>> marksByColor = new LinkedHashMap<>();
        private final List<Object> paths = new ArrayList<>();
        private final List<Object> notes = new ArrayList<>();
        private Map<String, Object> heat;

        private SnakeFestDrawing() {}

        public void mark(Coordinate cell) {
            mark(cell, null);
        }

        public void mark(Coordinate cell, String color) {
            mark(List.of(cell), color);
        }

        public void mark(Iterable<? extends Coordinate> cells) {
            mark(cells, null);
        }

        public synchronized void mark(Iterable<? extends Coordinate> cells, String color) {
            List<Object> pairs = enabled() ? pairs(cells) : List.of();
            if (!pairs.isEmpty()) {
                marksByColor.computeIfAbsent(color, key -> new ArrayList<>()).addAll(pairs);
            }
        }

        public void path(Iterable<? extends Coordinate> cells) {
            path(cells, null);
        }

        /** Draws a line through the cells, in order. */
        public synchronized void path(Iterable<? extends Coordinate> cells, String color) {
            List<Object> pairs = enabled() ? pairs(cells) : List.of();
            if (!pairs.isEmpty()) {
                paths.add(shape(pairs, color));
            }
        }

        /** Shades cells by number. Null, NaN and the infinities leave a cell as it is. */
        public void heat(Function<Coordinate, ? extends Number> valueOfCell) {
            shade((x, y) -> valueOfCell.apply(new Coordinate(x, y)));
        }

        public void heat(Map<? extends Coordinate, ? extends Number> values) {
            shade((x, y) -> values.get(new Coordinate(x, y)));
        }

        /** Shades each cell by {@code grid[y][x]}. */
        public void heat(double[][] grid) {
            shade((x, y) -> y < grid.length && x < grid[y].length ? grid[y][x] : null);
        }

        /** Shades each cell by {@code grid[y][x]}. */
        public void heat(int[][] grid) {
            shade((x, y) -> y < grid.length && x < grid[y].length ? grid[y][x] : null);
        }

        /** Shows a line of text beside the board. */
        public synchronized void note(Object text) {
            if (enabled()) {
                notes.add(String.valueOf(text));
            }
        }

        private boolean enabled() {
            return serverTakesDrawings && state.isPlaying();
        }

        private synchronized void shade(BiFunction<Integer, Integer, Number> valueAt) {
            if (!enabled()) {
                return;
            }
            Json rules = state.start.get("rules");
            double[][] grid = new double[rules.get("height").asInt()][rules.get("width").asInt()];
            double min = Double.POSITIVE_INFINITY;
            double max = Double.NEGATIVE_INFINITY;
            for (int y = 0; y < grid.length; y++) {
                for (int x = 0; x < grid[y].length; x++) {
                    Number value = valueAt.apply(x, y);
                    grid[y][x] = value == null ? Double.NaN : value.doubleValue();
                    if (Double.isFinite(grid[y][x])) {
                        min = Math.min(min, grid[y][x]);
                        max = Math.max(max, grid[y][x]);
                    }
                }
            }
            if (min > max) {
                return;
            }
            double span = max / 2 - min / 2; // The difference of halves cannot overflow.
            List<String> rows = new ArrayList<>();
            for (double[] values : grid) {
                StringBuilder row = new StringBuilder();
                for (double value : values) {
                    long level = span > 0 ? Math.round((value / 2 - min / 2) / span * 9) : 9;
                    row.append(Double.isFinite(value) ? (char) ('0' + level) : '.');
                }
                rows.add(row.toString());
            }
            heat = Map.of("rows", rows, "min", min, "max", max);
        }

        /** Empties the drawing, and returns it as a message that the server takes, or as "". */
        private synchronized String takeMessage(Object game, Object tick) {
            if (marksByColor.isEmpty() && paths.isEmpty() && heat == null && notes.isEmpty()) {
                return "";
            }
            List<Object> marks = new ArrayList<>();
            marksByColor.forEach((color, cells) -> marks.add(shape(cells, color)));
            Map<String, Object> parts = new HashMap<>(Map.of("marks", marks, "paths", paths));
            parts.put("heat", heat);
            parts.put("notes", notes);
            parts.values().removeIf(part -> part == null || part.equals(List.of()));
            String line = encode(game, tick, parts, parts.get("notes"));
            List<String> dropped = new ArrayList<>();
            while (size(line) > MAX_BYTES) {
                String largest = parts.keySet().stream()
                        .max(Comparator.comparing(name -> size(Connection.json(parts.get(name)))))
                        .orElseThrow();
                parts.remove(largest);
                dropped.add(largest);
                List<Object> shown = new ArrayList<>(parts.containsKey("notes") ? notes : List.of());
                shown.add("the drawing was over 80 KiB, so it lost its "
                        + String.join(" and ", dropped));
                line = encode(game, tick, parts, shown);
            }
            marksByColor.clear();
            paths.clear();
            notes.clear();
            heat = null;
            return line;
        }

        private static String encode(Object game, Object tick, Map<String, ?> parts, Object notes) {
            return Connection.encode("draw", "game", game, "tick", tick, "marks", parts.get("marks"),
                    "paths", parts.get("paths"), "heat", parts.get("heat"), "notes", notes);
        }

        private static int size(String text) {
            return text.getBytes(StandardCharsets.UTF_8).length;
        }

        private static Map<String, Object> shape(List<Object> cells, String color) {
            return color == null ? Map.of("cells", cells) : Map.of("cells", cells, "color", color);
        }

        /** The cells as [x, y], without those that are too far away for the server to read. */
        private static List<Object> pairs(Iterable<? extends Coordinate> cells) {
            List<Object> pairs = new ArrayList<>();
            for (Coordinate cell : cells) {
                long x = read(cell, "getX");
                long y = read(cell, "getY");
                if (Math.abs(x) < 10_000 && Math.abs(y) < 10_000) {
                    pairs.add(List.of(x, y));
                }
            }
            return pairs;
        }

        /** Uses reflection, so that this file compiles with any author's own Coordinate. */
        private static long read(Coordinate cell, String getter) {
            try {
                return ((Number) Coordinate.class.getDeclaredMethod(getter).invoke(cell)).intValue();
            } catch (ReflectiveOperationException error) {
                throw new IllegalArgumentException("to be drawn, Coordinate needs " + getter, error);
            }
        }
    }

    /** The game at one tick. It is replaced whole, so that other threads never see half of one. */
    private record State(Json start, Json snapshot, boolean running) {
        State(Json start, Json snapshot) {
            this(start, snapshot, snapshot.get("tick").asInt() < snapshot.get("ends_at").asInt());
        }

        Json ownSnake() {
            return snapshot.get("snakes").at(start.get("you").asInt() - 1);
        }

        boolean isPlaying() {
            return running && ownSnake().get("body").size() > 0;
        }
    }

    /** The command line. */
    private static final class Flags {
        static final String USAGE = """
                arguments: [HOST[:PORT]] [--name NAME] [--pit PIT] [--token TOKEN] [--games N] [--human]
                With no HOST, or with --stdio, it plays on standard input and output.""";

        String host;
        String name;
        String pit;
        String token;
        int games;
        boolean human;

        static Flags parse(String[] args) {
            Flags flags = new Flags();
            Deque<String> rest = new ArrayDeque<>(List.of(args));
            boolean stdio = false;
            while (!rest.isEmpty()) {
                String word = rest.remove();
                switch (word) {
                    case "--name" -> flags.name = value(word, rest);
                    case "--pit" -> flags.pit = value(word, rest);
                    case "--token" -> flags.token = value(word, rest);
                    case "--games" -> {
                        String count = value(word, rest);
                        require(count.matches("[1-9][0-9]{0,8}"), "--games needs a number from 1");
                        flags.games = Integer.parseInt(count);
                    }
                    case "--human" -> flags.human = true;
                    case "--stdio" -> stdio = true;
                    case "--help", "-h" -> {
                        System.out.println(USAGE);
                        System.exit(0);
                    }
                    default -> {
                        require(flags.host == null && !word.startsWith("-"), "unexpected " + word);
                        flags.host = word;
                    }
                }
            }
            require(!stdio || flags.host == null, "give a HOST or --stdio, and not both");
            return flags;
        }

        static String value(String flag, Deque<String> rest) {
            require(!rest.isEmpty(), flag + " needs a value");
            return rest.remove();
        }

        static void require(boolean condition, String error) {
            if (!condition) {
                System.err.println(error + "\n" + USAGE);
                System.exit(2);
            }
        }
    }

    /** A socket that carries the command line from {@link #connect} to the constructor. */
    private static class FlaggedSocket extends Socket {
        final Flags flags;

        FlaggedSocket(Flags flags) {
            this.flags = flags;
        }

        FlaggedSocket(Flags flags, SocketImpl implementation) throws SocketException {
            super(implementation);
            this.flags = flags;
        }

        Socket open() throws IOException {
            URI address = URI.create("//" + flags.host);
            if (address.getHost() == null) {
                throw new IOException("expected HOST or HOST:PORT");
            }
            int port = address.getPort() < 0 ? 7777 : address.getPort();
            connect(new InetSocketAddress(address.getHost(), port), 10_000);
            System.err.println("Connected to " + flags.host + ". Waiting for a game.");
            return this;
        }
    }

    /** Standard input and output as a Socket. It opens no real one, which a sandbox forbids. */
    private static final class StandardStreams extends FlaggedSocket {
        private final InputStream input = new FileInputStream(FileDescriptor.in);
        private final OutputStream output = new FileOutputStream(FileDescriptor.out);

        StandardStreams(Flags flags) throws IOException {
            super(flags, null);
            // This ends any line that the program has begun to print.
            System.out.println();
            System.out.flush();
            System.setOut(System.err);
            System.setIn(InputStream.nullInputStream());
        }

        @Override
        public InputStream getInputStream() {
            return input;
        }

        @Override
        public OutputStream getOutputStream() {
            return output;
        }

        @Override
        public void setTcpNoDelay(boolean on) {}

        @Override
        public void close() {}
    }

    /** Messages, as one JSON object on each line. */
    private static final class Connection {
        /** The most messages that are read ahead in search of a newer snapshot. */
        static final int MAX_UNREAD = 256;

        final Socket socket;
        private final BufferedReader input;
        private final OutputStream output;
        private final Deque<Json> unread = new ArrayDeque<>();
        private Json newestSnapshot = Json.NULL;

        Connection(Socket socket) throws IOException {
            this.socket = socket;
            socket.setTcpNoDelay(true);
            input = new BufferedReader(
                    new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
            output = socket.getOutputStream();
        }

        /** The next message, or null at the end. It skips a snapshot if its game has a newer one. */
        Json next() throws IOException {
            while (unread.isEmpty() || (unread.size() < MAX_UNREAD && input.ready())) {
                String line = input.readLine();
                if (line == null) {
                    break;
                } else if (line.isBlank()) {
                    continue;
                }
                Json message = new JsonParser(line).parse();
                String type = message.get("type").asString();
                if (type.equals("snapshot")) {
                    unread.remove(newestSnapshot);
                    newestSnapshot = message;
                } else if (type.equals("start")) {
                    newestSnapshot = Json.NULL;
                }
                unread.add(message);
            }
            return unread.poll();
        }

        void send(String type, Object... fields) {
            write(encode(type, fields));
        }

        synchronized void write(String lines) {
            try {
                output.write(lines.getBytes(StandardCharsets.UTF_8));
                output.flush();
            } catch (IOException error) {
                // The listener reports the closed connection, after the server's reason for it.
            }
        }

        /** A message's line. Its fields are names and values in turn, and null ones are left out. */
        static String encode(String type, Object... fields) {
            StringBuilder line = new StringBuilder("{\"type\":\"").append(type).append('"');
            for (int i = 0; i < fields.length; i += 2) {
                if (fields[i + 1] != null) {
                    line.append(",\"").append(fields[i]).append("\":").append(json(fields[i + 1]));
                }
            }
            return line.append("}\n").toString();
        }

        static String json(Object value) {
            if (value instanceof List<?> list) {
                StringJoiner items = new StringJoiner(",", "[", "]");
                for (Object item : list) {
                    items.add(json(item));
                }
                return items.toString();
            } else if (value instanceof Map<?, ?> map) {
                StringJoiner fields = new StringJoiner(",", "{", "}");
                map.forEach((key, item) -> fields.add(json(key) + ":" + json(item)));
                return fields.toString();
            }
            return value instanceof String text ? quote(text) : value.toString();
        }

        private static String quote(String text) {
            StringBuilder line = new StringBuilder("\"");
            for (char c : text.toCharArray()) {
                if (c < ' ' || c == '"' || c == '\\') {
                    line.append(String.format("\\u%04x", (int) c));
                } else {
                    line.append(c);
                }
            }
            return line.append('"').toString();
        }

        void close() {
            try {
                socket.close();
            } catch (IOException error) {
                // Nothing more would have been sent on it.
            }
        }
    }

    /** A JSON value. Whatever is missing reads as null, 0, "" or an empty list. */
    private static final class Json {
        static final Json NULL = new Json(null);

        final Object value;

        Json(Object value) {
            this.value = value;
        }

        Json get(String key) {
            return value instanceof Map<?, ?> map && map.get(key) instanceof Json json ? json : NULL;
        }

        Json at(int index) {
            return index >= 0 && index < size() ? (Json) ((List<?>) value).get(index) : NULL;
        }

        int size() {
            return value instanceof List<?> list ? list.size() : 0;
        }

        boolean contains(String text) {
            for (int i = 0; i < size(); i++) {
                if (text.equals(at(i).value)) {
                    return true;
                }
            }
            return false;
        }

        int asInt() {
            return value instanceof Long number ? number.intValue() : 0;
        }

        String asString() {
            return value instanceof String text ? text : "";
        }
    }

    /** Reads objects, arrays, strings and whole numbers. Other values are not needed, and are null. */
    private static final class JsonParser {
        private final String text;
        private int position;

        JsonParser(String text) {
            this.text = text;
        }

        Json parse() throws IOException {
            try {
                if (peek() == '{') {
                    return value();
                }
            } catch (IndexOutOfBoundsException | IllegalArgumentException error) {
                // The error below covers this too.
            }
            String beginning = text.substring(0, Math.min(text.length(), 60));
            throw new IOException("this is not a Snake Fest message: " + beginning);
        }

        private Json value() {
            if (skip('{')) {
                Map<String, Json> map = new HashMap<>();
                while (!skip('}')) {
                    String key = value().asString();
                    skip(':');
                    map.put(key, value());
                    skip(',');
                }
                return new Json(map);
            } else if (skip('[')) {
                List<Json> list = new ArrayList<>();
                while (!skip(']')) {
                    list.add(value());
                    skip(',');
                }
                return new Json(list);
            }
            return skip('"') ? string() : literal();
        }

        private Json string() {
            StringBuilder string = new StringBuilder();
            for (char c = text.charAt(position++); c != '"'; c = text.charAt(position++)) {
                if (c != '\\') {
                    string.append(c);
                } else if (text.charAt(position++) == 'u') {
                    string.append((char) Integer.parseInt(text, position, position + 4, 16));
                    position += 4;
                } else {
                    int escape = "\"\\/bfnrt".indexOf(text.charAt(position - 1));
                    string.append("\"\\/\b\f\n\r\t".charAt(escape));
                }
            }
            return new Json(string.toString());
        }

        private Json literal() {
            int begin = position;
            boolean digits = true;
            for (; ",]} \t".indexOf(text.charAt(position)) < 0; position++) {
                digits &= Character.isDigit(text.charAt(position));
            }
            if (position == begin) {
                throw new IllegalArgumentException("a value is missing");
            }
            return digits ? new Json(Long.parseUnsignedLong(text, begin, position, 10)) : Json.NULL;
        }

        private char peek() {
            while (text.charAt(position) <= ' ') {
                position++;
            }
            return text.charAt(position);
        }

        private boolean skip(char expected) {
            boolean found = peek() == expected;
            position += found ? 1 : 0;
            return found;
        }
    }
}
