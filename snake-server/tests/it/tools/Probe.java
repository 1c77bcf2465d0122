import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/**
 * Prints what every getter of SnakeInterface returns on each tick, for java.rs to compare with the
 * stored game. It turns left, goes straight, turns right twice, and then runs into a wall.
 */
public class Probe extends SnakeInterface {
    private static final String MODE = System.getProperty("mode", "");

    private boolean started;
    private int tick;

    Probe(Socket socket) throws IOException {
        super(socket);
    }

    public static void main(String[] args) throws IOException {
        checkCoordinate();
        System.out.print("an unfinished line");
        Socket socket = MODE.equals("own-socket")
                ? new Socket("127.0.0.1", Integer.parseInt(args[0]))
                : connect(args);
        Probe probe = new Probe(socket);
        check(!probe.isPlaying() && probe.getId() == 0 && probe.getNumberOfSnakes() == 0);
        check(probe.getSnake().isEmpty() && probe.getApples().isEmpty() && probe.getScore() == 0);
        probe.setSnakeName("Zo\u00eb \"\\ ]}");
        probe.started = true;
        probe.startGame();
        probe.startGame();
    }

    @Override
    public void updateState() {
        check(started && getNthSnake(0).isEmpty() && getNthSnake(99).isEmpty());
        // These change only copies.
        getApples().clear();
        getSnake().forEach(cell -> cell.setX(-1));
        getBoardSize().setY(-1);

        List<String> bodies = new ArrayList<>();
        for (int n = 1; n <= getNumberOfSnakes(); n++) {
            bodies.add(json(getNthSnake(n)));
        }
        System.out.println("{\"type\":\"ready\"}");
        System.err.printf("state [%d,%b,%d,\"%s\",%s,%s,%s,%s]%n", getId(), isPlaying(), getScore(),
                getDirection(), json(List.of(getBoardSize())), json(getSnake()), bodies,
                json(getApples()));
        System.out.print("an unfinished line");

        if (!isPlaying()) {
            tick = 0;
            if (MODE.equals("throw-when-dead")) {
                throw new IllegalStateException("no head");
            }
        } else if (MODE.equals("throw")) {
            throw new IllegalStateException("no idea");
        } else if (MODE.equals("other-thread")) {
            turnOnAnotherThread();
        } else {
            steer();
        }
    }

    private void steer() {
        switch (tick++) {
            case 0 -> turnLeft();
            case 2 -> turnRight();
            case 3 -> {
                turnLeft();
                turnRight();
            }
            default -> {}
        }
    }

    private void turnOnAnotherThread() {
        if (tick++ > 0) {
            return;
        }
        Thread thread = new Thread(() -> {
            turnLeft();
            turnRight();
        });
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException error) {
            throw new IllegalStateException(error);
        }
    }

    private static void checkCoordinate() {
        Coordinate cell = new Coordinate(1, 2);
        Coordinate copy = new Coordinate(cell);
        check(copy.equals(cell) && copy.hashCode() == cell.hashCode() && !cell.equals(null));
        copy.setX(3);
        check(!copy.equals(cell));
        copy.setY(4);
        check(cell.toString().equals("(1, 2)") && copy.toString().equals("(3, 4)"));
    }

    private static void check(boolean condition) {
        if (!condition) {
            throw new AssertionError();
        }
    }

    private static String json(List<Coordinate> cells) {
        return cells.stream().map(cell -> List.of(cell.getX(), cell.getY())).toList().toString();
    }
}
