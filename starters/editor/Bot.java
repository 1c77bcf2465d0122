// A cell is a Coordinate. (0, 0) is the top left corner, and
// getBoardSize() is just off the board.
//   getSnake()      your snake's cells, head first
//   getNthSnake(n)  any snake's cells, for n from 1 to getNumberOfSnakes();
//                   yours is getId()
//   getApples()     the cells that have an apple
// The replay shows what you print, and what you draw with draw:
//   mark(cell, "red"), path(cells, "blue"), heat(cell -> value), note("text")
public class Bot extends SnakeInterface {
    /** Called on every tick. Unless it turns, your snake goes straight on. */
    public void updateState() {
        if (!isPlaying() || getApples().isEmpty()) return;
        Coordinate apple = getApples().get(0); // Is this one the nearest?
        draw.mark(apple, "yellow");
        int left = cost(ahead(-1), apple);
        int straight = cost(ahead(0), apple);
        int right = cost(ahead(1), apple);
        if (left < straight && left <= right) turnLeft();
        else if (right < straight) turnRight();
    }

    /** How bad a move is. Only distance counts: what could kill you? */
    int cost(Coordinate cell, Coordinate apple) {
        return Math.abs(cell.getX() - apple.getX())
            + Math.abs(cell.getY() - apple.getY());
    }

    /** Your next cell if you go left (-1), straight on (0) or right (1). */
    Coordinate ahead(int turn) {
        int[][] steps = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
        int[] step =
            steps[("NESW".indexOf(getDirection().name()) + turn + 4) % 4];
        Coordinate head = getSnake().get(0);
        return new Coordinate(head.getX() + step[0], head.getY() + step[1]);
    }

    Bot(java.net.Socket socket) throws Exception { super(socket); }

    public static void main(String[] args) throws Exception {
        new Bot(connect(args)).startGame();
    }
}
