import java.io.IOException;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Accepted. It looks six moves ahead for a way out. The server supplies SnakeInterface. */
public class Boa extends SnakeInterface {
    /** The steps for north, east, south and west, which is clockwise. */
    private static final int[][] STEPS = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};

    private final Set<Coordinate> blocked = new HashSet<>();

    Boa(Socket socket) throws IOException {
        super(socket);
    }

    public static void main(String[] args) throws IOException {
        new Boa(connect(args)).startGame();
    }

    @Override
    public void updateState() {
        if (!isPlaying()) {
            return;
        }
        blocked.clear();
        for (int n = 1; n <= getNumberOfSnakes(); n++) {
            blocked.addAll(getNthSnake(n));
        }
        // SnakeInterface does not say whether a tail will move, so it is the last resort.
        List<Coordinate> body = getSnake();
        Coordinate tail = body.get(body.size() - 1);
        int facing = "NESW".indexOf(getDirection().name());
        int[] values = new int[3];
        for (int turn = -1; turn <= 1; turn++) {
            Coordinate cell = step(body.get(0), STEPS[(facing + turn + 4) % 4]);
            values[turn + 1] = cell.equals(tail) ? 0 : 1000 * depth(cell, 6) - toApple(cell);
        }
        if (values[0] > Math.max(values[1], values[2])) {
            turnLeft();
        } else if (values[2] > values[1]) {
            turnRight();
        }
    }

    /** The length of the longest free path that starts at {@code cell}, up to {@code limit}. */
    private int depth(Coordinate cell, int limit) {
        Coordinate size = getBoardSize();
        boolean inside = cell.getX() >= 0 && cell.getX() < size.getX()
                && cell.getY() >= 0 && cell.getY() < size.getY();
        if (limit == 0 || !inside || !blocked.add(cell)) {
            return 0;
        }
        int longest = 0;
        for (int i = 0; i < STEPS.length && longest < limit - 1; i++) {
            longest = Math.max(longest, depth(step(cell, STEPS[i]), limit - 1));
        }
        blocked.remove(cell);
        return 1 + longest;
    }

    private int toApple(Coordinate cell) {
        return getApples().stream()
                .mapToInt(it -> Math.abs(it.getX() - cell.getX()) + Math.abs(it.getY() - cell.getY()))
                .min()
                .orElse(1);
    }

    private static Coordinate step(Coordinate cell, int[] by) {
        return new Coordinate(cell.getX() + by[0], cell.getY() + by[1]);
    }
}
