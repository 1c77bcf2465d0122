import java.awt.Color;
import java.awt.Dimension;
import java.awt.Graphics;
import java.awt.GraphicsEnvironment;
import java.awt.event.KeyAdapter;
import java.awt.event.KeyEvent;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import javax.swing.JFrame;
import javax.swing.JPanel;
import javax.swing.SwingUtilities;

/**
 * Plays in a window, where the left and right arrow keys turn the snake.
 *
 * <pre>
 * javac -d classes -sourcepath ../java Keyboard.java
 * java -cp classes Keyboard 127.0.0.1 --name Ada
 * </pre>
 */
public class Keyboard extends SnakeInterface {
    private final JFrame window = new JFrame("Snake Fest: waiting for a game");

    public Keyboard(Socket socket) throws IOException {
        super(socket);
    }

    public static void main(String[] args) throws IOException {
        if (args.length == 0 || GraphicsEnvironment.isHeadless()) {
            System.err.println("Keyboard needs a display, and a server: java Keyboard HOST[:PORT]");
            System.exit(2);
        }
        List<String> arguments = new ArrayList<>(List.of(args));
        arguments.add("--human");
        Keyboard keyboard = new Keyboard(connect(arguments.toArray(new String[0])));
        SwingUtilities.invokeLater(keyboard::openWindow);
    }

    @Override
    public void updateState() {
        String title = "Snake Fest: score " + getScore() + (isPlaying() ? "" : ", game over");
        SwingUtilities.invokeLater(() -> {
            window.setTitle(title);
            window.repaint();
        });
    }

    private void openWindow() {
        JPanel board = new JPanel() {
            @Override
            protected void paintComponent(Graphics graphics) {
                super.paintComponent(graphics);
                drawBoard(graphics, getWidth(), getHeight());
            }
        };
        board.setBackground(Color.DARK_GRAY);
        board.setPreferredSize(new Dimension(800, 600));
        window.addKeyListener(new KeyAdapter() {
            @Override
            public void keyPressed(KeyEvent key) {
                if (key.getKeyCode() == KeyEvent.VK_LEFT) {
                    turnLeft();
                } else if (key.getKeyCode() == KeyEvent.VK_RIGHT) {
                    turnRight();
                }
            }
        });
        window.add(board);
        window.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        window.pack();
        window.setVisible(true);
        startGame();
    }

    private void drawBoard(Graphics graphics, int width, int height) {
        Coordinate size = getBoardSize();
        if (size.getX() == 0) {
            return;
        }
        int side = Math.min(width / size.getX(), height / size.getY());
        graphics.setColor(Color.BLACK);
        graphics.fillRect(0, 0, side * size.getX(), side * size.getY());
        drawCells(graphics, getApples(), side, Color.RED);
        for (int n = 1; n <= getNumberOfSnakes(); n++) {
            drawCells(graphics, getNthSnake(n), side, n == getId() ? Color.GREEN : Color.LIGHT_GRAY);
        }
    }

    private static void drawCells(Graphics graphics, List<Coordinate> cells, int side, Color color) {
        graphics.setColor(color);
        for (Coordinate cell : cells) {
            graphics.fillRect(cell.getX() * side, cell.getY() * side, side - 1, side - 1);
        }
    }
}
