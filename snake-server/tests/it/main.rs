mod battlesnake;
