import java.io.IOException;
import java.net.Socket;

/** Rejected, on purpose: it does not compile, because turnLeft is misspelt. */
public class Mambas extends SnakeInterface {
    Mambas(Socket socket) throws IOException {
        super(socket);
    }

    public static void main(String[] args) throws IOException {
        new Mambas(connect(args)).startGame();
    }

    @Override
    public void updateState() {
        turnleft();
    }
}
