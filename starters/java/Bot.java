import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A Snake Fest bot. Change {@link #updateState}. It needs only Java 17 or later.
 *
 * <pre>
 * snake-server match --bot src:. --bot greedy     builds it and plays a match
 * javac *.java
 * java Bot 127.0.0.1 --name Ada                   plays on a server, over TCP
 * </pre>
 *
 * Print whatever you like: {@code match --logs DIR} keeps it, marked by game and tick.
 */
public class Bot extends SnakeInterface {
    /** The directions in the order that right turns go through them. */
    private static final List<PlainDirection> CLOCKWISE =
            List.of(PlainDirection.N, PlainDirection.E, PlainDirection.S, PlainDirection.W);

    private final Set<Coordinate> blocked = new HashSet<>();

    public Bot(Socket socket) throws IOException {
        super(socket);
    }

    public static void main(String[] args) throws IOException {
        Bot bot = new Bot(connect(args));
        bot.setSnakeName("Java starter");
        bot.startGame();
    }

    /** Heads for the nearest apple, unless there is too little room in that direction. */
    @Override
    public void updateState() {
        if (!isPlaying()) {
            return;
        }
        blocked.clear();
        for (int n = 1; n <= getNumberOfSnakes(); n++) {
            blocked.addAll(getNthSnake(n));
        }
        // The replay shows what you draw. There are also draw.path, draw.heat and draw.note.
        Coordinate head = getSnake().get(0);
        List<Coordinate> apples = getApples();
        apples.sort(Comparator.comparing(apple -> distance(head, apple)));
        if (!apples.isEmpty()) {
            draw.mark(apples.get(0));
        }
        int facing = CLOCKWISE.indexOf(getDirection());
        int straight = rate(CLOCKWISE.get(facing));
        int right = rate(CLOCKWISE.get((facing + 1) % 4));
        int left = rate(CLOCKWISE.get((facing + 3) % 4));
        if (left > straight && left >= right) {
            turnLeft();
        } else if (right > straight) {
            turnRight();
        }
    }

    /** How good a move is. Room counts for more than any distance to an apple. */
    private int rate(PlainDirection direction) {
        List<Coordinate> body = getSnake();
        Coordinate cell = step(body.get(0), direction);
        int toApple = 999;
        for (Coordinate apple : getApples()) {
            toApple = Math.min(toApple, distance(cell, apple));
        }
        return 1000 * room(cell, body.size()) - toApple;
    }

    /** Counts the cells that can be reached from {@code start}, up to {@code enough}. */
    private int room(Coordinate start, int enough) {
        if (!isSafe(start)) {
            return 0;
        }
        List<Coordinate> cells = new ArrayList<>(List.of(start));
        Set<Coordinate> seen = new HashSet<>(cells);
        for (int i = 0; i < cells.size() && cells.size() < enough; i++) {
            for (PlainDirection direction : CLOCKWISE) {
                Coordinate near = step(cells.get(i), direction);
                if (isSafe(near) && seen.add(near)) {
                    cells.add(near);
                }
            }
        }
        return Math.min(cells.size(), enough);
    }

    /** Whether a cell has no wall or body. Another head may still go there. */
    private boolean isSafe(Coordinate cell) {
        Coordinate size = getBoardSize();
        return cell.getX() >= 0 && cell.getX() < size.getX()
                && cell.getY() >= 0 && cell.getY() < size.getY()
                && !blocked.contains(cell);
    }

    private static Coordinate step(Coordinate cell, PlainDirection direction) {
        return switch (direction) {
            case N -> new Coordinate(cell.getX(), cell.getY() - 1);
            case S -> new Coordinate(cell.getX(), cell.getY() + 1);
            case E -> new Coordinate(cell.getX() + 1, cell.getY());
            case W -> new Coordinate(cell.getX() - 1, cell.getY());
        };
    }

    private static int distance(Coordinate a, Coordinate b) {
        return Math.abs(a.getX() - b.getX()) + Math.abs(a.getY() - b.getY());
    }
}
