/** A cell of the board. (0, 0) is the north-west corner; x grows east, and y grows south. */
public class Coordinate {
    private int x;
    private int y;

    public Coordinate(int x, int y) {
        this.x = x;
        this.y = y;
    }

    public Coordinate(Coordinate other) {
        this(other.x, other.y);
    }

    public int getX() {
        return x;
    }

    public int getY() {
        return y;
    }

    public void setX(int x) {
        this.x = x;
    }

    public void setY(int y) {
        this.y = y;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Coordinate cell && x == cell.x && y == cell.y;
    }

    @Override
    public int hashCode() {
        return x * 257 + y;
    }

    @Override
    public String toString() {
        return "(" + x + ", " + y + ")";
    }
}
