/** A compass direction. North is towards y = 0, and west is towards x = 0. */
public enum PlainDirection {
    N,
    S,
    E,
    W
}
